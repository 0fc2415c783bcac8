import type { Summary } from './summary';

/**
 * Maps each sub-agent of a chat to the call that started it. A log either names the sub-agent in
 * that call's result, or makes the sub-agent's id from the call's, as in `explorer-call_4`.
 */
export function startersOf(calls: readonly Summary[]): Map<string, Summary> {
  const starters = new Map<string, Summary>();
  // A later call may resume a sub-agent.
  for (const call of calls.toReversed()) if (call.started) starters.set(call.started, call);
  const earlier = new Map<string, Summary>();
  for (const call of calls) {
    const { subagent, callId } = call;
    if (subagent && !starters.has(subagent)) {
      const starter = callIdsIn(subagent)
        .map((id) => earlier.get(id))
        .find((it) => it && it.subagent !== subagent);
      if (starter) starters.set(subagent, starter);
    }
    if (callId) earlier.set(callId, call);
  }
  return starters;
}

function callIdsIn(subagent: string): string[] {
  const parts = subagent.replace(/ \d+$/, '').split('-', 20);
  return parts.map((_, at) => parts.slice(at).join('-'));
}
