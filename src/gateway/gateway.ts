import { agentOffering } from '../agents/identify';
import { readUnknownResult } from '../agents/results';
import { Session, type Host } from '../session/session';
import { contentTypeOf, type HeaderFields, type HttpReply } from '../upstream/http-reply';
import { asText } from '../util/fields';
import { isObject, parseJson } from '../util/json';
import { lazy } from '../util/lazy';
import { messageOf } from '../util/text';
import type { Protocol } from '../wire/protocol';
import { PROTOCOLS } from '../wire/protocols';
import { ClientRequest, withShortDescriptions } from './client-request';
import type { Exchange } from './exchange';
import { RequestKeys } from './keys';
import { StreamedReply } from './streamed';
import { wholeReply } from './whole';

const CHANNEL = {
  passesReplyOn: true,
  keepsChannels: true,
  sendsText: true,
  onReasoning() {},
  onActivity() {},
};

export interface GatewayHost extends Omit<Host, 'agentFor'> {
  /** Without it, no description is cut. */
  readonly maxDescriptionLength?: number | undefined;
}

/** A client's request, addressed to the upstream. */
export interface Forwarded {
  readonly url: URL;
  readonly headers: HeaderFields;
  readonly body: Uint8Array<ArrayBuffer>;
  /** Aborted when the client hangs up. */
  readonly signal: AbortSignal;
  /** Sends it, with this body. */
  send(this: void, body: Uint8Array<ArrayBuffer>): Promise<HttpReply>;
}

/** The API that a request is for. */
export function wireOf(method: string, path: string): Protocol | undefined {
  return method === 'POST'
    ? Object.values(PROTOCOLS).find(({ route }) => path.endsWith(route))
    : undefined;
}

/** Passes requests on as they are, and guards the tool calls in their replies. */
export class Gateway {
  private readonly session: Session;

  constructor(private readonly host: GatewayHost) {
    this.session = new Session({
      ...host,
      agentFor: (tools) => agentOffering(tools) ?? { readResult: readUnknownResult },
    });
  }

  /** Rejects as `send` does. */
  async forward(wire: Protocol, forwarded: Forwarded): Promise<HttpReply> {
    const { signal, send } = forwarded;
    signal.throwIfAborted();
    const { maxDescriptionLength } = this.host;
    const body =
      maxDescriptionLength && !forwarded.headers['content-encoding']
        ? Buffer.from(withShortDescriptions(decodeBody(forwarded.body), maxDescriptionLength))
        : forwarded.body;
    // The request is read while the server works on it.
    const [first, exchange] = await Promise.all([
      send(body),
      new Promise(setImmediate)
        .then(() => this.exchangeFor(wire, { ...forwarded, body }))
        .catch((error: unknown) => this.onFault(forwarded, error)),
    ]);
    if (!exchange || first.status >= 300) return first;
    const type = contentTypeOf(first);
    const isStream =
      type.includes('event-stream') ||
      (exchange.request.body.stream === true && !type.includes('json'));
    if (!isStream) return wholeReply(first, exchange);
    const reply = new StreamedReply(first, exchange);
    reply.finished.catch(exchange.onError);
    return reply.response;
  }

  /** Nothing for a request that is to be left alone. */
  private exchangeFor(
    wire: Protocol,
    { url, headers, body, send, signal }: Forwarded,
  ): Exchange | undefined {
    const { host, session } = this;
    const text = decodeBody(body);
    const parsed = parseJson(text);
    const request = isObject(parsed) ? new ClientRequest(wire, text, parsed) : undefined;
    if (!request?.isGuarded) return undefined;
    const { tools, constrainsReply: skipTextCalls } = request;
    const context = lazy(() =>
      session.readRequest({
        ...request.read(headers),
        source: 'gateway',
        endpoint: url.host,
        model: asText(request.body.model),
        tools,
        mask: new RequestKeys(url, headers).mask,
      }),
    );
    // Text that has come meanwhile goes out first. A fault is reported when the guard meets it.
    new Promise(setImmediate).then(context).catch(() => {});
    return {
      wire,
      request,
      signal,
      address: url.origin + url.pathname,
      onlyObserves: (first) =>
        host.settings().mode === 'observe' || wire.isStored?.(first, request.body) === true,
      guardFor: (onlyObserves) => (ask, onText) =>
        session.guard(
          { ...CHANNEL, tools, skipTextCalls, ask, onText, signal, onlyObserves },
          context,
        ),
      resend: (followUp) => send(Buffer.from(request.withFollowUp(followUp))),
      describe: (error) => new RequestKeys(url, headers).hide(messageOf(error)),
      onError: (error) => this.onFault({ url, headers }, error),
    };
  }

  private onFault({ url, headers }: Target, error: unknown): undefined {
    const cause = new RequestKeys(url, headers).hide(messageOf(error));
    this.host.onError(`A reply went out unchecked, because Toolmend failed: ${cause}`);
  }
}

function decodeBody({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString();
}

/** A request as it goes to the upstream. */
export type Target = Pick<Forwarded, 'url' | 'headers'>;
