import { asObject, asText } from '../util/fields';
import type { JsonObject } from '../util/json';
import { messageOf } from '../util/text';
import type { Frame } from '../wire/payloads';

/** The setting change that would fix an error. Only the host knows where the user makes it. */
export type Remedy =
  | 'enter-key'
  | 'change-key'
  | 'raise-timeout'
  | 'set-context'
  | 'name-models'
  | 'choose-tool-model';

export interface ErrorFacts {
  readonly remedy?: Remedy | undefined;
  /**
   * For `transient`, resending the request may help. For `rejected-call`, re-asking the model may.
   */
  readonly kind?: 'unreachable' | 'transient' | 'rejected-call' | undefined;
  /** Set if the connection failed in mid-reply, or part of the reply could not be read. */
  readonly stop?: 'dropped' | 'damaged';
  /** The event in which the server said that it had failed. */
  readonly frame?: Frame<JsonObject>;
  /** True if whatever answered is not the model's API. */
  readonly isWrongAddress?: boolean;
  readonly status?: number | undefined;
  /** The server's own words, with secrets removed. */
  readonly complaint?: string | undefined;
  /**
   * A longer excerpt, since a proxy or a chat template gives the reason last. Do not display it.
   */
  readonly longComplaint?: string;
  readonly retryAfterMs?: number | undefined;
}

/** Says what is wrong with an endpoint. Never holds the key. */
export class EndpointError extends Error {
  /** @param explanation The message without the server's own words. */
  constructor(
    readonly explanation: string,
    readonly facts: ErrorFacts = {},
  ) {
    super(explanation + (facts.complaint ? ` It said: "${facts.complaint}"` : ''));
  }
}

const DROPPED = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];

export function connectionError(url: string, error: unknown): EndpointError {
  // `fetch` wraps the error that has the code.
  const code = asText(asObject(error).code) || asText(asObject(asObject(error).cause).code);
  if (DROPPED.includes(code)) {
    return new EndpointError(
      `${url} dropped the connection (${code}). Try again, or look at the server's log.`,
      { kind: 'transient' },
    );
  }
  let advice = "Check the endpoint's URL and your network.";
  if (code === 'ECONNREFUSED')
    advice = 'Nothing is listening there. Start the server, or check the port.';
  else if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    advice = "No host has that name. Check the endpoint's URL.";
  else if (code === 'EPROTO') advice = 'It does not speak HTTPS. Try http:// in the URL.';
  else if (/CERT|SELF_SIGNED|SIGNATURE/.test(code)) advice = 'Its certificate is not trusted.';
  return new EndpointError(`Could not reach ${url} (${code || messageOf(error)}). ${advice}`, {
    kind: 'unreachable',
  });
}

export function damagedStream(url: string): EndpointError {
  return new EndpointError(
    `${url} sent a damaged reply: part of it cannot be read, so it is incomplete and nothing was run. Try again, or look at the server's log and any proxy in between.`,
    { kind: 'transient', stop: 'damaged' },
  );
}

export function notAnApi(url: string): EndpointError {
  return new EndpointError(
    `${url} answered, but not as this kind of model API does. Check the endpoint's URL, which usually ends in /v1, and its "api".`,
    { isWrongAddress: true },
  );
}
