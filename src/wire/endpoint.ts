import { validateHeaderName, validateHeaderValue } from 'node:http';
import { asCount, asFlag, asObject, asText } from '../engine/fields';
import { isList } from '../engine/json';
import type { JsonObject } from '../engine/types';
import { EndpointError } from './errors';

export interface ModelInfo {
  readonly id: string;
  readonly name?: string | undefined;
  /** Input and output together. */
  readonly contextWindow?: number | undefined;
  readonly maxOutputTokens?: number | undefined;
  readonly toolCalling?: boolean | undefined;
  readonly vision?: boolean | undefined;
  /** More fields for this model's requests. */
  readonly body?: JsonObject | undefined;
}

/** Something that a model's server turned out to need, learnt from its answer to a request. */
export type Quirk = 'no-usage-option' | 'needs-reasoning' | 'no-reasoning' | 'no-forced-call';

export interface Endpoint {
  readonly api: 'openai' | 'anthropic';
  /** What routes such as `/models` are added to. Two, likelier first, if it may or may not take `/v1`. */
  readonly bases: string[];
  readonly query: string;
  readonly apiKey: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: JsonObject;
  readonly promptCache: boolean | undefined;
  readonly models: readonly ModelInfo[] | undefined;
  /** By model, since a gateway has a different server behind each. */
  readonly quirks: Map<string, ReadonlySet<Quirk>>;
}

const ROUTE = /\/(?:chat\/completions|messages|models)$/;

/** Reads a provider group of the editor's model manager. */
export function readEndpoint(group: JsonObject): Endpoint {
  const url = readUrl(asText(group.url).trim());
  const path = url.pathname.replace(/\/+$/, '');
  const base = url.origin + path.replace(ROUTE, '');
  const api = group.api ?? (path.endsWith('/messages') ? 'anthropic' : 'openai');
  if (api !== 'openai' && api !== 'anthropic')
    throw new EndpointError(`The endpoint's "api" must be "openai" or "anthropic".`);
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
    quirks: new Map(),
  };
}

/** For messages. Without the query, which may hold a key. */
export function addressOf({ bases: [base = ''] }: Endpoint): string {
  return base;
}

/** Whatever a server might echo that must not be shown. */
export function secretsOf({ apiKey, headers, query }: Endpoint): string[] {
  const others = [
    ...Object.values(headers).flatMap((it) => it.split(' ')),
    ...new URLSearchParams(query).values(),
  ];
  const secrets = [...(apiKey ? [apiKey] : []), ...others.filter(({ length }) => length >= 8)];
  return secrets.flatMap((it) => [it, encodeURIComponent(it), it.replaceAll('/', '\\/')]);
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
      `The endpoint's URL must not hold a password. Use the API key, or "headers".`,
    );
  }
  return url;
}

function readKey(key: string): string | undefined {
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
  const id = asText(model.id);
  if (id === '')
    throw new EndpointError('Each of "models" must be an id, or an object with an "id".');
  return {
    id,
    name: asText(model.name) || undefined,
    contextWindow: asCount(model.contextWindow),
    maxOutputTokens: asCount(model.maxOutputTokens),
    toolCalling: asFlag(model.toolCalling),
    vision: asFlag(model.vision),
    body: asObject(model.body),
  };
}

/** `base`, with whatever `override` sets. */
export function overlay(base: ModelInfo, override: Partial<ModelInfo> | undefined): ModelInfo {
  const set = Object.entries(override ?? {}).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(set) };
}
