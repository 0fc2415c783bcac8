import { asObject, asText } from '../engine/fields';
import { isList, parseJson } from '../engine/json';
import { messageOf, quoteComplaint, shorten } from '../engine/words';

interface Facts {
  /** `transient` is worth sending again as it is, `rejected-call` worth asking the model again. */
  readonly kind?: 'unreachable' | 'transient' | 'rejected-call' | undefined;
  readonly status?: number | undefined;
  /** The server's own words, with secrets removed. */
  readonly complaint?: string | undefined;
  readonly retryAfterMs?: number | undefined;
}

/** Says what is wrong with an endpoint and what to do about it. Never holds the key. */
export class EndpointError extends Error {
  constructor(
    message: string,
    readonly facts: Facts = {},
  ) {
    super(message);
  }
}

/** Who answered, and what must not be repeated of their answer. */
export interface Server {
  readonly url: string;
  readonly secrets: readonly string[];
  readonly hasKey: boolean;
}

const REJECTED_CALL =
  /tool_use_failed|(?:error parsing|failed to parse|invalid) tool.?call(?!.?ids?\b)|failed to parse input at pos|model produced output that does not match|failed to call a function|XML syntax error/i;
const TRANSIENT =
  /overloaded|rate.?limit|api_error|server_error|unavailable|timed? ?out|try again/i;
const DROPPED = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];

/** What a server says went wrong, wherever its dialect puts that, on one line. */
function complaintOf(payload: unknown, { secrets }: Server): string {
  const body = asObject(isList(payload) ? payload[0] : payload);
  const error = asObject(body.error);
  const detail = isList(body.detail) ? JSON.stringify(body.detail) : body.detail;
  const texts = [
    error.message,
    body.error,
    body.message,
    detail,
    asObject(body.base_resp).status_msg,
    payload,
  ];
  const words = [texts.map(asText).find(Boolean), asText(asObject(error.metadata).raw)];
  // Shortened apart, so that a long message cannot push out the code.
  const parts = [words.filter(Boolean).join(' / '), asText(error.code) || asText(error.type)];
  return parts
    .filter(Boolean)
    .map((part) =>
      shorten(
        secrets
          .reduce(hide, part)
          .replace(/[\s\p{Cc}]+/gu, ' ')
          .trim(),
        400,
      ),
    )
    .join(' / ');
}

/** A stand-in key such as `x` is hidden only as a word of its own, or nothing could be read. */
function hide(text: string, secret: string): string {
  if (secret.length >= 8 || /\W/.test(secret)) return text.replaceAll(secret, '[hidden]');
  return text.replace(/\w+/g, (word) => (word === secret ? '[hidden]' : word));
}

function kindOf(complaint: string, isTransient: boolean): Facts['kind'] {
  if (REJECTED_CALL.test(complaint)) return 'rejected-call';
  return isTransient ? 'transient' : undefined;
}

export function statusError(
  server: Server,
  status: number,
  body: string,
  retryAfterMs: number | undefined,
): EndpointError {
  const complaint = complaintOf(
    parseJson(body) ?? (body.trimStart().startsWith('<') ? '' : body),
    server,
  );
  const isTransient = status === 408 || status === 429 || (status >= 500 && status !== 501);
  return new EndpointError(explain(server, status, complaint) + quoteComplaint(complaint), {
    kind: kindOf(complaint, isTransient),
    status,
    complaint,
    retryAfterMs,
  });
}

/** For an error that arrives inside a response with status 200. */
export function payloadError(server: Server, payload: unknown): EndpointError {
  const complaint = complaintOf(payload, server);
  const body = asObject(payload);
  const code = Number(asObject(body.error).code ?? body.code);
  const isTransient = code === 429 || (code >= 500 && code < 600) || TRANSIENT.test(complaint);
  return new EndpointError(`${server.url} failed while it answered.${quoteComplaint(complaint)}`, {
    kind: kindOf(complaint, isTransient),
    complaint,
  });
}

function explain({ url, hasKey }: Server, status: number, complaint: string): string {
  if (status === 401 || status === 403) {
    return hasKey
      ? `${url} did not accept the API key (HTTP ${status}). Enter a valid one under Manage Language Models.`
      : `${url} needs an API key (HTTP ${status}). Enter it under Manage Language Models; a key typed into chatLanguageModels.json is not read.`;
  }
  if (status === 404 && /\bmodel\b/i.test(complaint)) {
    return `${url} does not have this model (HTTP 404). Check the model's id, or load it on the server.`;
  }
  if (status === 404 || status === 405) {
    return `There is no API at ${url} (HTTP ${status}). Check the endpoint's URL, which usually ends in /v1.`;
  }
  if (status === 402) return `${url} wants payment (HTTP 402). Check your account's balance.`;
  if (status === 429)
    return `${url} is limiting requests (HTTP 429). Wait a while, or check your quota.`;
  if (status >= 500)
    return `${url} failed (HTTP ${status}). Try again, or look at the server's log.`;
  if (/context (?:length|size|window)|prompt is too long|too many tokens/i.test(complaint)) {
    return `The prompt does not fit the model at ${url} (HTTP ${status}). Start a new chat, give the model more context, or set its "contextWindow".`;
  }
  return `${url} rejected the request (HTTP ${status}).`;
}

export function connectionError(url: string, error: unknown): EndpointError {
  const code = asText(asObject(error).code);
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
    `${url} sent a piece of a tool call that cannot be read. Try again, or look at the server's log.`,
    { kind: 'transient' },
  );
}

export function notAnApi(url: string): EndpointError {
  return new EndpointError(
    `${url} answered, but not as this kind of model API does. Check the endpoint's URL, which usually ends in /v1, and its "api".`,
  );
}
