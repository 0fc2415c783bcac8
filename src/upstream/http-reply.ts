import { buffer } from 'node:stream/consumers';
import { isList } from '../util/json';
import { connectionError, EndpointError } from './errors';

/** The largest reply, which allows over 100,000 tokens at a few hundred bytes an event. */
const MAX_REPLY_BYTES = 128_000_000;

/** HTTP headers, with their names in lower case. */
export type HeaderFields = Readonly<Record<string, string | string[] | undefined>>;

/** A response without the cost of web streams. Only `guardFetch` needs a real one for a stream. */
export interface HttpReply {
  readonly status: number;
  readonly statusText?: string | undefined;
  readonly headers: HeaderFields;
  /**
   * The body, as an array if it is all here. A stream can be read once, and fails with its
   * connection.
   */
  readonly body: AsyncIterable<Uint8Array> | readonly Uint8Array[];
}

/**
 * The headers that describe the transferred bytes, which no longer apply once those are decoded.
 */
const TRANSPORT_HEADERS = new Set([
  'content-encoding',
  'content-length',
  'transfer-encoding',
  'connection',
  'keep-alive',
]);

export function without(headers: HeaderFields, names: ReadonlySet<string>): HeaderFields {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.has(name)));
}

/** Returns the server's headers that should be passed to the client. */
export function passedHeaders(headers: HeaderFields): HeaderFields {
  return without(headers, TRANSPORT_HEADERS);
}

export function contentTypeOf({ headers }: HttpReply): string {
  return String(headers['content-type'] ?? '');
}

export function withText(reply: HttpReply, text: string): HttpReply {
  return { ...reply, body: [Buffer.from(text)] };
}

export function isWhole(body: HttpReply['body']): body is readonly Uint8Array[] {
  return isList(body);
}

export async function readText({ body }: HttpReply): Promise<string> {
  return (isWhole(body) ? Buffer.concat(body) : await buffer(body)).toString();
}

/** Yields a reply's text as it arrives. Throws an `EndpointError` that names the address. */
export async function* textChunks({ body }: HttpReply, address: string): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let size = 0;
  try {
    for await (const chunk of body) {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) break;
      yield decoder.decode(chunk, { stream: true });
    }
  } catch (error) {
    const { explanation, facts } = connectionError(address, error);
    throw new EndpointError(explanation, { ...facts, stop: 'dropped' });
  }
  if (size > MAX_REPLY_BYTES)
    throw new EndpointError(`${address} sent more than the limit of 128 MB without finishing.`);
}

export async function readAll(
  chunks: AsyncIterable<string>,
  maxLength = Infinity,
): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > maxLength) break;
  }
  return text;
}

/** Whether a reply is a stream of events. Some servers give one no type, or the wrong one. */
export function isStream(reply: HttpReply, mayBeWanted = true): boolean {
  const type = contentTypeOf(reply);
  return (
    reply.status < 300 && (type.includes('event-stream') || (mayBeWanted && !type.includes('json')))
  );
}
