import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { parseJson } from '../util/json';
import { DIALECTS } from '../wire/dialects';
import { addressOf, baseOf, secretsOf, shownUrl, type Endpoint } from './endpoint';
import { connectionError, EndpointError, tooLong } from './errors';
import { statusError, type Server } from './server-errors';

const MAX_REDIRECTS = 3;
const MAX_ERROR_LENGTH = 20_000;
/** Over a hundred thousand tokens, at a few hundred bytes an event. */
export const MAX_RESPONSE_LENGTH = 128_000_000;
const DRAIN_MS = 1000;

export interface Transport {
  readonly signal: AbortSignal;
  /** How long the server may be silent, before its answer or within it. */
  readonly stallMs: number;
  /** Asked before a request is sent again after a passing fault. */
  readonly mayResend?: (error: EndpointError) => boolean;
}

export function serverOf(endpoint: Endpoint, url = addressOf(endpoint)): Server {
  return { url, secrets: secretsOf(endpoint), hasKey: endpoint.apiKey !== undefined };
}

/** Gives the text of a successful response to a route of the API as it arrives. */
export async function* send(
  endpoint: Endpoint,
  route: string,
  body: object | undefined,
  transport: Transport,
): AsyncGenerator<string> {
  const { bases } = endpoint;
  const [first = '', second] = bases;
  try {
    yield* exchange(endpoint, first + route, body, transport);
  } catch (error) {
    if (!second || !isNotFound(error)) throw error;
    try {
      for await (const chunk of exchange(endpoint, second + route, body, transport)) {
        if (bases[0] === first) bases.reverse();
        yield chunk;
      }
    } catch (other) {
      throw isNotFound(other) ? error : other;
    }
  }
}

export function isNotFound(error: unknown): boolean {
  return (
    error instanceof EndpointError && (error.facts.status === 404 || error.facts.status === 405)
  );
}

/** Asks one of the server's own routes, beside its `/v1`. `undefined` if it does not answer well. */
export async function askNative(
  endpoint: Endpoint,
  route: string,
  body: object | undefined,
  signal: AbortSignal,
): Promise<unknown> {
  const url = baseOf(endpoint).replace(/\/v1$/, '') + route;
  return parseJson(
    await readAll(exchange(endpoint, url, body, { signal, stallMs: 3000 })).catch(() => ''),
  );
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

async function* exchange(
  endpoint: Endpoint,
  address: string,
  body: object | undefined,
  { signal, stallMs }: Transport,
): AsyncGenerator<string> {
  const shown = shownUrl(address);
  const url = new URL(address);
  for (const [name, value] of new URLSearchParams(endpoint.query))
    url.searchParams.set(name, value);
  const controller = new AbortController();
  const cancel = (): void => controller.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener('abort', cancel);
  const stall = setTimeout(() => {
    const message = `${shown} sent nothing for ${Math.round(stallMs / 1000)} s. Check that the server is working.`;
    controller.abort(new EndpointError(message, { kind: 'unreachable', remedy: 'raise-timeout' }));
  }, stallMs);

  let response: IncomingMessage | undefined;
  try {
    response = await follow(
      url,
      headersFor(endpoint, url),
      body && JSON.stringify(body),
      controller.signal,
    );
    stall.refresh();
    const text = response
      .setEncoding('utf8')
      .iterator({ destroyOnReturn: false }) as AsyncIterable<string>;
    const status = response.statusCode ?? 0;
    if (status >= 300) {
      throw statusError(serverOf(endpoint, shown), status, await readAll(text, MAX_ERROR_LENGTH), {
        retryAfterMs: retryAfterOf(response),
        shouldRetry: shouldRetryOf(response),
      });
    }
    let length = 0;
    for await (const chunk of text) {
      stall.refresh();
      length += chunk.length;
      if (length > MAX_RESPONSE_LENGTH) {
        response.destroy();
        throw tooLong(shown);
      }
      yield chunk;
    }
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error instanceof EndpointError ? error : connectionError(shown, error);
  } finally {
    clearTimeout(stall);
    signal.removeEventListener('abort', cancel);
    if (response) release(response);
  }
}

/** Reading a response to its end keeps the connection for the next round, if the end comes soon. */
export function release(response: IncomingMessage): void {
  if (response.destroyed) return;
  const timer = setTimeout(() => response.destroy(), DRAIN_MS).unref();
  response
    .on('error', () => {})
    .once('close', () => clearTimeout(timer))
    .resume();
}

/** Node's own client has no time limit of its own, and the editor applies its proxy settings to it. */
async function follow(
  start: URL,
  headers: Record<string, string>,
  body: string | undefined,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const request = start.protocol === 'https:' ? httpsRequest : httpRequest;
  const options = { method: body === undefined ? 'GET' : 'POST', headers, signal };
  for (let [url, hops] = [start, 0]; ; hops++) {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, options, resolve).on('error', reject).end(body);
    });
    const {
      statusCode = 0,
      headers: { location },
    } = response;
    if (statusCode < 300 || statusCode >= 400 || !location || hops >= MAX_REDIRECTS)
      return response;
    release(response);
    url = new URL(location, url);
    if (url.origin !== start.origin) {
      throw new EndpointError(
        `${start.origin} redirects to ${url.origin}, where Toolmend will not send your key or prompt. If that address is right, make it the endpoint's URL.`,
        { isWrongAddress: true },
      );
    }
  }
}

function headersFor({ api, apiKey, headers }: Endpoint, url: URL): Record<string, string> {
  return {
    'content-type': 'application/json',
    'user-agent': 'toolmend',
    ...DIALECTS[api].headers(apiKey, url.hostname),
    ...headers,
  };
}

function shouldRetryOf({ headers }: IncomingMessage): boolean | undefined {
  const value = headers['x-should-retry'];
  return value === 'true' || value === 'false' ? value === 'true' : undefined;
}

function retryAfterOf({ headers }: IncomingMessage): number | undefined {
  const value = headers['retry-after'] ?? '';
  const delay = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(delay) ? undefined : Math.max(0, delay);
}
