import { RoundError } from '../guard/round-error';
import type { Message } from '../model/conversation';
import type { ReplyEvent } from '../model/reply';
import { readAll, textChunks, withText, type HttpReply } from '../upstream/http-reply';
import { asObject } from '../util/fields';
import { isObject, parseJson, type JsonObject } from '../util/json';
import { failureIn } from '../wire/payloads';
import { errorReply, GAVE_UP } from './errors';
import { Rejected, replyTo, type Exchange } from './exchange';
import { RelayedRound } from './relayed-round';

/** One of the server's replies that the client may get. */
interface Sent {
  readonly response: HttpReply;
  readonly reply: JsonObject;
  readonly text: string;
  readonly ids: readonly string[];
}

/** Checks a reply that is not streamed. A reply that needs no change keeps its exact bytes. */
export async function wholeReply(first: HttpReply, exchange: Exchange): Promise<HttpReply> {
  const { wire, request, signal } = exchange;
  const sent: Sent[] = [];
  let earlierCount = 0;

  async function* attempt(
    source: string,
    followUp: readonly Message[],
    isPrivate: boolean,
  ): AsyncGenerator<ReplyEvent> {
    if (!isPrivate) earlierCount = sent.length;
    const head = await replyTo(exchange, first, followUp);
    if ('type' in head) return yield head;
    const body = head === first ? source : await readAll(textChunks(head, exchange.address));
    const [response, reply] = [withText(head, body), parseJson(body)];
    const reader = wire.createReader({ keepsFields: true });
    const read = isObject(reply) && !failureIn(reply) && reader.read(reply, body);
    if (!read) throw new Rejected(response);
    const events = [...read, ...reader.finish()];
    const text = events.map((it) => (it.type === 'text' ? it.text : '')).join('');
    const ids = events.flatMap((it) => (it.type === 'end' ? it.calls.map(({ id }) => id) : []));
    if (!isPrivate) sent.push({ response, reply, text, ids });
    for (const event of events) yield event.type === 'end' ? request.interpret(event) : event;
  }

  try {
    const source = await readAll(textChunks(first, exchange.address));
    const onlyObserves = exchange.onlyObserves(wire.isStored ? asObject(parseJson(source)) : {});
    const round = new RelayedRound(
      (...asked) => attempt(source, ...asked),
      (to) => (sent.length = to === 'first' ? 1 : earlierCount),
      () => signal.aborted,
    );
    const checked = await round.run(exchange.guardFor(onlyObserves), exchange.onError);
    const calls = checked.map((it) => request.outgoing(it));
    const [shown, last] = [round.takeText(), sent.at(-1)];
    const text = sent.length === 1 && shown === last?.text ? undefined : shown;
    const isAsSent =
      text === undefined &&
      calls.every(({ id, isChanged }, at) => !isChanged && id === last?.ids[at]);
    if (!last || onlyObserves) return withText(first, source);
    if (isAsSent) return last.response;
    return withText(
      last.response,
      wire.writeWhole({ first: sent[0]?.reply ?? {}, last: last.reply, text, calls }),
    );
  } catch (error) {
    signal.throwIfAborted();
    if (first.status >= 300) return first;
    if (error instanceof Rejected) return error.response;
    if (error instanceof RoundError) return errorReply(400, error.message, GAVE_UP.code);
    return errorReply(502, `Toolmend: ${exchange.describe(error)}`);
  }
}
