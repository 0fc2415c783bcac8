import type { JsonObject } from '../engine/types';
import type { Message, OfferedTool } from '../guard/conversation';
import type { ReplyEnd, ReplyEvent } from '../guard/reply';
import type { Endpoint, ModelInfo } from './endpoint';

export interface ChatRequest {
  readonly model: ModelInfo;
  readonly messages: readonly Message[];
  readonly tools: readonly OfferedTool[];
  readonly toolRequired: boolean;
  /** The caller's own fields for the body, such as `temperature`. */
  readonly options: JsonObject;
}

/** Turns the payloads of one reply into the guard's events. */
export interface ReplyReader {
  /** `undefined` for a payload that is no part of the dialect. */
  read(payload: JsonObject): ReplyEvent[] | undefined;
  /** Whether the server has said why the reply ended. */
  readonly isFinished: boolean;
  /** Whether it has said that nothing more follows. */
  readonly isClosed: boolean;
  finish(): [...ReplyEvent[], ReplyEnd];
}

export interface Dialect {
  readonly route: string;
  body(request: ChatRequest, endpoint: Endpoint): JsonObject;
  createReader(): ReplyReader;
}

/** The body's fields that the user and the caller chose, the more specific winning. */
export function extraFields({ model, options }: ChatRequest, endpoint: Endpoint): JsonObject {
  return { ...endpoint.body, ...model.body, ...options };
}

/** Servers insist on a schema, and on its being of an object. */
export function schemaOf({ inputSchema }: OfferedTool): object {
  if (!inputSchema || Object.keys(inputSchema).length === 0)
    return { type: 'object', properties: {} };
  return 'type' in inputSchema ? inputSchema : { type: 'object', ...inputSchema };
}

export const CACHE_BREAKPOINT = { cache_control: { type: 'ephemeral' } };
