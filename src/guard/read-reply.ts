import { isEnabled } from '../engine/policy';
import type { Message } from '../model/conversation';
import type { ReplyEnd, ReplyEvent, Usage } from '../model/reply';
import { EdgeTokens } from './control-tokens';
import type { RetryText } from './retry-text';
import type { Round } from './round';
import { RoundError } from './round-error';
import { readChannels } from './text-calls/channels';
import { recoverLeakedCalls } from './text-calls/recover';

export interface Reply {
  /** The text as shown, without the part that `end.doubt` holds. */
  readonly text: string;
  /** The text as the model wrote it, including any calls. */
  readonly written: string;
  readonly hasReasoning: boolean;
  readonly end: ReplyEnd;
  readonly retry: number;
  readonly usage: Usage | undefined;
  readonly milliseconds: number;
  /** True if the model may not be asked again. */
  readonly isLast: boolean;
  /** Shows the doubtful end of the text, and returns the whole text. */
  conclude(this: void, rest: string): string;
}

/** @param shown Displays the reply's text. It is undefined for a private reply. */
export async function readReply(
  round: Round,
  followUp: readonly Message[],
  retry: number,
  shown: RetryText | undefined,
): Promise<Reply> {
  const { listener, settings } = round;
  const start = performance.now();
  const strips = settings.stripControlTokens && settings.mode === 'repair';
  const edges = strips ? new EdgeTokens() : undefined;
  let [text, isThinking, hasReasoning] = ['', false, false];
  const show = (piece: string): void => {
    if (piece !== '') shown?.add(piece);
    text += piece;
  };
  const conclude = (rest: string): string => {
    show(edges ? edges.read(rest) + edges.end() : rest);
    return text;
  };
  shown?.startAttempt();
  for await (const event of cleaned(round.ask(followUp, !shown), round, !shown)) {
    if (event.type === 'end') {
      if (!event.doubt) conclude('');
      const milliseconds = Math.round(performance.now() - start);
      const isLast = retry >= settings.maxRetries || settings.mode === 'observe';
      const written = event.written === undefined ? text : withoutEdgeTokens(event.written);
      return {
        text,
        written,
        hasReasoning,
        end: event,
        retry,
        usage: event.usage,
        milliseconds,
        isLast,
        conclude,
      };
    }
    if (event.type === 'holding')
      listener.onActivity({ tool: event.name, size: event.size, retry });
    else if (event.type === 'text') show(edges ? edges.read(event.text) : event.text);
    else if (shown) {
      listener.onReasoning(retry > 0 && !isThinking ? `\n\n${event.text}` : event.text);
      isThinking = true;
      hasReasoning ||= event.text.trim() !== '';
    }
  }
  throw new RoundError('The reply ended without a result.');
}

function withoutEdgeTokens(text: string): string {
  const edges = new EdgeTokens();
  return edges.read(text) + edges.end();
}

function cleaned(
  reply: AsyncIterable<ReplyEvent>,
  { tools, settings, keepsChannels }: Round,
  isPrivate: boolean,
): AsyncIterable<ReplyEvent> {
  const recovers =
    settings.mode === 'repair' &&
    settings.recoverLeakedCalls &&
    tools.length > 0 &&
    isEnabled('leaked-call', settings.check);
  if (!recovers) return reply;
  return recoverLeakedCalls(keepsChannels && !isPrivate ? reply : readChannels(reply), tools);
}
