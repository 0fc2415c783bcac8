import type { Message } from '../model/conversation';
import { RoundError } from '../guard/errors';
import type { ReplyEnd, ReplyEvent } from '../model/reply';
import { noteText } from '../guard/retry-text';
import { damagedStream, notAnApi } from '../upstream/errors';
import { isTransientStatus } from '../upstream/server-errors';
import { asObject, asText } from '../util/fields';
import { parseJson, type JsonObject } from '../util/json';
import type { ReplyReader } from '../wire/chat-request';
import { carriesReply, failureIn, readFrames, type Frame } from '../wire/payloads';
import { frameText, type StreamRelay, type WireError } from '../wire/relay';
import { GAVE_UP, serverFault } from './errors';
import { Dropped, Rejected, resend, textChunks, type Exchange } from './exchange';
import { readText, type HttpReply } from './http-reply';
import { Outbox } from './outbox';
import { peekAt } from './peek';
import { RelayedRound, UpstreamFault } from './relayed-round';

const FIRST_PIECE_LENGTH = 256;

/** The server reported a failure in its stream. */
class Reported extends UpstreamFault {
  constructor(readonly frame: Frame<JsonObject>) {
    super('The server failed while it answered.');
  }
}

class Damaged extends UpstreamFault {}

/** Passes a streamed reply on event by event, and holds its calls until all are accepted. */
export class StreamedReply {
  readonly response: HttpReply;
  readonly finished: Promise<void>;
  private readonly outbox: Outbox;
  /** None while Toolmend only observes, when the server's bytes go out as they are. */
  private relay: StreamRelay | undefined;
  private readonly round: RelayedRound;
  private isPeeking = false;
  private hasDone = false;
  private hasText = false;

  constructor(
    private first: HttpReply,
    private readonly exchange: Exchange,
  ) {
    const { signal } = exchange;
    this.outbox = new Outbox(() =>
      this.isPeeking ? this.outbox.write(': keep-alive\n\n') : this.relay?.keepAlive(),
    );
    signal.addEventListener('abort', () => this.outbox.abort(signal.reason));
    this.round = new RelayedRound(
      (...request) => this.attempt(...request),
      () => this.relay?.revert(),
      () => signal.aborted,
    );
    this.response = { ...first, body: this.outbox };
    this.finished = this.run();
  }

  private async run(): Promise<void> {
    const { exchange, round, outbox } = this;
    const onlyObserves = exchange.onlyObserves(exchange.wire.isStored ? await this.peek() : {});
    const relay = (this.relay = onlyObserves ? undefined : exchange.wire.createRelay(outbox.write));
    try {
      const calls = await round.run(exchange.guardFor(onlyObserves), exchange.onError);
      relay?.say(round.takeText());
      relay?.finish(calls);
      if (relay && this.hasDone) outbox.write('data: [DONE]\n\n');
    } catch (error) {
      if (!relay && error instanceof Dropped) return outbox.abort(error);
      relay?.say(round.takeText());
      if (error instanceof RoundError) relay?.say(noteText(error.note, round.shown));
      relay?.fail(
        await wireErrorOf(error, this.exchange),
        error instanceof Reported ? error.frame : undefined,
      );
    }
    outbox.close();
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
    if (isRetry) {
      this.relay?.say(this.round.takeText());
      relay?.retry();
      this.outbox.flush();
    }
    const response = isRetry ? await resend(exchange, followUp) : this.first;
    const reader = exchange.wire.createReader();
    let fault: Dropped | Damaged | undefined;
    try {
      for await (const frame of readFrames(this.paced(response))) {
        if (!isJson(frame)) {
          if (!isPrivate || frame.payload !== 'foreign') this.passOther(frame, reader);
          continue;
        }
        // By the time that this resumes, the guard has dealt with the event.
        for (const event of this.read(frame, reader)) if (event.type !== 'holding') yield event;
        const text = this.round.takeText();
        relay?.pass(frame, text);
        if (text !== '' && !this.hasText) await this.sendFirstWords();
        if (this.relay && reader.isClosed) break;
      }
    } catch (error) {
      if (!(error instanceof Dropped || error instanceof Damaged) || exchange.signal.aborted)
        throw error;
      fault = error instanceof Dropped && reader.isFinished ? undefined : error;
    }
    for (const event of reader.finish())
      yield event.type === 'end' ? this.ending(exchange.request.interpret(event), fault) : event;
  }

  private read(frame: Frame<JsonObject>, reader: ReplyReader): readonly ReplyEvent[] {
    const { payload, data } = frame;
    const { wire, address } = this.exchange;
    if (this.relay) throwIfFailed(frame, address);
    return reader.read((data && wire.withExactArguments?.(payload, data)) || payload) ?? [];
  }

  private passOther(frame: Frame, reader: ReplyReader): void {
    const { payload } = frame;
    if (payload === 'done') reader.isClosed = this.hasDone = true;
    else if (this.relay && payload === 'foreign') this.outbox.write(frameText(frame));
    else if (this.relay && !(payload === 'torn' && reader.isFinished))
      throw new Damaged(damagedStream(this.exchange.address).message);
  }

  /** They do not wait for the rest of their chunk. */
  private async sendFirstWords(): Promise<void> {
    this.hasText = true;
    this.outbox.flush();
    await new Promise(setImmediate);
  }

  /** Reads the server no faster than the client reads the gateway. */
  private async *paced(response: HttpReply): AsyncGenerator<string> {
    for await (const chunk of textChunks(response, this.exchange)) {
      if (!this.relay) this.outbox.write(chunk);
      // All events of a piece are parsed before the first is passed on, so the first words get a short one.
      let at = 0;
      for (; at < chunk.length && !this.hasText; at += FIRST_PIECE_LENGTH)
        yield chunk.slice(at, at + FIRST_PIECE_LENGTH);
      if (at < chunk.length) yield chunk.slice(at);
      await this.outbox.drain();
    }
  }

  private ending(end: ReplyEnd, fault: Dropped | Damaged | undefined): ReplyEnd {
    const { calls } = end;
    if (fault && (calls.length === 0 || !this.relay)) throw fault;
    if (fault)
      return {
        ...end,
        cutOff: true,
        stop: fault instanceof Damaged ? 'damaged' : 'dropped',
        isCallLost: true,
      };
    // Nothing can tell whether such a call is whole.
    const isLost = end.stop === 'unfinished' && calls.some(({ isOpaque }) => isOpaque);
    return { ...end, ...(isLost && { stop: 'abandoned', isCallLost: true }) };
  }
}

function isJson(frame: Frame): frame is Frame<JsonObject> {
  return typeof frame.payload !== 'string';
}

function throwIfFailed(frame: Frame<JsonObject>, address: string): void {
  const { payload, event = 'error', data } = frame;
  // An event of another kind may have a field `error` for reasons of its own.
  const mayFail = event.includes('error') || carriesReply(event);
  if (mayFail && failureIn(payload)) throw new Reported(frame);
  if (data === undefined && Object.keys(payload).length === 0)
    throw new UpstreamFault(notAnApi(address).message);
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
