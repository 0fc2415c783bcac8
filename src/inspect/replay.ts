import type { CheckOptions, Outcome } from '../engine/types';
import { checkCall } from '../guard/check-call';
import {
  inputOf,
  isReplayable,
  verdictFields,
  withVerdict,
  type CallRecord,
  type CheckedArguments,
  type RecordedCall,
} from '../model/call';
import { overrulingVerdict } from '../model/guessed-schema';
import type { Break } from '../tools/breaking-changes';
import { jsonEqual } from '../util/json';
import { formatCount } from '../util/text';
import { breaksOf } from './breaks';
import { sentCallOf } from './sent-call';

export const REPLAY_CHANGES = [
  'now refused',
  'now broken',
  'now repaired',
  'repaired differently',
  'now unchecked',
  'now valid',
  'unchanged',
] as const;
export type ReplayChange = (typeof REPLAY_CHANGES)[number];

const SEVERITY: Record<Outcome, number> = { valid: 0, unchecked: 0, repaired: 1, refused: 2 };

export interface Replayed {
  readonly now: CheckedArguments;
  readonly change: ReplayChange;
  readonly isWorse: boolean;
  /** Why a call that the engine accepts would no longer work. */
  readonly breaks: readonly Break[];
}

/**
 * Checks a recorded call again, as the guard would. Nothing is run.
 *
 * @param isChosen The user chose this schema, so it counts even against a call that ran.
 */
export function replay(
  call: RecordedCall,
  schema: object | undefined,
  options: CheckOptions,
  isChosen = false,
): Replayed {
  const { record } = call;
  const { tool, raw, outcome } = record;
  // The call cannot be checked: its text is lost, or there is still no tool of that name.
  if (!isReplayable(record) || (!schema && record.problems?.[0]?.kind === 'unknown-tool')) {
    const now = withVerdict<CheckedArguments>({ tool, raw, outcome, repairs: [] }, record);
    return { now, change: 'unchanged', isWorse: false, breaks: [] };
  }
  const settings = {
    ...options,
    ...(record.options?.cutOff && { cutOff: true }),
    ...((record.source === 'gateway' || record.source === 'mcp') && { exactInput: false }),
  };
  const { verdict } = checkCall(
    sentCallOf(record),
    [{ name: tool, inputSchema: schema }],
    settings,
  );
  const overruled = !isChosen && overrulingVerdict({ ...record, outcome: verdict.outcome });
  const fields = overruled || verdictFields(verdict);
  const now = { tool, raw, options: settings, ...fields };
  const was = isChosen ? earlierOutcome(call, settings) : outcome;
  const isWorse = hasWorseOutcome(record, was, now.outcome, isChosen);
  const breaks = isChosen && schema && !isWorse ? breaksOf(call, now, schema) : [];
  const isBroken = breaks.length > 0;
  return {
    now,
    change: isBroken ? 'now broken' : changeOf(record, was, now),
    isWorse: isWorse || isBroken,
    breaks,
  };
}

/** Most logs have no schemas, so their calls get their earlier verdict from the baseline's schema. */
function earlierOutcome({ record, schema }: RecordedCall, options: CheckOptions): Outcome {
  if (record.outcome !== 'unchecked') return record.outcome;
  const tools = [{ name: record.tool, inputSchema: schema }];
  return checkCall(sentCallOf(record), tools, options).verdict.outcome;
}

function hasWorseOutcome(
  { fate }: CallRecord,
  was: Outcome,
  now: Outcome,
  isChosen: boolean,
): boolean {
  // An unchecked call may have been bad all along, so it is only worse if it ran and is now
  // refused. Needing a repair does not count, since servers coerce.
  if (was === 'unchecked' && isChosen) return now === 'refused' && fate === 'ran';
  return SEVERITY[now] > SEVERITY[was];
}

function changeOf(record: CallRecord, was: Outcome, now: CheckedArguments): ReplayChange {
  if (was !== now.outcome) return `now ${now.outcome}`;
  return record.outcome === 'repaired' && !jsonEqual(inputOf(record), inputOf(now))
    ? 'repaired differently'
    : 'unchanged';
}

/** Counts the changes, as in "31 unchanged, 7 now valid, 2 now refused". */
export function describeChanges(changes: readonly ReplayChange[]): string {
  return REPLAY_CHANGES.toReversed()
    .map((change) => ({ change, count: changes.filter((it) => it === change).length }))
    .filter(({ count }) => count > 0)
    .map(({ change, count }) => `${formatCount(count)} ${change}`)
    .join(', ');
}
