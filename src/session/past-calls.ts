import type { Agent } from '../agents/agent';
import { answeredCallsIn, textOf, type Message } from '../model/conversation';
import type { PastCall } from '../guard/loops';
import { hashOf } from '../util/hash';

/** The calls of a conversation that have their results, oldest first. */
export function pastCallsOf(messages: readonly Message[], read: Agent['readResult']): PastCall[] {
  const lastUser = messages.findLastIndex(({ role }) => role === 'user');
  return answeredCallsIn(messages).map(({ call, answer, index }) => {
    const result = textOf(answer.content);
    const { cause } = read({ tool: call.name, text: result, isError: answer.isError });
    return { ...call, result, cause, isSinceUser: index > lastUser };
  });
}

/** Returns a key that stays the same from one user message until the next. */
export function turnOf(chat: string | undefined, messages: readonly Message[]): string {
  const said = messages.flatMap((it) => (it.role === 'user' ? [it.content] : []));
  const last = textOf(said.at(-1) ?? []);
  // Only the end is hashed, since a message may hold whole files.
  return hashOf(`${chat} ${said.length} ${last.length} ${last.slice(-2000)}`);
}
