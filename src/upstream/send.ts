import { asText } from '../util/fields';
import { parseJson } from '../util/json';
import { APIS } from '../wire/protocols';
import { addressOf, baseOf, secretsOf, shownUrl, type Endpoint } from './endpoint';
import { connectionError, EndpointError } from './errors';
import { sendRequest } from './http-client';
import { readAll, textChunks, type HeaderFields, type HttpReply } from './http-reply';
import { statusError, type Server } from './server-errors';

const MAX_REDIRECTS = 3;
const MAX_ERROR_LENGTH = 20_000;

export interface Transport {
  readonly signal: AbortSignal;
  /** How long the server may be silent, before its answer or within it. */
  readonly stallMs: number;
  /** Decides whether a request may be sent again after a transient fault. */
  readonly mayResend?: (error: EndpointError) => boolean;
  /** Called once for each way in which requests have to be mended. */
  readonly onNotice?: (message: string) => void;
}

export function serverOf(endpoint: Endpoint, url = addressOf(endpoint)): Server {
  return { url, secrets: secretsOf(endpoint), hasKey: endpoint.apiKey !== undefined };
}

/** Sends a request to an API route, and yields the text of a successful response as it arrives. */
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

/** Queries one of the server's own routes outside `/v1`. Returns undefined if that fails. */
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
    controller.abort(
      new EndpointError(message, { kind: 'unreachable', stop: 'dropped', remedy: 'raise-timeout' }),
    );
  }, stallMs);

  try {
    const reply = await follow(url, headersFor(endpoint, url), body, controller.signal);
    stall.refresh();
    const text = textChunks(reply, shown);
    if (reply.status >= 300) {
      const said = await readAll(text, MAX_ERROR_LENGTH);
      throw statusError(serverOf(endpoint, shown), reply.status, said, reply.headers);
    }
    for await (const chunk of text) {
      stall.refresh();
      yield chunk;
    }
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error instanceof EndpointError ? error : connectionError(shown, error);
  } finally {
    clearTimeout(stall);
    signal.removeEventListener('abort', cancel);
  }
}

async function follow(
  start: URL,
  headers: HeaderFields,
  body: object | undefined,
  signal: AbortSignal,
): Promise<HttpReply> {
  const head = { method: body ? 'POST' : 'GET', headers, signal };
  const bytes = Buffer.from(body ? JSON.stringify(body) : '');
  for (let [url, hops] = [start, 0]; ; hops++) {
    const reply = await sendRequest(url, head, bytes);
    const location = asText(reply.headers.location);
    if (reply.status < 300 || reply.status >= 400 || !location || hops >= MAX_REDIRECTS)
      return reply;
    readAll(textChunks(reply, start.origin), 0).catch(() => {});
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
    ...APIS[api].headers(apiKey, url.hostname),
    ...headers,
  };
}
