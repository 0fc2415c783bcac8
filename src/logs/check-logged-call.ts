import type { FindSchema } from '../agents/agent';
import type { LoggedCall, LogItem } from '../agents/log-format';
import type { CheckOptions, Verdict } from '../engine/types';
import { checkCall } from '../guard/check-call';
import { rawTextOf, recordOf } from '../model/build-call';
import type { Observation } from '../model/call';
import { withExcerpt } from '../model/excerpt';
import { hashOf } from '../util/hash';
import { unlessTooDeep } from './too-deep';

export interface LogCheckSettings {
  readonly source: 'observed' | 'imported';
  readonly options: CheckOptions;
  /** Finds the schema for a call whose log has none. */
  readonly findSchema: FindSchema;
  readonly isHistory?: boolean;
}

/**
 * Why a call cannot be checked. The log lacks what the model sent, so any faults would be false.
 */
const REASONS = {
  lost: 'The log did not keep the text, so it cannot be checked.',
  partial:
    "The log does not have this call's arguments, so it cannot be checked. What is shown in their place is the command or path that the chat displayed, if any.",
  'free-form': 'The tool takes free-form text, so there is no schema to check it against.',
};

const unchecked = (reason: string): Verdict => ({
  outcome: 'unchecked',
  input: {},
  json: '{}',
  repairs: [],
  reason,
});

/** Makes a record that says what Toolmend would have done with a logged call. */
export function checkLoggedCall(
  item: LogItem,
  { source, options, findSchema }: LogCheckSettings,
): Observation {
  if ('of' in item)
    return { id: idOf(item.of, rawTextOf(item.of.args)), result: withExcerpt(item.result) };
  if (!('args' in item)) return item;
  const { tool: name, callId, args, schema, emptyMayMeanLost, repeat: _repeat, ...facts } = item;
  const { agent, rawKind, wasRun } = item;
  // Only this agent's schemas count, since another product's tool of the same name may differ.
  const guess = schema || rawKind || !agent ? undefined : findSchema(name, agent);
  const known = schema ? { schema, origin: 'log' as const } : guess;
  const tools = [{ name, inputSchema: known?.schema }];
  const raw = rawTextOf(args);
  const call = checkCall({ id: callId ?? '', name, args }, tools, options, 'observe');
  const wasRejected =
    item.fate === 'rejected' ||
    (item.fate === 'unknown' && !wasRun && call.verdict.outcome === 'refused');
  const rawState =
    item.rawState ?? (emptyMayMeanLost && wasRejected && raw === '{}' ? 'lost' : undefined);
  const reason = rawKind ? REASONS[rawKind] : rawState && REASONS.lost;
  return recordOf(reason ? { ...call, verdict: unchecked(reason) } : call, {
    id: idOf(item, raw),
    raw,
    ...facts,
    source,
    rawState,
    schemaOrigin: rawState ? undefined : known?.origin,
  });
}

/** Returns a deterministic record id, so that reading a log again adds nothing. */
function idOf({ request, callId, tool, repeat }: LoggedCall, raw: string): string {
  return hashOf(JSON.stringify([request, callId, tool, raw, ...(repeat ? [repeat] : [])]));
}

/** Checks logged calls, skipping any that is nested too deeply to be stored. */
export function checkLoggedCalls(
  items: readonly LogItem[],
  settings: LogCheckSettings,
  onTooDeep: () => void,
): Observation[] {
  return items.flatMap(
    (item) => unlessTooDeep(() => checkLoggedCall(item, settings), onTooDeep) ?? [],
  );
}
