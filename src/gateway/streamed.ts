import { noteText } from '../guard/retry-text';
import { RoundError } from '../guard/round-error';
import type { Message } from '../model/conversation';
import type { ReplyEnd, ReplyEvent } from '../model/reply';
import { EndpointError } from '../upstream/errors';
import { contentTypeOf, readText, textChunks, type HttpReply } from '../upstream/http-reply';
import { breakIn, endAfter, readEvents } from '../upstream/read-events';
import { isTransientStatus } from '../upstream/server-errors';
import { asObject, asText } from '../util/fields';
import { parseJson, type JsonObject } from '../util/json';
import type { Frame } from '../wire/payloads';
import { frameText, type StreamRelay, type WireError } from '../wire/relay';
import { GAVE_UP, serverFault } from './errors';
import { lostCallEnd, Rejected, replyTo, type Exchange } from './exchange';
import { Outbox } from './outbox';
import { peekAt } from './peek';
import { RelayedRound } from './relayed-round';

const FIRST_PIECE_LENGTH = 256;

/** Passes a streamed reply on event by event, and holds its calls until all are accepted. */
export function streamedReply(first: HttpReply, exchange: Exchange): Promise<HttpReply> {
  return new Promise((resolve, reject) => {
    new StreamedReply(first, exchange, resolve).run().catch((error: unknown) => {
      exchange.onError(error);
      reject(error);
    });
  });
}

class StreamedReply {
  private readonly outbox: Outbox;
  /** Undefined while Toolmend only observes, because the server's bytes then go out unchanged. */
  private relay: StreamRelay | undefined;
  private readonly round: RelayedRound;
  private isPeeking = false;
  private hasDone = false;
  private hasText = false;
  /** False until the client has been sent anything, even a status. */
  private hasBegun = false;
  /** The event in which the server said that it could not parse its model's first call. */
  private parseError: EndpointError | undefined;

  constructor(
    private first: HttpReply,
    private readonly exchange: Exchange,
    private readonly respond: (reply: HttpReply) => void,
  ) {
    const { signal } = exchange;
    this.outbox = new Outbox(() =>
      this.isPeeking
        ? this.outbox.write(': keep-alive\n\n')
        : this.hasBegun && this.relay?.keepAlive(),
    );
    signal.addEventListener('abort', () => this.outbox.abort(signal.reason));
    this.round = new RelayedRound(
      (...request) => this.attempt(...request),
      (to) => this.relay?.revert(to),
      () => signal.aborted,
    );
    if (first.status < 300) this.begin(first);
  }

  async run(): Promise<void> {
    const { exchange, round, outbox } = this;
    const onlyObserves = exchange.onlyObserves(
      exchange.wire.isStored && this.hasBegun ? await this.peek() : {},
    );
    const relay = (this.relay = onlyObserves ? undefined : exchange.wire.createRelay(outbox.write));
    try {
      const calls = await round.run(exchange.guardFor(onlyObserves), exchange.onError);
      relay?.say(round.takeText());
      relay?.finish(calls.map((it) => exchange.request.outgoing(it)));
      if (relay && this.hasDone) outbox.write('data: [DONE]\n\n');
    } catch (error) {
      if (!relay && breakIn(error)) return outbox.abort(error);
      if (this.hasBegun) await this.fail(error);
      else this.respond(this.first);
    }
    outbox.close();
  }

  private begin(head: HttpReply): void {
    this.hasBegun = true;
    const isJsonHead =
      contentTypeOf(head).includes('json') && !contentTypeOf(head).includes('event-stream');
    const headers = isJsonHead
      ? { ...head.headers, 'content-type': 'text/event-stream' }
      : head.headers;
    this.respond({ ...head, headers, body: this.outbox });
  }

  private async fail(thrown: unknown): Promise<void> {
    const { relay, round } = this;
    const error = this.parseError ?? thrown;
    relay?.say(round.takeText());
    if (error instanceof RoundError) relay?.say(noteText(error.note, round.shown));
    const frame = error instanceof EndpointError ? error.facts.frame : undefined;
    relay?.fail(await wireErrorOf(error, this.exchange), frame);
  }

  private async peek(): Promise<JsonObject> {
    this.isPeeking = true;
    const { payload, reply } = await peekAt(this.first);
    [this.first, this.isPeeking] = [reply, false];
    return payload;
  }

  private async *attempt(
    followUp: readonly Message[],
    isPrivate: boolean,
  ): AsyncGenerator<ReplyEvent> {
    const { exchange } = this;
    const relay = isPrivate ? undefined : this.relay;
    const isRetry = followUp.length > 0;
    if (isRetry && this.hasBegun) {
      this.relay?.say(this.round.takeText());
      relay?.retry();
      this.outbox.flush();
    }
    const response = await replyTo(exchange, this.first, followUp);
    if ('type' in response) return yield response;
    if (!this.hasBegun) this.begin(response);
    const reader = exchange.wire.createReader({ keepsFields: true });
    const events = readEvents(this.paced(response), reader, {
      server: { url: exchange.address, secrets: [], hasKey: false },
      ignoresFaults: !this.relay,
      afterFrame: (frame) => this.pass(frame, relay),
    });
    try {
      for await (const event of events) if (event.type !== 'holding') yield event;
    } catch (error) {
      if (!this.relay || exchange.signal.aborted) throw error;
      const rest = reader
        .finish()
        .map((it) => (it.type === 'end' ? exchange.request.interpret(it) : it));
      const end = endAfter(error, rest.pop());
      if (error instanceof EndpointError && error.facts.kind === 'rejected-call') {
        if (!isRetry) this.parseError = error;
        return yield* [...rest, lostCallEnd(exchange, error.facts.complaint)];
      }
      if (breakIn(error)) yield* rest;
      if (!end) throw error;
      return yield end;
    }
    exchange.signal.throwIfAborted();
    for (const event of reader.finish())
      yield event.type === 'end' ? unlessUnsure(exchange.request.interpret(event)) : event;
  }

  private pass(frame: Frame, relay: StreamRelay | undefined): Promise<void> | undefined {
    if (frame.payload === 'done') this.hasDone = true;
    if (frame.payload === 'foreign' && relay) this.outbox.write(frameText(frame));
    if (!isJson(frame)) return undefined;
    const text = this.round.takeText();
    relay?.pass(frame, text);
    return text !== '' && !this.hasText ? this.sendFirstWords() : undefined;
  }

  /** Sends the first words at once, without waiting for the rest of their chunk. */
  private async sendFirstWords(): Promise<void> {
    this.hasText = true;
    this.outbox.flush();
    await new Promise(setImmediate);
  }

  /** Reads the server no faster than the client reads the gateway. */
  private async *paced(response: HttpReply): AsyncGenerator<string> {
    for await (const chunk of textChunks(response, this.exchange.address)) {
      if (!this.relay) this.outbox.write(chunk);
      // A piece is parsed in full before any of it is sent, so pieces are short until text appears.
      let at = 0;
      for (; at < chunk.length && !this.hasText; at += FIRST_PIECE_LENGTH)
        yield chunk.slice(at, at + FIRST_PIECE_LENGTH);
      if (at < chunk.length) yield chunk.slice(at);
      await this.outbox.drain();
    }
  }
}

/** Treats an opaque call as lost if the stream just stops, since it cannot be checked for a cut. */
function unlessUnsure(end: ReplyEnd): ReplyEnd {
  const isLost = end.stop === 'unfinished' && end.calls.some(({ isOpaque }) => isOpaque);
  return isLost ? { ...end, stop: 'abandoned', isCallLost: true } : end;
}

function isJson(frame: Frame): frame is Frame<JsonObject> {
  return typeof frame.payload !== 'string';
}

async function wireErrorOf(error: unknown, exchange: Exchange): Promise<WireError> {
  if (error instanceof RoundError) return GAVE_UP;
  const fault = serverFault(exchange.describe(error));
  if (!(error instanceof Rejected)) return fault;
  const { status } = error.response;
  const said = asObject(asObject(parseJson(await readText(error.response).catch(() => ''))).error);
  const kind = isTransientStatus(status) ? fault : GAVE_UP;
  return {
    type: asText(said.type) || kind.type,
    code: asText(said.code) || kind.code,
    message: asText(said.message) || fault.message,
  };
}
