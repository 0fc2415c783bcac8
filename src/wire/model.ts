import { asCount, asFlag, asObject, asText } from '../util/fields';
import type { JsonObject } from '../util/json';

const DEFAULT_CONTEXT_WINDOW = 128_000;
/** The default output limit, which is enough for a large file. */
const DEFAULT_OUTPUT_TOKENS = 16_384;

export interface ModelInfo {
  readonly id: string;
  readonly name?: string | undefined;
  /** The token limit for input and output together. */
  readonly contextWindow?: number | undefined;
  readonly maxOutputTokens?: number | undefined;
  readonly toolCalling?: boolean | undefined;
  readonly vision?: boolean | undefined;
  /** The model's own `temperature` and `top_p`, where its server would not apply them. */
  readonly sampling?: JsonObject | undefined;
  /** More fields for this model's requests. */
  readonly body?: JsonObject | undefined;
}

/** Reads a model's details from settings or storage, leaving out `body`. */
export function readModelInfo(fields: JsonObject): ModelInfo {
  return {
    id: asText(fields.id),
    name: asText(fields.name) || undefined,
    contextWindow: asCount(fields.contextWindow),
    maxOutputTokens: asCount(fields.maxOutputTokens),
    toolCalling: asFlag(fields.toolCalling),
    vision: asFlag(fields.vision),
    sampling: readSampling(asObject(fields.sampling)),
  };
}

export function readSampling({ temperature, top_p }: JsonObject): JsonObject | undefined {
  const set = Object.entries({ temperature, top_p }).filter(([, value]) => Number.isFinite(value));
  return set.length > 0 ? Object.fromEntries(set) : undefined;
}

/** Returns `base` with every field that `override` defines replaced. */
export function overlay(base: ModelInfo, override: Partial<ModelInfo> | undefined): ModelInfo {
  const set = Object.entries(override ?? {}).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(set) };
}

/**
 * Returns the models that the user named, with missing details filled in from the server's list.
 */
export function withListedFacts(
  named: readonly ModelInfo[],
  listed: readonly ModelInfo[],
): ModelInfo[] {
  return named.map((model) => overlay(listed.find(({ id }) => id === model.id) ?? model, model));
}

/** Divides the context between prompt and reply. Servers reject limits whose sum exceeds it. */
export function tokenLimitsOf(model: ModelInfo): {
  maxInputTokens: number;
  maxOutputTokens: number;
} {
  const window = model.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  // Some servers give the whole window as the output limit, which would leave no room for a prompt.
  const maxOutputTokens = Math.min(
    model.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS,
    Math.floor(window / 4),
  );
  return { maxInputTokens: window - maxOutputTokens, maxOutputTokens };
}
