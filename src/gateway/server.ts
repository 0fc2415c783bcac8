import { getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { once } from 'node:events';
import { ServerResponse, type Agent, type IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { readKey } from '../upstream/endpoint';
import { connectionError } from '../upstream/errors';
import { openRequest, sendRequest } from '../upstream/http-client';
import { contentTypeOf, isWhole, readText, withText, type HttpReply } from '../upstream/http-reply';
import { quoteComplaint } from '../util/text';
import type { Protocol } from '../wire/protocol';
import { errorReply } from './errors';
import { readRejection } from './exchange';
import type { Target } from './forwarded';
import { Gateway, wireOf, type GatewayHost } from './gateway';
import { RequestKeys } from './keys';
import { listen, type Listening } from './listen';
import { MAX_REQUEST_BYTES, readBody, tooLarge } from './request-body';
import { forwardedHeaders, hasToken, refusalOf, withoutToken, type Login } from './request-headers';
import { barredFrom, withoutKeys } from './shared';
import { Upstreams, type UpstreamUrls } from './upstreams';
import { toResponse } from './web-response';
import { isAboutModel, mayBeWrongUrl, wrongUrlMessage } from './wrong-url';

const NO_TOKEN =
  "A request was refused, because its API key is not the token that `toolmend run` gave the agent. The agent's own settings may name another key.";

export interface ServerOptions {
  readonly upstream: UpstreamUrls;
  /** 0 for a free one. */
  readonly port: number;
  /** By default, loopback. */
  readonly address?: string | undefined;
  /** Gives the proxy through which an upstream is reached, if any. */
  readonly agentFor?: ((url: URL) => Agent | undefined) | undefined;
  readonly host: GatewayHost;
  readonly login?: Login | undefined;
}

export interface RunningGateway extends Listening {
  readonly upstream: string;
  readonly requestCount: number;
  /** Why the latest request to a model failed, as long as none has succeeded. */
  readonly onlyRejection: string | undefined;
}

/** Starts the gateway. Throws an `EndpointError` if it cannot listen. */
export async function startGateway({
  upstream,
  port,
  address: ownAddress,
  agentFor,
  host,
  login,
}: ServerOptions): Promise<RunningGateway> {
  const { key, token, isShared } = login ?? {};
  const upstreams = new Upstreams(upstream);
  if (key !== undefined) readKey(key);
  const gateway = new Gateway(host);
  let [requestCount, hasSucceeded] = [0, false];
  let rejection: string | undefined;

  async function handle(
    method: string,
    target: Target,
    incoming: Readable & Pick<IncomingMessage, 'headers'>,
    signal: AbortSignal,
  ): Promise<HttpReply> {
    const refusal = refusalOf(incoming.headers, isShared);
    if (refusal) return refusal;
    const { url, headers } = target;
    const address = url.origin + url.pathname;
    const fail = (status: number, message: string): HttpReply =>
      errorReply(status, `Toolmend: ${report(target, message)}`);
    const wire = wireOf(method, url.pathname);
    const barred = isShared && token ? barredFrom(token, method, url, incoming.headers) : undefined;
    if (barred) return barred;
    if (token && !hasToken(incoming.headers, token))
      // An agent may look whether the server is there before it uses any key.
      return wire ? fail(401, NO_TOKEN) : errorReply(401, `Toolmend: ${NO_TOKEN}`);
    const head = { method, headers, signal, agent: agentFor?.(url) };
    const length = incoming.headers['content-length'];
    const isOwn = url.origin === origin;
    try {
      // A request that is sure to go on unchanged does so while it is still arriving.
      const early =
        Number(length) <= MAX_REQUEST_BYTES && !isOwn && gateway.sendsUnchanged
          ? openRequest(url, { ...head, headers: { ...headers, 'content-length': length } })
          : undefined;
      const body = await readBody(incoming, early?.body);
      if (!body) return tooLarge();
      if (isOwn) return fail(400, `The upstream, ${address}, is the gateway itself.`);
      const send = async (bytes: Uint8Array): Promise<HttpReply> => {
        const sent = bytes === body ? early?.reply : undefined;
        const reply = await (sent ?? sendRequest(url, head, bytes)).then((it) =>
          isShared ? withoutKeys(it, target) : it,
        );
        // The editor's chat shows no reason for this status.
        if (wire && reply.status === 401)
          report(target, `${address} did not accept the API key, or needs one (HTTP 401).`);
        return wire && mayBeWrongUrl(reply) ? explained(wire, target, reply) : reply;
      };
      if (!wire) return await send(body);
      requestCount++;
      const reply = await gateway.forward(wire, { url, headers, body, signal, send });
      hasSucceeded ||= reply.status < 300;
      if (hasSucceeded) return reply;
      const read = await readRejection(reply);
      const message = `${address} answered with HTTP ${reply.status}.${quoteComplaint(read.complaint)}`;
      rejection = new RequestKeys(url, headers).hide(message);
      return read.rejection;
    } catch (error) {
      return signal.aborted
        ? { status: 499, headers: {}, body: [] }
        : fail(502, connectionError(address, error).message);
    }
  }

  async function explained(wire: Protocol, target: Target, reply: HttpReply): Promise<HttpReply> {
    const { status } = reply;
    const body = await readText(reply);
    const message = `Toolmend: ${report(target, wrongUrlMessage(wire, target, status, body))}`;
    if (status < 400) return errorReply(502, message);
    // After any 404, Claude Code says only that the model may not exist.
    if (!isAboutModel(body) && String(target.headers['user-agent']).startsWith('claude-cli/'))
      return errorReply(400, message);
    return contentTypeOf(reply).includes('json')
      ? withText(reply, body)
      : errorReply(status, message);
  }

  /** Reports an error to the host, and returns the message without its keys. */
  function report({ url, headers }: Target, message: string): string {
    const shown = new RequestKeys(url, headers).hide(message);
    host.onError(shown);
    return shown;
  }

  const listener = getRequestListener(
    async (request, { incoming, outgoing }) => {
      const controller = new AbortController();
      const { signal } = controller;
      outgoing.once('close', () => outgoing.writableEnded || controller.abort());
      const url = upstreams.urlFor(withoutToken(new URL(request.url), token));
      const target = { url, headers: forwardedHeaders(incoming.headers, login) };
      const reply = await handle(request.method, target, incoming, signal);
      if (isWhole(reply.body) || !(outgoing instanceof ServerResponse)) return toResponse(reply);
      // The library would take a web stream, which costs more than the check itself.
      await writeStream(reply, outgoing, signal).catch(() => {
        if (!signal.aborted) report(target, `${url.origin}${url.pathname} dropped the connection.`);
        outgoing.destroy();
      });
      return RESPONSE_ALREADY_SENT;
    },
    { overrideGlobalObjects: false },
  );
  const listening = await listen(
    (incoming, outgoing) => void listener(incoming, outgoing),
    port,
    ownAddress,
  );
  const origin = listening.url;
  return {
    ...listening,
    upstream: upstreams.address,
    get requestCount() {
      return requestCount;
    },
    get onlyRejection() {
      return hasSucceeded ? undefined : rejection;
    },
  };
}

async function writeStream(
  { status, headers, body }: HttpReply,
  outgoing: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  outgoing.writeHead(status, headers);
  // The headers and the first words go out in one write, if those are here already.
  const alone = setImmediate(() => outgoing.flushHeaders());
  for await (const chunk of body) {
    clearImmediate(alone);
    if (!outgoing.write(chunk)) await once(outgoing, 'drain', { signal });
  }
  clearImmediate(alone);
  outgoing.end();
}
