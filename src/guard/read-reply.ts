import { isEnabled } from '../engine/policy';
import { stripControlTokens } from './control-tokens';
import type { Message } from './conversation';
import { RoundError } from './errors';
import { readChannels } from './leaks/channels';
import { recoverLeakedCalls } from './leaks/recover';
import type { ReplyEnd, ReplyEvent } from './reply';
import { RetryText } from './retry-text';
import type { Round } from './round';

export async function readReply(
  round: Round,
  followUp: readonly Message[],
  retry: number,
  shown: RetryText,
): Promise<{ text: string; end: ReplyEnd }> {
  const { listener } = round;
  let text = '';
  let isThinking = false;
  shown.startAttempt();
  for await (const event of cleaned(round.ask(followUp), round)) {
    if (event.type === 'end') return { text, end: event };
    if (event.type === 'holding')
      listener.onActivity({ tool: event.name, size: event.size, retry });
    else if (event.type === 'reasoning') {
      listener.onReasoning(retry > 0 && !isThinking ? `\n\n${event.text}` : event.text);
      isThinking = true;
    } else {
      shown.add(event.text);
      text += event.text;
    }
  }
  throw new RoundError('The reply ended without a result.');
}

function cleaned(
  reply: AsyncIterable<ReplyEvent>,
  { tools, settings, isRelayed }: Round,
): AsyncIterable<ReplyEvent> {
  if (settings.mode === 'observe') return reply;
  const recovers =
    settings.recoverLeakedCalls && tools.length > 0 && isEnabled('leaked-call', settings.check);
  const events = recovers
    ? recoverLeakedCalls(isRelayed ? reply : readChannels(reply), tools)
    : reply;
  return settings.stripControlTokens ? stripControlTokens(events) : events;
}
