import type { Message } from '../model/conversation';
import { connectionError, EndpointError } from '../upstream/errors';
import { readText, withText, type HttpReply } from '../upstream/http-reply';
import type { JsonObject } from '../util/json';
import type { Protocol } from '../wire/protocol';
import type { ClientRequest } from './client-request';
import type { Guard } from './relayed-round';

/** What passing on one request's reply needs. */
export interface Exchange {
  readonly wire: Protocol;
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

/** A retry was answered with an error status. */
export class Rejected extends EndpointError {
  constructor(readonly response: HttpReply) {
    super(`The server answered a retry with HTTP ${response.status}.`);
  }
}

export async function resend(exchange: Exchange, followUp: readonly Message[]): Promise<HttpReply> {
  const response = await exchange.resend(followUp).catch((error: unknown) => {
    throw connectionError(exchange.address, error);
  });
  if (response.status >= 300)
    throw new Rejected(withText(response, await readText(response).catch(() => '')));
  return response;
}
