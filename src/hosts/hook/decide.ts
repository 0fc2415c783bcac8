import type { FindSchema } from '../../agents/agent';
import { hookAnswer, readHookEvent } from '../../agents/copilot-cli/hook';
import { COPILOT_CLI } from '../../agents/copilot-cli/id';
import { checkCall } from '../../guard/check-call';
import { recordOf } from '../../model/build-call';
import type { RecordedCall } from '../../model/call';
import { endingOf } from '../../model/result';
import type { JsonObject } from '../../util/json';
import type { HookSettings } from './settings';

export interface Decision {
  readonly answer: JsonObject | undefined;
  readonly call: RecordedCall;
}

/**
 * Decides what to answer and record for a hook event. Returns undefined if it is not about a call.
 */
export function decide(
  input: unknown,
  findSchema: FindSchema,
  { mode, check }: HookSettings,
): Decision | undefined {
  const event = readHookEvent(input);
  if (!event) return undefined;
  const { tool: name, args, ...facts } = event;
  const known = findSchema(name, COPILOT_CLI);
  const call = checkCall(
    { id: '', name, args },
    [{ name, inputSchema: known?.schema }],
    check,
    mode,
  );
  const isRefused = call.verdict.outcome === 'refused';
  // A snapshot may be out of date, and the agent refuses bad calls to its own tools anyway.
  const isCurrent = known?.origin === 'mcp-cache' || known?.origin === 'editor';
  const watched = call.watched || (isRefused && !isCurrent);
  const fate = isRefused && !watched ? 'withheld' : 'forwarded';
  return {
    answer: watched ? undefined : hookAnswer(call.verdict),
    call: recordOf(
      { ...call, watched },
      {
        ...facts,
        source: 'hook',
        agent: COPILOT_CLI,
        schemaOrigin: known?.origin,
        ...endingOf(fate),
      },
    ),
  };
}
