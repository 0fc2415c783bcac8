import { asObject, asText } from '../util/fields';
import { isList, isObject, parseJson, type JsonObject } from '../util/json';
import { shorten } from '../util/text';
import type { Frame } from '../wire/payloads';
import { EndpointError, type ErrorFacts, type Remedy } from './errors';
import type { HeaderFields } from './http-reply';
import { hide } from './secrets';

/** The server that answered, and the secrets to hide in its answer. */
export interface Server {
  readonly url: string;
  readonly secrets: readonly string[];
  readonly hasKey: boolean;
}

const REJECTED_CALL =
  /tool_use_failed|(?:error parsing|failed to parse|invalid) tool.?call(?!.?ids?\b)|failed to parse input at pos|model produced output that does not match|failed to call a function|XML syntax error|invalid diff: .{0,20}tool call|unexpected tokens remaining in message header/i;
/** Matches Ollama's parser errors, which do not say that they are about a tool call. */
const PARSER_ERROR =
  /^(?:tool ['"].*['"] not found|empty (?:function|tool) name|failed to parse XML|mismatched arg_key|expected element type <)/i;
const JSON_ERROR =
  /^(?:failed to parse JSON|invalid character '|unexpected end of JSON input|json: cannot unmarshal)/i;
/** A gateway written in Go has the same JSON errors when the server behind it is down. */
const GATEWAY_ERROR = /response|upstream|^invalid character '<' looking for beginning/i;
/** Matches what LiteLLM puts before the error of the server behind it. */
const LITELLM_PREFIX = /^litellm\.\w+: .{0,80}?Exception - (?:\{"error": ?")?/;
const BAD_KEY =
  /\b(?:invalid|incorrect|wrong|bad|missing|expired|revoked|no)[ _](?:[\w-]+[ _]){0,2}(?:key|token|credentials?)\b|\b(?:key|token)\b.{0,20}(?:invalid|not valid|expired|revoked|required)|authenticat/i;
const NO_TOOLS = /support (?:tool use|tools|tool.?call|function.?call)/i;
export const TOO_LONG =
  /context[ _](?:length|size|window)|prompt is too long|too many tokens|model token limit|maximum number of tokens/i;
const TRANSIENT =
  /overloaded|rate.?limit|api_error|server_error|unavailable|timed? ?out|try again/i;

/** Extracts a server's error message as one line, wherever its format puts it. */
function complaintOf(payload: unknown, { secrets }: Server, maxLength = 400): string {
  const body = asObject(isList(payload) ? payload[0] : payload);
  const error = asObject(body.error ?? asObject(body.response).error);
  const texts = [
    wordsOf(error.message),
    body.error,
    wordsOf(body.message),
    wordsOf(body.detail),
    asObject(body.base_resp).status_msg,
    payload,
  ];
  const words = [texts.map(asText).find(Boolean), asText(asObject(error.metadata).raw)];
  // The parts are shortened separately, so that a long message cannot push out the code.
  const parts = [words.filter(Boolean).join(' / '), asText(error.code) || asText(error.type)];
  return parts
    .filter(Boolean)
    .map((part) =>
      shorten(
        secrets
          .reduce(hide, part)
          .replace(/[\s\p{Cc}]+/gu, ' ')
          .trim(),
        maxLength,
      ),
    )
    .join(' / ');
}

/** Returns an error's text. Of a validator's findings it omits the echoed input, which is long. */
function wordsOf(message: unknown): string {
  if (isList(message)) return message.map(wordsOf).join('; ');
  if (!isObject(message)) return asText(message);
  const { detail, loc, msg } = message;
  if (typeof msg === 'string') return isList(loc) ? `${loc.join('.')}: ${msg}` : msg;
  return (
    asText(detail) ||
    asText(message.message) ||
    (isList(detail) ? detail.map(wordsOf).join('; ') : JSON.stringify(message))
  );
}

/** @param isWhileAnswering The request was accepted, so a parser error must be about the reply. */
function kindOf(
  complaint: string,
  isTransient: boolean,
  isWhileAnswering: boolean,
): ErrorFacts['kind'] {
  const words = complaint.replace(LITELLM_PREFIX, '');
  const isParserError =
    PARSER_ERROR.test(words) || (JSON_ERROR.test(words) && !GATEWAY_ERROR.test(words));
  if (REJECTED_CALL.test(complaint) || (isWhileAnswering && isParserError)) return 'rejected-call';
  return isTransient ? 'transient' : undefined;
}

export function statusError(
  server: Server,
  status: number,
  body: string,
  headers: HeaderFields = {},
): EndpointError {
  const payload = parseJson(body) ?? (body.trimStart().startsWith('<') ? '' : body);
  const complaint = complaintOf(payload, server);
  const shouldRetry = headers['x-should-retry'];
  const isTransient =
    shouldRetry === 'true' || (shouldRetry !== 'false' && isTransientStatus(status));
  const [explanation, remedy] = explain(server, status, complaint);
  return new EndpointError(explanation, {
    remedy,
    kind: kindOf(complaint, isTransient, status === 500),
    status,
    complaint,
    longComplaint: complaintOf(payload, server, 3000),
    retryAfterMs: retryAfterOf(headers),
  });
}

function retryAfterOf(headers: HeaderFields): number | undefined {
  const value = asText(headers['retry-after']);
  const delay = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(delay) ? undefined : Math.max(0, delay);
}

/** Builds the error for a failure that arrives inside a response with status 200. */
export function payloadError(
  server: Server,
  payload: unknown,
  frame: Frame<JsonObject>,
): EndpointError {
  const complaint = complaintOf(payload, server);
  const body = asObject(payload);
  const code = Number(asObject(body.error).code ?? body.code);
  const isTransient = code === 429 || (code >= 500 && code < 600) || TRANSIENT.test(complaint);
  return new EndpointError(`${server.url} failed while it answered.`, {
    remedy: TOO_LONG.test(complaint) ? 'set-context' : undefined,
    kind: kindOf(complaint, isTransient, true),
    complaint,
    longComplaint: complaintOf(payload, server, 3000),
    frame,
  });
}

function explain({ url, hasKey }: Server, status: number, complaint: string): [string, Remedy?] {
  if (status < 400)
    return [
      `${url} redirects without end, or to nowhere (HTTP ${status}). Check the endpoint's URL.`,
    ];
  if (status === 403 && !BAD_KEY.test(complaint)) {
    const cause = hasKey ? 'Your account may lack access to this model' : 'It may need a key';
    return [
      `${url} refused the request (HTTP 403). ${cause}, or a rule on regions, content or spending may have stopped it.`,
    ];
  }
  if (status === 401 || status === 403) {
    return hasKey
      ? [`${url} did not accept the API key (HTTP ${status}).`, 'change-key']
      : [`${url} needs an API key (HTTP ${status}).`, 'enter-key'];
  }
  if ((status === 400 || status === 404) && NO_TOOLS.test(complaint))
    return [
      `${url} does not offer this model with tool calls (HTTP ${status}).`,
      'choose-tool-model',
    ];
  if (status === 404 && /no (?:endpoints|allowed providers)/i.test(complaint)) {
    return [
      `${url} has no provider for this request (HTTP 404). Choose another model, or check your account's provider and privacy settings.`,
    ];
  }
  if (status === 404 && /\bmodel\b/i.test(complaint)) {
    return [
      `${url} does not have this model (HTTP 404). Check the model's id, or load it on the server.`,
    ];
  }
  if (status === 404 || status === 405) {
    return [
      `There is no API at ${url} (HTTP ${status}). Check the endpoint's URL, which usually ends in /v1.`,
    ];
  }
  if (status === 402) return [`${url} wants payment (HTTP 402). Check your account's balance.`];
  if (status === 429)
    return [`${url} is limiting requests (HTTP 429). Wait a while, or check your quota.`];
  if (status >= 500)
    return [`${url} failed (HTTP ${status}). Try again, or look at the server's log.`];
  if (TOO_LONG.test(complaint)) {
    return [
      `The prompt does not fit the model at ${url} (HTTP ${status}). Start a new chat, or give the model more context.`,
      'set-context',
    ];
  }
  if (status === 413)
    return [`The request is too large for ${url} (HTTP 413). Start a new chat, or attach less.`];
  return [`${url} rejected the request (HTTP ${status}).`];
}

/** Whether the same request may succeed later. */
export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}
