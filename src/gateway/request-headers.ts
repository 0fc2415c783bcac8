import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { errorReply } from './errors';
import { without, type HeaderFields, type HttpReply } from './http-reply';

const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
const WEB_ORIGIN = /^(?:https?:|file:|null$)/i;
/** About the connection to the gateway, and not the request. */
const HOP_HEADERS = new Set([
  'host',
  'connection',
  'keep-alive',
  'transfer-encoding',
  'content-length',
  'accept-encoding',
  'expect',
  'te',
  'upgrade',
  'proxy-authorization',
  'proxy-connection',
]);

const KEY_HEADERS = ['x-api-key', 'api-key', 'x-goog-api-key'];

/** Any web page can send requests to loopback, also under a name of its own that it has pointed here. */
export function refusalOf(headers: IncomingHttpHeaders): HttpReply | undefined {
  const isFromPage =
    WEB_ORIGIN.test(headers.origin ?? '') ||
    headers['sec-fetch-site']?.toString().endsWith('-site');
  if (isFromPage) return errorReply(403, "Toolmend's gateway does not answer web pages.");
  if (!LOOPBACK.test(headers.host ?? ''))
    return errorReply(403, "Toolmend's gateway answers only as 127.0.0.1 or localhost.");
  // On this status, Codex falls back to HTTP at once.
  if (headers.upgrade?.toLowerCase() === 'websocket')
    return errorReply(426, "Toolmend's gateway does not speak WebSocket.");
  return undefined;
}

/** Takes the same time wherever the two differ. */
export function isSameSecret(sent: unknown, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return typeof sent === 'string' && timingSafeEqual(digest(sent), digest(secret));
}

export function forwardedHeaders(sent: HeaderFields, key: string | undefined): HeaderFields {
  const headers = { ...without(sent, HOP_HEADERS) };
  if (key === undefined) return headers;
  const sentKeys = KEY_HEADERS.filter((name) => name in headers);
  for (const name of sentKeys) headers[name] = key;
  if ('authorization' in headers || sentKeys.length === 0) headers.authorization = `Bearer ${key}`;
  delete headers.cookie;
  return headers;
}
