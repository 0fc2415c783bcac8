import type { JsonObject } from '../engine/types';
import { inputAsSent, type CheckedCall } from './check-call';
import type { Message } from './conversation';
import type { ReplyEnd } from './reply';

/** The private exchange that tells the model why none of its calls ran. */
export function followUpFor(
  text: string,
  calls: readonly CheckedCall[],
  state: JsonObject | undefined,
): Message[] {
  const reply: Message = {
    role: 'assistant',
    text,
    state,
    calls: calls.map((call) => ({
      id: call.sent.id,
      // Strict servers answer 400 to a history with an odd name or broken JSON in it.
      name: call.tool.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
      input: call.verdict.outcome === 'refused' ? (inputAsSent(call) ?? {}) : call.verdict.input,
    })),
  };
  const results = calls.map(({ sent, tool, verdict }): Message => {
    const told =
      verdict.outcome === 'refused'
        ? verdict.retryMessage
        : `This call to ${tool.name} was not run, because another call in the same reply was refused. Send it again, together with the corrected call.`;
    return { role: 'tool', callId: sent.id, content: [{ type: 'text', text: told }] };
  });
  return [reply, ...results];
}

/** For a reply that held nothing to use: it was empty, or the server lost its call. */
export function nudgeFor(
  text: string,
  { isCallLost, complaint, cutOff, state }: ReplyEnd,
): Message[] {
  const nudge = isCallLost
    ? `Your tool call could not be read, so nothing was run${complaint ? ` (${complaint})` : ''}. Send it again, with its arguments as one complete JSON object.`
    : `Your reply was ${cutOff ? 'cut off before it began' : 'empty'}. Go on with the task: call a tool, or answer in text.`;
  return [
    // Some servers insist that an assistant's turn follows a tool's result.
    { role: 'assistant', text: text.trim() || '(no reply)', calls: [], state },
    { role: 'user', content: [{ type: 'text', text: nudge }] },
  ];
}
