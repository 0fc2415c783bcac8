import type { Message } from '../model/conversation';
import type { Wire } from '../wire/relay';
import { connectionError, tooLong } from '../upstream/errors';
import { MAX_RESPONSE_LENGTH } from '../upstream/http';
import type { JsonObject } from '../util/json';
import type { ClientRequest } from './client-request';
import { readText, withText, type HttpReply } from './http-reply';
import { UpstreamFault, type Guard } from './relayed-round';

/** What passing on one request's reply needs. */
export interface Exchange {
  readonly wire: Wire;
  readonly request: ClientRequest;
  /** The upstream's, without its query. */
  readonly address: string;
  /** Aborted when the client hangs up. */
  readonly signal: AbortSignal;
  /** Whether nothing of a reply may be changed, given its first payload. */
  onlyObserves(first: JsonObject): boolean;
  guardFor(onlyObserves: boolean): Guard;
  resend(followUp: readonly Message[]): Promise<HttpReply>;
  /** An error's message, without the request's keys. */
  describe(error: unknown): string;
  /** Toolmend's own fault, after which the reply goes out unchecked. */
  onError(this: void, error: unknown): void;
}

/** The connection failed in the middle of a reply. */
export class Dropped extends UpstreamFault {}

/** A retry was answered with an error status. */
export class Rejected extends UpstreamFault {
  constructor(readonly response: HttpReply) {
    super(`The server answered a retry with HTTP ${response.status}.`);
  }
}

export async function resend(exchange: Exchange, followUp: readonly Message[]): Promise<HttpReply> {
  const response = await exchange.resend(followUp).catch((error: unknown) => {
    throw new UpstreamFault(connectionError(exchange.address, error).message);
  });
  if (response.status >= 300)
    throw new Rejected(withText(response, await readText(response).catch(() => '')));
  return response;
}

export async function* textChunks(
  { body }: HttpReply,
  { address }: Exchange,
): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let size = 0;
  try {
    for await (const chunk of body) {
      size += chunk.length;
      if (size > MAX_RESPONSE_LENGTH) break;
      yield decoder.decode(chunk, { stream: true });
    }
  } catch (error) {
    throw new Dropped(connectionError(address, error).message);
  }
  if (size > MAX_RESPONSE_LENGTH) throw new UpstreamFault(tooLong(address).message);
}
