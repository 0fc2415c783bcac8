import { isObject, type JsonObject } from '../util/json';
import { failureIn, readFrames } from '../wire/payloads';
import type { HttpReply } from '../upstream/http-reply';

/** How much is read to find a stream's first event, which is never longer than this. */
const MAX_PEEKED_BYTES = 8 * 1024 * 1024;
/** An event gives its type within this many bytes of its start or its end. */
const EDGE_BYTES = 256;
/** The events that open a reply. SGLang and LiteLLM send them before they know of a rejection. */
const OPENING =
  /(?:^event: ?|"type": ?")(?:response\.(?:created|queued|in_progress)|message_start|ping)\b/m;

export interface OpenedStream {
  /** The server's report, if the stream fails before it has said anything. */
  readonly failure: JsonObject | undefined;
  /** All that follows the comments and the opening events. */
  readonly body: AsyncIterable<Uint8Array>;
  readonly isOpen: boolean;
}

/**
 * Yields a stream's comments and opening events as they come, and then looks at the next event.
 * @param wasOpen True if the client has had opening events already, and must not get more.
 */
export async function* openStream(
  reply: HttpReply,
  wasOpen: boolean,
): AsyncGenerator<Uint8Array, OpenedStream> {
  const source = chunksOf(reply.body);
  let [rest, isOpen, isHandedOn] = [Buffer.alloc(0) as Buffer, wasOpen, false];
  let part: Part | undefined;
  try {
    while (!part || part.edges === '' || OPENING.test(part.edges)) {
      if (part) {
        isOpen ||= part.edges !== '';
        if (part.edges === '' || !wasOpen) yield rest.subarray(0, part.length);
        rest = rest.subarray(part.length);
      }
      part = firstPartOf(rest);
      if (part) continue;
      const more = await untilLineEnd(source);
      rest = Buffer.concat([rest, ...more]);
      if (more.length === 0 || rest.length > MAX_PEEKED_BYTES) break;
    }
    isHandedOn = true;
  } finally {
    if (!isHandedOn) await source.return();
  }
  const body = resumed(rest.length > 0 ? [rest] : [], source);
  // Parsing every first event twice would delay the first words.
  if (!/error|failed/.test(part?.edges ?? edgesOf(rest)))
    return { failure: undefined, body, isOpen };
  const peeked = await peekAt({ ...reply, body });
  return { failure: failureIn(peeked.payload), body: chunksOf(peeked.reply.body), isOpen };
}

/** A line of a stream, together with any lines before it that name its event. */
interface Part {
  readonly length: number;
  /** Empty for a comment or a blank line. */
  readonly edges: string;
}

/** Returns undefined if the part has not arrived in full. */
function firstPartOf(bytes: Buffer): Part | undefined {
  for (let start = 0, end; (end = lineEndIn(bytes, start)) > 0; start = end) {
    const head = bytes.toString('latin1', start, start + 6);
    if (/^(?:event|id|retry):/.test(head)) continue;
    const isSilent = start === 0 && /^[:\r\n]/.test(head);
    return { length: end, edges: isSilent ? '' : edgesOf(bytes.subarray(0, end)) };
  }
  return undefined;
}

/** Returns the offset after the next line break, or 0 if there is none. */
function lineEndIn(bytes: Uint8Array, start: number): number {
  return bytes.indexOf(0x0a, start) + 1 || bytes.indexOf(0x0d, start) + 1;
}

function edgesOf(bytes: Buffer): string {
  return bytes.toString('latin1', 0, EDGE_BYTES) + bytes.subarray(-EDGE_BYTES).toString('latin1');
}

async function untilLineEnd(source: AsyncIterator<Uint8Array, void>): Promise<Uint8Array[]> {
  const chunks: Uint8Array[] = [];
  for (let size = 0, next; size <= MAX_PEEKED_BYTES && !(next = await source.next()).done;) {
    size += next.value.length;
    chunks.push(next.value);
    if (lineEndIn(next.value, 0) > 0) break;
  }
  return chunks;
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
