import { isObject, type JsonObject } from '../util/json';
import { readFrames } from '../wire/payloads';
import type { HttpReply } from '../upstream/http-reply';

/** How much is read to find a stream's first event, which is never longer than this. */
const MAX_PEEKED_BYTES = 8 * 1024 * 1024;

/** Returns a stream's first payload, and a reply whose whole body can still be read. */
export async function peekAt(
  reply: HttpReply,
): Promise<{ readonly payload: JsonObject; readonly reply: HttpReply }> {
  const source = (async function* () {
    yield* reply.body;
  })();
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
  async function* body(): AsyncGenerator<Uint8Array> {
    try {
      yield* taken.splice(0);
      if (failure) throw failure.reason;
      yield* source;
    } finally {
      await source.return();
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
  return { payload: first, reply: { ...reply, body: body() } };
}
