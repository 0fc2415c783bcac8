import { asObject, asText } from '../engine/fields';
import { isList, parseJson } from '../engine/json';
import { messageOf, shorten } from '../engine/words';

/** Says what is wrong with an endpoint and what to do about it. Never holds the key. */
export class EndpointError extends Error {}

/** What a server says went wrong, wherever its dialect puts that. */
export function complaintOf(payload: unknown): string {
  const body = asObject(isList(payload) ? payload[0] : payload);
  const error = asObject(body.error);
  return (
    asText(error.message) ||
    asText(body.error) ||
    asText(body.message) ||
    asText(body.detail) ||
    asText(error.type)
  );
}

/** A server's words as inert text: they may echo the key, or carry the model's Markdown. */
export function quoteServer(text: string, secrets: readonly (string | undefined)[]): string {
  let safe = text;
  for (const secret of secrets) if (secret) safe = safe.replaceAll(secret, '[hidden]');
  safe = shorten(
    safe
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .replaceAll('`', "'")
      .trim(),
    400,
  );
  return safe === '' ? '' : ` It said: \`${safe}\``;
}

export function statusError(
  url: string,
  status: number,
  body: string,
  apiKey: string | undefined,
): EndpointError {
  const complaint = complaintOf(parseJson(body)) || (body.trimStart().startsWith('<') ? '' : body);
  return new EndpointError(
    explainStatus(url, status, complaint, apiKey) + quoteServer(complaint, [apiKey]),
  );
}

function explainStatus(
  url: string,
  status: number,
  complaint: string,
  apiKey: string | undefined,
): string {
  if (status === 401 || status === 403) {
    return apiKey
      ? `${url} did not accept the API key (HTTP ${status}). Enter a valid one under Manage Language Models.`
      : `${url} needs an API key (HTTP ${status}). Enter it under Manage Language Models; a key typed into chatLanguageModels.json is not read.`;
  }
  if (status === 404 && /\bmodel\b/i.test(complaint)) {
    return `${url} does not have this model (HTTP 404). Check the model's id, or load it on the server.`;
  }
  if (status === 404 || status === 405) {
    return `There is no API at ${url} (HTTP ${status}). Check the endpoint's URL, which usually ends in /v1.`;
  }
  if (status === 429)
    return `${url} is limiting requests (HTTP 429). Wait a while, or check your quota.`;
  if (status >= 500)
    return `${url} failed (HTTP ${status}). Try again, or look at the server's log.`;
  return `${url} rejected the request (HTTP ${status}).`;
}

export function connectionError(url: string, error: unknown): EndpointError {
  const code = asText(asObject(error).code);
  let advice = "Check the endpoint's URL and your network.";
  if (code === 'ECONNREFUSED')
    advice = 'Nothing is listening there. Start the server, or check the port.';
  else if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    advice = "No host has that name. Check the endpoint's URL.";
  else if (code === 'EPROTO') advice = 'It does not speak HTTPS. Try http:// in the URL.';
  else if (/CERT|SELF_SIGNED|SIGNATURE/.test(code)) advice = 'Its certificate is not trusted.';
  return new EndpointError(`Could not reach ${url} (${code || messageOf(error)}). ${advice}`);
}

export function notAnApi(url: string): EndpointError {
  return new EndpointError(
    `${url} answered, but not as a model API does. Check the endpoint's URL, which usually ends in /v1.`,
  );
}
