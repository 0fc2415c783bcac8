import type { Message } from '../guard/conversation';
import { RoundError } from '../guard/errors';
import type { ReplyEvent } from '../guard/reply';
import { readAll } from '../upstream/http';
import { isObject, parseJson, type JsonObject } from '../util/json';
import { failureIn } from '../wire/payloads';
import { errorReply, GAVE_UP } from './errors';
import { Rejected, resend, textChunks, type Exchange } from './exchange';
import { withText, type HttpReply } from './http-reply';
import { RelayedRound } from './relayed-round';

/** Checks a reply that is not streamed. One that needs no change keeps its bytes. */
export async function wholeReply(first: HttpReply, exchange: Exchange): Promise<HttpReply> {
  const { wire, request, signal } = exchange;
  const replies: JsonObject[] = [];
  let [response, source, sentText] = [first, '', ''];
  let sentIds: readonly string[] = [];

  async function* attempt(followUp: readonly Message[]): AsyncGenerator<ReplyEvent> {
    if (followUp.length > 0) response = await resend(exchange, followUp);
    source = await readAll(textChunks(response, exchange));
    const reply = parseJson(source);
    const reader = wire.createReader();
    const events =
      isObject(reply) &&
      !failureIn(reply) &&
      reader.read(wire.withExactArguments?.(reply, source) ?? reply);
    if (!events) throw new Rejected(withText(response, source));
    replies.push(reply);
    for (const event of [...events, ...reader.finish()]) {
      if (event.type === 'text') sentText += event.text;
      if (event.type === 'end') sentIds = event.calls.map(({ id }) => id);
      yield event.type === 'end'
        ? { ...event, calls: event.calls.map((it) => request.classify(it)) }
        : event;
    }
  }

  const round = new RelayedRound(attempt, () => signal.aborted);
  try {
    const calls = await round.run(exchange.guard, exchange.onError);
    const shown = round.takeText();
    const text = replies.length === 1 && shown === sentText ? undefined : shown;
    const isAsSent =
      text === undefined &&
      calls.every(({ id, isChanged }, at) => !isChanged && id === sentIds[at]);
    if (isAsSent || exchange.isObserving) return withText(response, source);
    return withText(
      response,
      wire.writeWhole({ first: replies[0] ?? {}, last: replies.at(-1) ?? {}, text, calls }),
    );
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Rejected) return error.response;
    if (error instanceof RoundError) return errorReply(400, error.message, GAVE_UP.code);
    return errorReply(502, `Toolmend: ${exchange.describe(error)}`);
  }
}
