import { isWhole, passedHeaders, type HttpReply } from '../upstream/http-reply';

export function fromResponse({ status, statusText, headers, body }: Response): HttpReply {
  const fields = { ...Object.fromEntries(headers), 'set-cookie': headers.getSetCookie() };
  return { status, statusText, headers: passedHeaders(fields), body: body ? chunksOf(body) : [] };
}

/**
 * Iterates over a stream. Unlike the stream's own iterator, this can be cancelled while it waits.
 */
function chunksOf(stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = stream.getReader();
  const end = { done: true, value: undefined } as const;
  return {
    [Symbol.asyncIterator]: () => ({
      next: () => reader.read().then((it) => (it.done ? end : it)),
      return: () => reader.cancel().then(() => end),
    }),
  };
}

export interface BodyListener {
  /** Called when the body has been read to its end, has failed or was cancelled. */
  onEnd?(): void;
  onCancel?(): void;
}

export function toResponse(
  { status, statusText = '', headers, body }: HttpReply,
  listener: BodyListener = {},
): Response {
  const pairs = Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  const init = { status, statusText, headers: pairs };
  if (!isWhole(body)) return new Response(streamOf(body, listener), init);
  listener.onEnd?.();
  const bytes = Buffer.concat(body);
  return new Response(bytes.length > 0 ? bytes : null, init);
}

function streamOf(body: AsyncIterable<Uint8Array>, listener: BodyListener): ReadableStream {
  const chunks = body[Symbol.asyncIterator]();
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = await chunks.next().catch((error: unknown) => {
          listener.onEnd?.();
          throw error;
        });
        if (!next.done) return controller.enqueue(next.value);
        listener.onEnd?.();
        controller.close();
      },
      cancel() {
        chunks.return?.().catch(() => {});
        listener.onCancel?.();
        listener.onEnd?.();
      },
    },
    { highWaterMark: 0 },
  );
}
