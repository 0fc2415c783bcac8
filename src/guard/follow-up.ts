import type { Message } from '../model/conversation';
import type { ReplyEnd } from '../model/reply';
import type { JsonObject } from '../util/json';
import { inputAsSent } from './check-call';
import { legalName } from './legal-name';
import type { Reply } from './read-reply';
import { toldAbout, type RoundCall } from './round-call';
import { isInterrupted } from './stops';

const isStopped = ({ verdict, repetition }: RoundCall): boolean =>
  verdict.outcome === 'refused' || repetition?.message !== undefined;

/** The private exchange that tells the model why none of its calls ran. */
export function followUpFor(
  { text, written, end: { state } }: Pick<Reply, 'text' | 'written' | 'end'>,
  calls: readonly RoundCall[],
): Message[] {
  const others = calls.some(isStopped) ? 'refused' : 'held back';
  const told = (call: RoundCall): string =>
    toldAbout(call) ??
    `This call to ${call.tool.name} was not run, because another call in the same reply was ${others}. Send it again, together with the corrected call.`;
  // Gemini rejects a tool call that it has not signed, and it signs none that it wrote as text.
  if (calls.some(({ sent }) => sent.leak))
    return exchange(written, state, calls.map(told).join('\n\n'));
  const reply: Message = {
    role: 'assistant',
    text,
    state,
    calls: calls.map((call) => ({
      id: call.sent.id,
      name: legalName(call.tool.name).slice(0, 64),
      // Strict servers reject a history with broken JSON in it.
      input: call.verdict.outcome === 'refused' ? (inputAsSent(call) ?? {}) : call.verdict.input,
    })),
  };
  const results = calls.map((call): Message => ({
    role: 'tool',
    callId: call.sent.id,
    content: [{ type: 'text', text: told(call) }],
  }));
  return [reply, ...results];
}

/** Builds the follow-up for a reply that was empty or lost a call. */
export function nudgeFor(text: string, end: ReplyEnd, isLost: boolean): Message[] {
  const { complaint, cutOff, stop, state } = end;
  const again = text.trim() === '' ? '' : ' Do not repeat your text.';
  const nudge = !isLost
    ? `Your reply was ${cutOff ? 'cut off before it began' : 'empty'}. Go on with the task: call a tool, or answer in text.`
    : isInterrupted(end) || stop === 'error'
      ? `Your reply was interrupted on its way, through no fault of yours, so nothing was run. Send your tool calls again, unchanged.${again}`
      : `Your tool call could not be read, so nothing was run${complaint ? ` (${complaint})` : ''}. Send it again, with its arguments as one complete JSON object.${again}`;
  return exchange(text, state, nudge);
}

/** Returns the model's text as an assistant message, followed by Toolmend's as a user message. */
export function exchange(text: string, state: JsonObject | undefined, nudge: string): Message[] {
  return [
    // Some servers insist that an assistant's turn follows a tool's result.
    { role: 'assistant', text: text.trim() || '(no reply)', calls: [], state },
    { role: 'user', content: [{ type: 'text', text: nudge }] },
  ];
}
