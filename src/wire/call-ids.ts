import type { Message } from '../model/conversation';
import { hashOf } from '../util/hash';

/** Spells an id as a server wants it. `attempt` counts up from 1 until the result is unused. */
export type IdFormat = (id: string, attempt: number) => string;

export const anyId: IdFormat = (id, attempt) => {
  const base = id || 'call';
  return attempt === 1 ? base : `${base}_${attempt}`;
};

/** Anthropic's. Another model's ids, such as `functions.read:0`, may be in the history. */
export const wordId: IdFormat = (id, attempt) => anyId(id.replace(/[^\w-]/g, '_'), attempt);

/** Mistral's, which suits every other server too. */
export const shortId: IdFormat = (id, attempt) =>
  attempt === 1 && /^[a-z\d]{9}$/i.test(id) ? id : hashOf(`${attempt} ${id}`).slice(0, 9);

/**
 * Gives each call an id of its own, and each result that of its call. An id depends only on the
 * messages before it, so prompt caches and signatures hold as the conversation grows.
 */
export function withCallIds(messages: readonly Message[], format: IdFormat): Message[] {
  const used = new Set<string>();
  const attempts = new Map<string, number>();
  const unanswered = new Map<string, string[]>();

  function assign(id: string): string {
    let attempt = attempts.get(id) ?? 1;
    while (used.has(format(id, attempt))) attempt++;
    attempts.set(id, attempt);
    const assigned = format(id, attempt);
    used.add(assigned);
    unanswered.get(id)?.push(assigned);
    return assigned;
  }

  return messages.map((message) => {
    if (message.role === 'tool') {
      const { callId } = message;
      const assigned = unanswered.get(callId)?.shift() ?? format(callId, attempts.get(callId) ?? 1);
      return { ...message, callId: assigned };
    }
    if (message.role !== 'assistant') return message;
    // An earlier call that was never answered must not take this one's result.
    for (const { id } of message.calls) unanswered.set(id, []);
    return { ...message, calls: message.calls.map((call) => ({ ...call, id: assign(call.id) })) };
  });
}
