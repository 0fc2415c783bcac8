import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { errorReply } from './errors';
import { without, type HeaderFields, type HttpReply } from '../upstream/http-reply';
import { KEY_NAME } from './keys';

const LOOPBACK = /^(?:(?:127(?:\.\d+){3}|localhost|\[::1\])(?::\d+)?|::1)$/i;
const WEB_ORIGIN = /^(?:https?:|file:|null$)/i;
/** The headers that describe the connection to the gateway rather than the request. */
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

/** Whether an address, or a host with its port, can be reached only from this machine. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/**
 * Refuses requests from web pages, which can reach loopback even under their own host name. A
 * shared gateway accepts any host name, since its clients have a key.
 */
export function refusalOf(headers: IncomingHttpHeaders, isShared = false): HttpReply | undefined {
  const isFromPage =
    WEB_ORIGIN.test(headers.origin ?? '') ||
    headers['sec-fetch-site']?.toString().endsWith('-site');
  if (isFromPage) return errorReply(403, "Toolmend's gateway does not answer web pages.");
  if (!isShared && !isLoopback(headers.host ?? ''))
    return errorReply(
      403,
      "Toolmend's gateway answers only under a loopback address, such as 127.0.0.1 or localhost.",
    );
  // On this status, Codex falls back to HTTP at once.
  if (headers.upgrade?.toLowerCase() === 'websocket')
    return errorReply(426, "Toolmend's gateway does not speak WebSocket.");
  return undefined;
}

/** Compares a secret in constant time. */
export function isSameSecret(sent: unknown, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return typeof sent === 'string' && timingSafeEqual(digest(sent), digest(secret));
}

/** A key that replaces whichever key a client sends. */
export interface Login {
  readonly key: string;
  /** What a client must send as its key, if the real one is worth protecting. */
  readonly token?: string | undefined;
  /**
   * True if many people share the token. None of them may learn the key or what another has sent.
   */
  readonly isShared?: boolean;
}

export function hasToken(headers: HeaderFields, token: string): boolean {
  return (
    isSameSecret(headers.authorization, `Bearer ${token}`) ||
    KEY_HEADERS.some((name) => isSameSecret(headers[name], token))
  );
}

export function forwardedHeaders(sent: HeaderFields, login: Login | undefined): HeaderFields {
  const headers = without(sent, HOP_HEADERS);
  if (!login) return headers;
  const { key, token } = login;
  const isKept = ([name, value]: [string, unknown]): boolean =>
    !KEY_NAME.test(name) && !(token && String(value).includes(token));
  const sentKeys = KEY_HEADERS.filter((name) => name in headers);
  const isBearer = 'authorization' in headers || sentKeys.length === 0;
  return {
    // Other credentials are dropped, as they were meant for the client's previous server.
    ...Object.fromEntries(Object.entries(headers).filter(isKept)),
    ...Object.fromEntries(sentKeys.map((name) => [name, key])),
    ...(isBearer && { authorization: `Bearer ${key}` }),
  };
}

/** The client's URL, without any parameter that repeats its token. */
export function withoutToken(url: URL, token: string | undefined): URL {
  for (const [name, value] of new URLSearchParams(url.search))
    if (token && (name + value).includes(token)) url.searchParams.delete(name);
  return url;
}
