import { isObject, type JsonObject } from '../util/json';
import { failureIn, readFrames } from '../wire/payloads';
import type { HttpReply } from '../upstream/http-reply';

/** How much is read to find a stream's first event, which is never longer than this. */
const MAX_PEEKED_BYTES = 8 * 1024 * 1024;
/** An event that reports a failure says so within this many bytes. */
const HEAD_BYTES = 256;

interface OpenedStream {
  /** The server's report, if its first event is a failure. */
  readonly failure: JsonObject | undefined;
  /** All that follows the comments. */
  readonly body: AsyncIterable<Uint8Array>;
}

/** Yields the comments that keep a stream alive until its first event, and then looks at that. */
export async function* openStream(reply: HttpReply): AsyncGenerator<Uint8Array, OpenedStream> {
  const source = chunksOf(reply.body);
  let next = await source.next();
  let isHandedOn = false;
  try {
    for (; !next.done && isComment(next.value); next = await source.next()) yield next.value;
    isHandedOn = true;
  } finally {
    if (!isHandedOn) await source.return();
  }
  const body = resumed(next.done ? [] : [next.value], source);
  // Parsing every first event twice would delay the first words.
  if (next.done || !Buffer.from(next.value.subarray(0, HEAD_BYTES)).includes('error'))
    return { failure: undefined, body };
  const peeked = await peekAt({ ...reply, body });
  return { failure: failureIn(peeked.payload), body: chunksOf(peeked.reply.body) };
}

function isComment(chunk: Uint8Array): boolean {
  return chunk.length <= HEAD_BYTES && /^(?:(?::.*)?\r?\n)+$/.test(Buffer.from(chunk).toString());
}

async function* chunksOf(body: HttpReply['body']): AsyncGenerator<Uint8Array, void> {
  yield* body;
}

/** Yields the chunks that were taken from a source, and then the rest of it. */
async function* resumed(
  taken: Uint8Array[],
  source: AsyncGenerator<Uint8Array, void>,
  failure?: { readonly reason: unknown },
): AsyncGenerator<Uint8Array> {
  try {
    yield* taken.splice(0);
    if (failure) throw failure.reason;
    yield* source;
  } finally {
    await source.return();
  }
}

/** Returns a stream's first payload, and a reply whose whole body can still be read. */
export async function peekAt(
  reply: HttpReply,
): Promise<{ readonly payload: JsonObject; readonly reply: HttpReply }> {
  const source = chunksOf(reply.body);
  const taken: Uint8Array[] = [];
  let failure: { readonly reason: unknown } | undefined;

  async function* start(): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    for (let size = 0, next; size < MAX_PEEKED_BYTES && !(next = await source.next()).done;) {
      size += next.value.length;
      taken.push(next.value);
      yield decoder.decode(next.value, { stream: true });
    }
  }

  let first: JsonObject = {};
  try {
    for await (const { payload } of readFrames(start())) {
      if (payload === 'foreign') continue;
      if (isObject(payload)) first = payload;
      break;
    }
  } catch (reason) {
    failure = { reason };
  }
  return { payload: first, reply: { ...reply, body: resumed(taken, source, failure) } };
}
