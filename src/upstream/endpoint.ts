import { validateHeaderName, validateHeaderValue } from 'node:http';
import { asFlag, asObject, asText } from '../util/fields';
import { isList, type JsonObject } from '../util/json';
import { listOf, messageOf } from '../util/text';
import { readModelInfo, type ModelInfo } from '../wire/model';
import { APIS, isApi, type Api } from '../wire/protocols';
import { StaleThinking } from '../wire/stale-thinking';
import { EndpointError } from './errors';
import { isLongEnough, keysInPath, spellingsOf, withoutPathKeys } from './secrets';
import type { ServerKind } from './servers';

export interface Endpoint {
  readonly api: Api;
  /**
   * The base URLs for routes such as `/models`. If `/v1` is uncertain, there are two, likelier
   * first.
   */
  readonly bases: string[];
  readonly query: string;
  readonly apiKey: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: JsonObject;
  readonly promptCache: boolean | undefined;
  readonly models: readonly ModelInfo[] | undefined;
  readonly staleThinking: StaleThinking;
  /**
   * The models whose context size the last listing could not report, since they were not loaded.
   */
  readonly unloaded: Set<string>;
  /** The kind of server, as detected from the last list of models. */
  server?: ServerKind | undefined;
}

const ROUTE = /\/(?:chat\/completions|messages|responses|models)$/;
/** Reads an endpoint's fields, which docs/settings.md lists. */
export function readEndpoint(group: JsonObject): Endpoint {
  const url = readUrl(asText(group.url).trim());
  const path = url.pathname.replace(/\/+$/, '');
  const base = url.origin + path.replace(ROUTE, '');
  const api = group.api ?? (path.endsWith('/messages') ? 'anthropic' : 'openai');
  if (!isApi(api)) {
    const names = Object.keys(APIS).map((name) => `"${name}"`);
    throw new EndpointError(`The endpoint's "api" must be ${listOf(names, 'or')}.`);
  }
  const hasVersion = /\/v\d+\w*(?:\/|$)/.test(path);
  return {
    api,
    bases: hasVersion ? [base] : ROUTE.test(path) ? [base, `${base}/v1`] : [`${base}/v1`, base],
    query: url.search,
    apiKey: readKey(asText(group.apiKey).trim()),
    headers: readHeaders(asObject(group.headers)),
    body: asObject(group.body),
    promptCache: asFlag(group.promptCache),
    models:
      isList(group.models) && group.models.length > 0 ? group.models.map(readModel) : undefined,
    staleThinking: new StaleThinking(),
    unloaded: new Set(),
  };
}

/** What is wrong with an endpoint's fields, if anything. */
export function complaintAbout(group: JsonObject): string | undefined {
  try {
    readEndpoint(group);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export function baseOf({ bases: [base = ''] }: Endpoint): string {
  return base;
}

/** Returns the endpoint's address for messages, without the parts that may hold a key. */
export function addressOf(endpoint: Endpoint): string {
  return withoutPathKeys(baseOf(endpoint));
}

export function hostOf(endpoint: Endpoint): string {
  return new URL(addressOf(endpoint)).host;
}

/** A URL as it was typed, without the parts that may hold a key. */
export function shownUrl(url: string): string {
  return withoutPathKeys(url.replace(/\?.*|(?<=\/\/)[^?]*@/g, ''));
}

/** Returns the secrets that a server might echo and that must not be shown. */
export function secretsOf(endpoint: Endpoint): string[] {
  const { apiKey, headers, query } = endpoint;
  const others = [
    ...keysInPath(new URL(baseOf(endpoint)).pathname).filter((it) => /[a-z\d]{12}/i.test(it)),
    ...Object.values(headers).flatMap((it) => it.split(' ')),
    ...new URLSearchParams(query).values(),
  ];
  return spellingsOf([...(apiKey ? [apiKey] : []), ...others.filter(isLongEnough)]);
}

/** Returns the secrets without stand-in keys such as `ollama`, which ordinary text may contain. */
export function realSecretsOf(endpoint: Endpoint): string[] {
  return secretsOf(endpoint).filter(isLongEnough);
}

function readUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new EndpointError(
      `The endpoint's URL must start with http:// or https://, as in http://localhost:11434/v1.`,
    );
  }
  if (url.username || url.password) {
    throw new EndpointError(
      'The URL must not hold a password. Send it as the API key, or in a header.',
    );
  }
  return url;
}

export function readKey(key: string): string | undefined {
  if (/[^\x21-\x7e]/.test(key)) {
    throw new EndpointError(
      'The API key holds a space or a character that no key has. Enter it again.',
    );
  }
  return key || undefined;
}

function readHeaders(headers: JsonObject): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value]): [string, string] => {
    try {
      if (typeof value !== 'string') throw new TypeError();
      validateHeaderName(name);
      validateHeaderValue(name, value);
      return [name.toLowerCase(), value];
    } catch {
      throw new EndpointError(
        `"${name}" in "headers" must be a header's name with one line of text.`,
      );
    }
  });
  return Object.fromEntries(entries);
}

function readModel(entry: unknown): ModelInfo {
  const model = typeof entry === 'string' ? { id: entry } : asObject(entry);
  const info = readModelInfo(model);
  if (info.id === '')
    throw new EndpointError('Each of "models" must be an id, or an object with an "id".');
  return { ...info, body: asObject(model.body) };
}
