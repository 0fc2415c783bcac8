import type { Message } from '../model/conversation';
import type { ReplyEnd } from '../model/reply';
import { connectionError, EndpointError } from '../upstream/errors';
import { readText, withText, type HttpReply } from '../upstream/http-reply';
import { statusError } from '../upstream/server-errors';
import type { JsonObject } from '../util/json';
import type { Protocol } from '../wire/protocol';
import type { ClientRequest } from './client-request';
import type { Guard } from './relayed-round';

/** Everything needed to pass on the reply to one request. */
export interface Exchange {
  readonly wire: Protocol;
  readonly request: ClientRequest;
  /** The upstream's URL, without its query. */
  readonly address: string;
  /** Aborted when the client hangs up. */
  readonly signal: AbortSignal;
  /** Whether a reply must be left unchanged, judging by its first payload. */
  onlyObserves(first: JsonObject): boolean;
  guardFor(onlyObserves: boolean): Guard;
  resend(followUp: readonly Message[]): Promise<HttpReply>;
  /** Returns an error's message with the request's keys hidden. */
  describe(error: unknown): string;
  /** Reports a fault in Toolmend itself, after which the reply goes out unchecked. */
  onError(this: void, error: unknown): void;
}

/** A request was answered with an error status. */
export class Rejected extends EndpointError {
  constructor(readonly response: HttpReply) {
    super(`The server answered a retry with HTTP ${response.status}.`);
  }
}

/** Turns an error status and its body into an error. Do not display it, as it may contain a key. */
export function rejectionIn(status: number, body: string): EndpointError {
  return statusError({ url: '', secrets: [], hasKey: false }, status, body);
}

/**
 * Reads an error reply. It counts as a lost call if the server could not parse its model's call.
 */
export async function readRejection(
  response: HttpReply,
): Promise<{ rejection: HttpReply; isLostCall: boolean; complaint: string | undefined }> {
  const body = await readText(response).catch(() => '');
  const { kind, complaint } = rejectionIn(response.status, body).facts;
  return { rejection: withText(response, body), isLostCall: kind === 'rejected-call', complaint };
}

export function lostCallEnd(exchange: Exchange, complaint: string | undefined): ReplyEnd {
  const hidden = complaint && exchange.describe(complaint);
  return { type: 'end', calls: [], cutOff: false, isCallLost: true, complaint: hidden };
}

/**
 * Returns the server's reply to an attempt, or an end event if the server lost the model's call.
 * Throws for any other rejection.
 */
export async function replyTo(
  exchange: Exchange,
  first: HttpReply,
  followUp: readonly Message[],
): Promise<HttpReply | ReplyEnd> {
  const response =
    followUp.length === 0
      ? first
      : await exchange.resend(followUp).catch((error: unknown) => {
          throw connectionError(exchange.address, error);
        });
  if (response.status < 300) return response;
  const { rejection, isLostCall, complaint } = await readRejection(response);
  if (!isLostCall) throw new Rejected(rejection);
  return lostCallEnd(exchange, complaint);
}
