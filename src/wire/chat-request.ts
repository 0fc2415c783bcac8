import type { Message, OfferedTool } from '../model/conversation';
import type { JsonObject } from '../util/json';
import type { ModelInfo } from './model';
import type { StaleThinking } from './stale-thinking';

export interface ChatRequest {
  readonly model: ModelInfo;
  readonly messages: readonly Message[];
  readonly tools: readonly OfferedTool[];
  readonly toolRequired: boolean;
  /** The caller's own fields for the body, such as `temperature`. */
  readonly options: JsonObject;
}

/** What a server needs in each request, beyond what its API requires. */
export interface ServerOptions {
  readonly body: JsonObject;
  readonly promptCache: boolean | undefined;
  readonly staleThinking: StaleThinking;
}

/** Merges the body fields that the user and the caller chose. The more specific source wins. */
export function extraFields({ model, options }: ChatRequest, server: ServerOptions): JsonObject {
  return { ...model.sampling, ...server.body, ...model.body, ...options };
}

/** Returns a tool's schema with defaults filled in, since servers require one of type object. */
export function schemaOf({ inputSchema }: OfferedTool): object {
  if (!inputSchema || Object.keys(inputSchema).length === 0)
    return { type: 'object', properties: {} };
  return 'type' in inputSchema ? inputSchema : { type: 'object', ...inputSchema };
}

export const CACHE_BREAKPOINT = { cache_control: { type: 'ephemeral' } };
