import { agentOffering } from '../agents/identify';
import { readUnknownResult } from '../agents/results';
import { Session, type Host } from '../session/session';
import { isStream, type HttpReply } from '../upstream/http-reply';
import { asText } from '../util/fields';
import { isObject, parseJson } from '../util/json';
import { lazy } from '../util/lazy';
import { messageOf } from '../util/text';
import type { Protocol } from '../wire/protocol';
import { PROTOCOLS } from '../wire/protocols';
import { ClientRequest, withShortDescriptions } from './client-request';
import { readRejection, type Exchange } from './exchange';
import type { Forwarded, Target } from './forwarded';
import { RequestKeys } from './keys';
import { MendingSender } from './mending-sender';
import { decodeBody } from './request-body';
import { streamedReply } from './streamed';
import { wholeReply } from './whole';

const CHANNEL = {
  passesReplyOn: true,
  keepsChannels: true,
  sendsText: true,
  onReasoning() {},
  onActivity() {},
};

export interface GatewayHost extends Omit<Host, 'agentFor'> {
  /** The longest tool description to send. If unset, no description is shortened. */
  readonly maxDescriptionLength?: number | undefined;
  /** Called once for each way in which a server's requests are mended. Defaults to `onError`. */
  readonly onNotice?: ((message: string) => void) | undefined;
}

/** Returns the API that a request is for, or undefined if it is for none. */
export function wireOf(method: string, path: string): Protocol | undefined {
  return method === 'POST'
    ? Object.values(PROTOCOLS).find(({ route }) => path.endsWith(route))
    : undefined;
}

/** Passes requests on as they are, and guards the tool calls in their replies. */
export class Gateway {
  private readonly session: Session;
  private readonly mending = new MendingSender();

  constructor(private readonly host: GatewayHost) {
    this.session = new Session({
      ...host,
      agentFor: (tools) => agentOffering(tools) ?? { readResult: readUnknownResult },
    });
  }

  /** Whether the next request is sure to be sent first as the client wrote it. */
  get sendsUnchanged(): boolean {
    return !this.host.maxDescriptionLength && !this.mending.hasLearnt;
  }

  /** Forwards a request and guards its reply. Rejects if `send` does. */
  async forward(wire: Protocol, given: Forwarded): Promise<HttpReply> {
    const forwarded = this.withMending(wire, given);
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
    if (!exchange) return first;
    const isStreamWanted = exchange.request.body.stream === true;
    if (first.status >= 300) {
      const { rejection, isLostCall } = await readRejection(first);
      if (!isLostCall || exchange.onlyObserves({})) return rejection;
      return isStreamWanted ? streamedReply(rejection, exchange) : wholeReply(rejection, exchange);
    }
    return (isStream(first, isStreamWanted) ? streamedReply : wholeReply)(first, exchange);
  }

  private withMending(wire: Protocol, forwarded: Forwarded): Forwarded {
    const { host, mending } = this;
    const { url, headers } = forwarded;
    if (host.settings().mode === 'observe') return forwarded;
    const onNotice = (message: string): void =>
      (host.onNotice ?? host.onError)(new RequestKeys(url, headers).hide(message));
    return { ...forwarded, send: (body) => mending.send(wire, { ...forwarded, body }, onNotice) };
  }

  /** Prepares to guard a request's reply. Returns undefined if the request should be left alone. */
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
        traceparent: asText(headers.traceparent),
        endpoint: url.host,
        model: asText(request.body.model),
        tools,
        mask: new RequestKeys(url, headers).mask,
      }),
    );
    // The context is built after pending text has gone out. The guard reports any error later.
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
