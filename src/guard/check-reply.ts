import { randomUUID } from 'node:crypto';
import type { CheckOptions, Tool } from '../engine/types';
import type { ReplyEnd } from '../model/reply';
import { jsonEqual, parseIfText } from '../util/json';
import { checkCall, type CheckedCall } from './check-call';
import type { Mode } from './mode';
import type { RoundCall } from './round-call';

/** Checks each call of a reply, and gives each an id of its own. */
export function checkReply(
  { calls, cutOff, stop }: ReplyEnd,
  tools: readonly Tool[],
  options: CheckOptions,
  mode: Mode,
  usedIds: Iterable<string> = [],
): CheckedCall[] {
  const ids = new Set(['', ...usedIds]);
  return calls.map((sent) => {
    const id = ids.has(sent.id) ? newId(sent.id, ids) : sent.id;
    ids.add(id);
    // Servers open a call with `{}`, so in a truncated reply it is only a placeholder.
    const isPlaceholder =
      cutOff && stop !== 'unstated' && !sent.leak && jsonEqual(parseIfText(sent.args), {});
    const call = { ...sent, id, args: isPlaceholder ? '' : sent.args };
    // Calls can be streamed in parallel, so any unfinished one may have been truncated.
    const isCut = cutOff && !sent.leak && parseIfText(call.args) === undefined;
    return checkCall(call, tools, isCut ? { ...options, cutOff } : options, mode);
  });
}

/**
 * Returns an unused call id. Agents pair results with calls by id, and strict servers reject a
 * history with duplicates.
 */
function newId(taken: string, used: ReadonlySet<string>): string {
  // Kimi writes its own ids, and copies the form of those in its history.
  const [, stem] = /^(functions\.[\w.-]+:)\d+$/.exec(taken) ?? [];
  // Nine letters and digits suit the strictest server.
  if (!stem) return randomUUID().replaceAll('-', '').slice(0, 9);
  let count = used.size - 1;
  while (used.has(stem + count)) count++;
  return stem + count;
}

/**
 * Returns the calls of an untrustworthy reply so that they can be recorded. If none arrived, it
 * returns one nameless call.
 */
export function lostCalls({ calls }: ReplyEnd, message: string): RoundCall[] {
  const reason = 'The call did not arrive whole, so it was not checked.';
  return (calls.length > 0 ? calls : [{ id: '', name: '', args: '' }]).map((sent) => ({
    sent,
    tool: { name: sent.name },
    options: {},
    verdict: { outcome: 'unchecked', input: {}, json: '{}', repairs: [], reason },
    watched: false,
    accepted: undefined,
    held: { cause: 'lost', message },
  }));
}
