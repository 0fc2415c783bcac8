import { readText, withText, type HttpReply } from '../upstream/http-reply';
import { TOO_LONG } from '../upstream/server-errors';
import { isObject, parseJson } from '../util/json';
import type { Protocol } from '../wire/protocol';
import { mayShowQuirk, QuirkMemory, type MendedRequest } from '../wire/quirks/memory';
import { QUIRKS } from '../wire/quirks/quirks';
import { rejectionIn } from './exchange';
import type { Forwarded } from './forwarded';
import { mendedText } from './mended-text';
import { decodeBody } from './request-body';

/** Sends a request unchanged, or as a mended copy once its server has rejected something in it. */
export class MendingSender {
  private readonly memory = new QuirkMemory(QUIRKS);

  /** True once a quirk has been learnt. Until then, every request is first sent unchanged. */
  get hasLearnt(): boolean {
    return !this.memory.isEmpty;
  }

  /** Sends a request, mending it if the server requires that. Rejects if the given `send` does. */
  async send(
    wire: Protocol,
    { url, body: bytes, send }: Forwarded,
    onNotice: (message: string) => void,
  ): Promise<HttpReply> {
    let reply = this.hasLearnt ? undefined : await send(bytes);
    if (reply && !mayShowQuirk(reply.status)) return reply;
    const text = decodeBody(bytes);
    const original = parseJson(text);
    if (!isObject(original) || !wire.understands(original)) return reply ?? send(bytes);
    const request = this.memory.begin(original, wire.name, url.host);
    const sendMended = ({ body }: MendedRequest): Promise<HttpReply> =>
      send(body === original ? bytes : Buffer.from(mendedText(text, original, body)));

    let first: HttpReply | undefined;
    for (
      reply ??= await sendMended(request);
      mayShowQuirk(reply.status);
      reply = await sendMended(request)
    ) {
      const said = await readText(reply);
      const { longComplaint: complaint = '', kind } = rejectionIn(reply.status, said).facts;
      first ??= withText(reply, said);
      if (request.learnFrom(reply.status, complaint)) continue;
      // The client can act on these errors. Any other may be caused by the mending.
      return kind || TOO_LONG.test(complaint) ? withText(reply, said) : first;
    }
    if (reply.status < 300) for (const notice of request.accept()) onNotice(notice);
    return reply;
  }
}
