import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { connectionError, EndpointError } from '../upstream/errors';
import { sendRequest } from '../upstream/http-client';
import {
  contentTypeOf,
  readAll,
  textChunks,
  type HeaderFields,
  type HttpReply,
} from '../upstream/http-reply';
import { asObject, asText } from '../util/fields';
import { isObject, parseJson, type JsonObject } from '../util/json';
import { shorten } from '../util/text';
import { RoutingHeaders } from './http-headers';
import { messageIn, readLines } from './lines';

const RECONNECT_MS = 1000;
const CLOSE_TIMEOUT_MS = 1000;
const INITIALIZED = Buffer.from('{"jsonrpc":"2.0","method":"notifications/initialized"}');

export interface HttpServerOptions {
  readonly url: URL;
  readonly headers: HeaderFields;
  /** Takes the keys out of a message. */
  hide(this: void, text: string): string;
}

/** Where a stream of events stands, so that it can be taken up again. */
interface Progress {
  lastEventId?: string;
  retryMs: number;
}

/** A server on Streamable HTTP, as the two streams of lines that a server on stdio has. Messages keep their text. */
export class HttpServer {
  readonly input = new PassThrough();
  readonly output = new PassThrough();
  /** Resolves when the input has ended, and all of it has been answered. */
  readonly done: Promise<unknown>;
  private readonly routing = new RoutingHeaders();
  private readonly closing = new AbortController();
  /** The open requests, keyed by the JSON of their ids. */
  private readonly unanswered = new Map<string, AbortController>();
  private readonly exchanges = new Set<Promise<void>>();
  private session: Record<string, string> = {};
  private greeting: Buffer | undefined;
  /** Later messages wait for the handshake. */
  private handshake = Promise.resolve();

  constructor(private readonly options: HttpServerOptions) {
    this.done = readLines(this.input, (line) => this.take(line)).then(() =>
      Promise.all(this.exchanges),
    );
  }

  async close(): Promise<void> {
    this.closing.abort();
    for (const request of this.unanswered.values()) request.abort();
    if (this.session['mcp-session-id'])
      await this.request('DELETE', {}, AbortSignal.timeout(CLOSE_TIMEOUT_MS))
        .then((it) => this.textOf(it))
        .catch(() => {});
    this.output.end();
  }

  private take(line: Buffer): void {
    const { text = '', message = {} } = messageIn(line) ?? {};
    if (text.trim() === '') return;
    const { id, method, params } = message;
    if (method === 'initialize') this.greeting = line;
    const controller = new AbortController();
    if (method !== undefined && id !== undefined)
      this.unanswered.set(JSON.stringify(id), controller);
    if (method === 'notifications/cancelled') {
      const key = JSON.stringify(asObject(params).requestId);
      this.unanswered.get(key)?.abort();
      this.unanswered.delete(key);
      // In the newer revision, closing the connection is what cancels a request.
      if (!this.greeting) return;
    }
    const exchange = this.handshake
      .then(() => this.post(line, message, controller.signal))
      .catch((error: unknown) => this.fail(message, error))
      .finally(() => this.exchanges.delete(exchange));
    this.exchanges.add(exchange);
    if (method === 'initialize' || method === 'notifications/initialized')
      this.handshake = exchange;
  }

  private async post(line: Buffer, message: JsonObject, signal: AbortSignal): Promise<void> {
    const { id, method } = message;
    if (method === 'initialize') this.session = {};
    const { session } = this;
    const send = (): Promise<HttpReply> =>
      this.request('POST', this.routing.of(message), signal, line);
    let reply = await send();
    // The server has been restarted, and a client on stdio knows nothing of sessions.
    if (reply.status === 404 && session['mcp-session-id']) {
      await this.textOf(reply);
      await (this.session === session ? (this.handshake = this.renewSession()) : this.handshake);
      reply = await send();
    }
    if (method === 'initialize') this.noteSession(reply);
    if (method === 'notifications/initialized') void this.listen().catch(() => {});
    const progress: Progress = { retryMs: RECONNECT_MS };
    const isOpen = (): boolean => method !== undefined && this.unanswered.has(JSON.stringify(id));
    await this.read(reply, progress, id);
    while (isOpen() && progress.lastEventId !== undefined) {
      await sleep(progress.retryMs, undefined, { signal });
      await this.read(
        await this.request('GET', { 'last-event-id': progress.lastEventId }, signal),
        progress,
        id,
      );
    }
    if (isOpen()) throw new EndpointError(`${this.address} ended its reply without an answer.`);
  }

  private async renewSession(): Promise<void> {
    const { 'mcp-session-id': _gone, ...kept } = this.session;
    this.session = kept;
    try {
      for (const line of [this.greeting, INITIALIZED]) {
        const reply = await this.request('POST', {}, this.closing.signal, line);
        this.noteSession(reply);
        await this.textOf(reply);
      }
      this.deliver('{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}');
      void this.listen().catch(() => {});
    } catch {
      // The request that is sent next fails in the same way, and says why.
    }
  }

  private noteSession({ headers }: HttpReply): void {
    const id = asText(headers['mcp-session-id']);
    if (id !== '') this.session = { ...this.session, 'mcp-session-id': id };
  }

  /** Receives the server's own messages. It stops at the first error, since this stream is optional. */
  private async listen(): Promise<void> {
    const [{ signal }, progress] = [this.closing, { retryMs: RECONNECT_MS } as Progress];
    for (
      const { session } = this;
      session === this.session;
      await sleep(progress.retryMs, undefined, { signal })
    ) {
      const { lastEventId } = progress;
      const reply = await this.request(
        'GET',
        lastEventId ? { 'last-event-id': lastEventId } : {},
        signal,
      );
      await this.read(reply, progress, undefined);
      if (!contentTypeOf(reply).includes('event-stream')) return;
    }
  }

  private async read(reply: HttpReply, progress: Progress, id: unknown): Promise<void> {
    const { status } = reply;
    if (status >= 300 || !contentTypeOf(reply).includes('event-stream')) {
      const text = await this.textOf(reply);
      const answer = asObject(parseJson(text));
      if (id !== undefined && answer.id === id) return this.deliver(text);
      if (status < 300) return undefined;
      const said =
        asText(asObject(answer.error).message) || (text.startsWith('<') ? '' : text.trim());
      const advice =
        status === 401 || status === 403
          ? ' If it needs a key, set TOOLMEND_MCP_HEADERS to "Authorization: Bearer KEY".'
          : '';
      throw new EndpointError(`${this.address} answered with HTTP ${status}.${advice}`, {
        complaint: shorten(this.options.hide(said), 200),
      });
    }
    const parser = createParser({
      onRetry: (milliseconds) => (progress.retryMs = milliseconds),
      onEvent: ({ id: eventId, event = 'message', data }) => {
        if (eventId) progress.lastEventId = eventId;
        if (event === 'message') this.deliver(data);
      },
    });
    try {
      for await (const chunk of textChunks(reply, this.address)) parser.feed(chunk);
    } catch (error) {
      if (progress.lastEventId === undefined) throw error;
    }
  }

  private deliver(text: string): void {
    const message = parseJson(text);
    if (!isObject(message) || this.output.writableEnded) return;
    const result = asObject(message.result);
    if (message.method === undefined) this.unanswered.delete(JSON.stringify(message.id));
    if (result.serverInfo && typeof result.protocolVersion === 'string')
      this.session = { ...this.session, 'mcp-protocol-version': result.protocolVersion };
    this.routing.learn(result);
    // In JSON a raw line break can only be white space, and here it would end the message.
    this.output.write(`${text.trim().replace(/[\r\n]/g, ' ')}\n`);
  }

  /** Each request gets an answer, or its client would wait for good. */
  private fail({ id, method }: JsonObject, error: unknown): void {
    if (method === undefined || !this.unanswered.has(JSON.stringify(id))) return;
    const { message } =
      error instanceof EndpointError ? error : connectionError(this.address, error);
    this.deliver(
      JSON.stringify({
        jsonrpc: '2.0',
        id,
        error: { code: -32_000, message: this.options.hide(message) },
      }),
    );
  }

  private request(
    method: string,
    more: HeaderFields,
    signal: AbortSignal,
    body: Uint8Array = Buffer.alloc(0),
  ): Promise<HttpReply> {
    const headers = {
      ...this.options.headers,
      accept: 'application/json, text/event-stream',
      ...(body.length > 0 && { 'content-type': 'application/json' }),
      ...this.session,
      ...more,
    };
    return sendRequest(this.options.url, { method, headers, signal }, body);
  }

  private textOf(reply: HttpReply): Promise<string> {
    return readAll(textChunks(reply, this.address));
  }

  private get address(): string {
    const { url, hide } = this.options;
    return hide(url.origin + url.pathname);
  }
}
