import type { Agent } from '../agents/agent';
import { textOf, type Message, type ToolCall } from '../model/conversation';
import type { PastCall } from '../guard/loops';
import { hashOf } from '../util/hash';

/** The calls of a conversation that have their results, oldest first. */
export function pastCallsOf(messages: readonly Message[], read: Agent['readResult']): PastCall[] {
  const lastUser = messages.findLastIndex(({ role }) => role === 'user');
  const open = new Map<string, ToolCall>();
  return messages.flatMap((message, index): PastCall[] => {
    if (message.role === 'assistant') for (const call of message.calls) open.set(call.id, call);
    const call = message.role === 'tool' && open.get(message.callId);
    if (!call) return [];
    const result = textOf(message.content);
    const { cause } = read({ tool: call.name, text: result, isError: message.isError });
    return [{ ...call, result, cause, isSinceUser: index > lastUser }];
  });
}

/** Returns a key that stays the same from one user message until the next. */
export function turnOf(chat: string | undefined, messages: readonly Message[]): string {
  const said = messages.flatMap((it) => (it.role === 'user' ? [it.content] : []));
  const last = textOf(said.at(-1) ?? []);
  // Only the end is hashed, since a message may hold whole files.
  return hashOf(`${chat} ${said.length} ${last.length} ${last.slice(-2000)}`);
}
