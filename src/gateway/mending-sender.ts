import { buffer } from 'node:stream/consumers';
import type { ErrorFacts } from '../upstream/errors';
import { isStream, readText, withText, type HttpReply } from '../upstream/http-reply';
import { TOO_LONG } from '../upstream/server-errors';
import { isObject, parseJson } from '../util/json';
import type { Protocol } from '../wire/protocol';
import { mayShowQuirk, QuirkMemory, type MendedRequest } from '../wire/quirks/memory';
import { QUIRKS } from '../wire/quirks/quirks';
import { rejectionIn } from './exchange';
import type { Forwarded } from './forwarded';
import { mendedText } from './mended-text';
import { openStream, type OpenedStream } from './peek';
import { decodeBody } from './request-body';

/** Sends a request unchanged, or as a mended copy once its server has rejected something in it. */
export class MendingSender {
  private readonly memory = new QuirkMemory(QUIRKS);

  /** True once a quirk has been learnt. Until then, every request is first sent unchanged. */
  get hasLearnt(): boolean {
    return !this.memory.isEmpty;
  }

  /** Sends a request, mending it if the server requires that. Rejects if the given `send` does. */
  send(
    wire: Protocol,
    forwarded: Forwarded,
    onNotice: (message: string) => void,
  ): Promise<HttpReply> {
    return new Attempts(this.memory, wire, forwarded, onNotice).run();
  }
}

/** The attempts to get one request accepted. It is only parsed if it may need a mend. */
class Attempts {
  private parsed: { text: string; original: unknown; request?: MendedRequest } | undefined;

  constructor(
    private readonly memory: QuirkMemory,
    private readonly wire: Protocol,
    private readonly forwarded: Forwarded,
    private readonly onNotice: (message: string) => void,
  ) {}

  async run(): Promise<HttpReply> {
    if (!this.memory.isEmpty) this.parse();
    const reply = await this.sendUntilAccepted();
    if (isStream(reply)) return { ...reply, body: this.streamOf(reply) };
    if (reply.status < 300) this.accept();
    return reply;
  }

  private async sendUntilAccepted(): Promise<HttpReply> {
    for (let first: HttpReply | undefined; ;) {
      const reply = await this.send();
      if (!mayShowQuirk(reply.status)) return reply;
      const said = await readText(reply);
      const { facts } = rejectionIn(reply.status, said);
      first ??= withText(reply, said);
      if (!this.learnFrom(facts)) return isOfUse(facts) ? withText(reply, said) : first;
    }
  }

  /**
   * LM Studio answers 200 and puts its rejection in the stream. The client has that status by then,
   * so the stream of the mended request goes on in the same reply.
   */
  private async *streamOf(opened: HttpReply): AsyncGenerator<Uint8Array> {
    let wasOpen = false;
    for (let reply = opened, first: Uint8Array | undefined; ;) {
      const { failure, body, isOpen }: OpenedStream = yield* openStream(reply, wasOpen);
      if (!failure) {
        this.accept();
        return yield* body;
      }
      const { facts } = rejectionIn(reply.status, JSON.stringify(failure));
      const isMended = this.learnFrom(facts);
      if (!isMended && (!first || isOfUse(facts))) return yield* body;
      const said = await buffer(body);
      first ??= said;
      const next = isMended && (await this.sendUntilAccepted().catch(() => undefined));
      if (!next || !isStream(next)) return yield first;
      reply = next;
      wasOpen = isOpen;
    }
  }

  private send(): Promise<HttpReply> {
    const { body: bytes, send } = this.forwarded;
    const { text = '', original, request } = this.parsed ?? {};
    const isMended = request && isObject(original) && request.body !== original;
    return send(isMended ? Buffer.from(mendedText(text, original, request.body)) : bytes);
  }

  private parse(): MendedRequest | undefined {
    if (this.parsed) return this.parsed.request;
    const { wire, forwarded } = this;
    const text = decodeBody(forwarded.body);
    const original = parseJson(text);
    this.parsed = { text, original };
    if (isObject(original) && wire.understands(original))
      this.parsed.request = this.memory.begin(original, wire.name, forwarded.url.host);
    return this.parsed.request;
  }

  private learnFrom({ longComplaint }: ErrorFacts): boolean {
    return this.parse()?.learnFrom(longComplaint) ?? false;
  }

  private accept(): void {
    for (const notice of this.parsed?.request?.accept() ?? []) this.onNotice(notice);
  }
}

/** Whether the client can act on an error. Any other may have been caused by the mending. */
function isOfUse({ kind, longComplaint = '' }: ErrorFacts): boolean {
  return kind !== undefined || TOO_LONG.test(longComplaint);
}
