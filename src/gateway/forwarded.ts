import type { HeaderFields, HttpReply } from '../upstream/http-reply';

/** A client's request, addressed to the upstream. */
export interface Forwarded {
  readonly url: URL;
  readonly headers: HeaderFields;
  readonly body: Uint8Array<ArrayBuffer>;
  /** Aborted when the client hangs up. */
  readonly signal: AbortSignal;
  /** Sends the request with the given body. */
  send(this: void, body: Uint8Array<ArrayBuffer>): Promise<HttpReply>;
}

/** A request as it goes to the upstream. */
export type Target = Pick<Forwarded, 'url' | 'headers'>;
