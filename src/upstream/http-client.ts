import { request as httpRequest, type Agent, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline, type Readable, type Transform, type Writable } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import { passedHeaders, type HeaderFields, type HttpReply } from './http-reply';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
]);
const DRAIN_MS = 1000;
const WITHOUT_BODY = [204, 205, 304];

interface Head {
  readonly method: string;
  readonly headers: HeaderFields;
  readonly signal: AbortSignal;
  readonly agent?: Agent | undefined;
}

export interface OpenRequest {
  readonly body: Writable;
  readonly reply: Promise<HttpReply>;
}

/**
 * Opens an HTTP request. Unlike `fetch`, it has no time limit, follows no redirects, and gets the
 * editor's proxy settings.
 */
export function openRequest(url: URL, head: Head): OpenRequest {
  const body = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, head);
  const reply = new Promise<HttpReply>((resolve, reject) => {
    body.on('error', reject).on('response', (it) => resolve(replyOf(it, head.method)));
  });
  // The request may fail while its body is being written, before anything awaits the reply.
  reply.catch(() => {});
  return { body, reply };
}

export function sendRequest(url: URL, head: Head, bytes: Uint8Array): Promise<HttpReply> {
  const { body, reply } = openRequest(url, head);
  body.end(bytes.length > 0 ? bytes : undefined);
  return reply;
}

function replyOf(incoming: IncomingMessage, method: string): HttpReply {
  const { statusCode: status = 0 } = incoming;
  const hasBody = method !== 'HEAD' && !WITHOUT_BODY.includes(status);
  if (!hasBody) incoming.resume();
  return {
    status,
    headers: passedHeaders(incoming.headers),
    body: hasBody ? bodyOf(incoming) : [],
  };
}

async function* bodyOf(incoming: IncomingMessage): AsyncGenerator<Uint8Array> {
  const decoder = DECODERS.get(incoming.headers['content-encoding'] ?? '');
  const source: Readable = decoder ? pipeline(incoming, decoder(), () => {}) : incoming;
  try {
    yield* source.iterator({ destroyOnReturn: false });
  } finally {
    // Reading a reply to its end keeps the connection for the next request, if the end comes soon.
    if (!incoming.destroyed) {
      const timer = setTimeout(() => incoming.destroy(), DRAIN_MS).unref();
      incoming
        .on('error', () => {})
        .once('close', () => clearTimeout(timer))
        .resume();
    }
  }
}
