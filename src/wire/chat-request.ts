import type { Message, OfferedTool } from '../model/conversation';
import type { ReplyEnd, ReplyEvent } from '../model/reply';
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

/** Something that a model's server turned out to need, learnt from its answer to a request. */
export type Quirk =
  | 'no-usage-option'
  | 'needs-reasoning'
  | 'no-reasoning'
  | 'no-forced-call'
  | 'short-call-ids'
  | 'plain-schemas'
  | 'no-effort-with-tools'
  | 'completion-token-limit';

/** What a server wants in each request, beyond its dialect. */
export interface ServerOptions {
  readonly body: JsonObject;
  readonly promptCache: boolean | undefined;
  readonly quirks: ReadonlySet<Quirk>;
  readonly staleThinking: StaleThinking;
}

export type HistoryOptions = Pick<ServerOptions, 'quirks' | 'staleThinking'>;

/** Turns the payloads of one reply into the guard's events. */
export interface ReplyReader {
  /** `undefined` for a payload that is no part of the dialect. */
  read(payload: JsonObject): ReplyEvent[] | undefined;
  /** Whether the server has said why the reply ended. */
  readonly isFinished: boolean;
  /** Whether it has said that nothing more follows. */
  isClosed: boolean;
  finish(): [...ReplyEvent[], ReplyEnd];
}

export interface Dialect {
  readonly route: string;
  /** The query parameter that asks for the models after a given one. */
  readonly nextPage: string;
  headers(apiKey: string | undefined, hostname: string): Record<string, string>;
  body(request: ChatRequest, server: ServerOptions): JsonObject;
  createReader(): ReplyReader;
}

/** The body's fields that the user and the caller chose, the more specific winning. */
export function extraFields({ model, options }: ChatRequest, server: ServerOptions): JsonObject {
  return { ...model.sampling, ...server.body, ...model.body, ...options };
}

/** Servers insist on a schema, and on its being of an object. */
export function schemaOf({ inputSchema }: OfferedTool): object {
  if (!inputSchema || Object.keys(inputSchema).length === 0)
    return { type: 'object', properties: {} };
  return 'type' in inputSchema ? inputSchema : { type: 'object', ...inputSchema };
}

export const CACHE_BREAKPOINT = { cache_control: { type: 'ephemeral' } };
