import { asCount, asObject, asText } from '../engine/fields';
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
}

export interface Endpoint {
  /** Without a final slash. Routes such as `/chat/completions` are added to it. */
  readonly url: string;
  readonly apiKey: string | undefined;
  readonly models: readonly ModelInfo[] | undefined;
}

/** Reads a provider group of the editor's model manager. */
export function readEndpoint(group: JsonObject): Endpoint {
  return {
    url: baseUrlOf(asText(group.url)),
    apiKey: readKey(asText(group.apiKey).trim()),
    models:
      isList(group.models) && group.models.length > 0 ? group.models.map(readModel) : undefined,
  };
}

function baseUrlOf(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new EndpointError(
      `The endpoint's "url" must start with http:// or https://, as in http://localhost:11434/v1.`,
    );
  }
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(?:chat\/completions|models)$/, '');
  return url.origin + (path || '/v1');
}

function readKey(key: string): string | undefined {
  if (/[^\x21-\x7e]/.test(key)) {
    throw new EndpointError(
      'The API key holds a space or a character that no key has. Enter it again.',
    );
  }
  return key || undefined;
}

function readModel(entry: unknown): ModelInfo {
  const model = typeof entry === 'string' ? { id: entry } : asObject(entry);
  const id = asText(model.id);
  if (id === '')
    throw new EndpointError('Each of "models" must be an id, or an object with an "id".');
  const flag = (value: unknown): boolean | undefined =>
    typeof value === 'boolean' ? value : undefined;
  return {
    id,
    name: asText(model.name) || undefined,
    contextWindow: asCount(model.contextWindow),
    maxOutputTokens: asCount(model.maxOutputTokens),
    toolCalling: flag(model.toolCalling),
    vision: flag(model.vision),
  };
}
