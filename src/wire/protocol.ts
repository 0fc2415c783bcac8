import type { Message } from '../model/conversation';
import type { ReplyEnd, ReplyEvent } from '../model/reply';
import type { JsonObject } from '../util/json';
import type { ChatRequest, ServerOptions } from './chat-request';
import type { StreamRelay, WholeReply } from './relay';

/** Turns the payloads of one reply into the guard's events. */
export interface ReplyReader {
  /**
   * `undefined` for a payload that is no part of the API.
   *
   * @param text The payload as it came, if it had its event to itself.
   */
  read(payload: JsonObject, text?: string): ReplyEvent[] | undefined;
  /** Whether the server has said why the reply ended. */
  readonly isFinished: boolean;
  /** Whether it has said that nothing more follows. */
  isClosed: boolean;
  finish(): [...ReplyEvent[], ReplyEnd];
}

export type ProtocolName = 'chat' | 'messages' | 'responses';

/** What Toolmend needs of one API, to read its replies and to pass them on. */
export interface Protocol {
  readonly name: ProtocolName;
  /** How its path ends. */
  readonly route: string;
  /** The request's field that holds the conversation. */
  readonly historyField: string;
  /** False for a request whose reply must be left alone. */
  understands(request: JsonObject): boolean;
  /** Whether the server keeps this reply, and would go on from calls that the client never got. */
  isStored?(first: JsonObject, request: JsonObject): boolean;
  followUp(messages: readonly Message[]): readonly object[];
  /** With `keepsFields`, each call keeps all that came with it. */
  createReader(options?: { readonly keepsFields: boolean }): ReplyReader;
  createRelay(write: (text: string) => void): StreamRelay;
  writeWhole(reply: WholeReply): string;
}

/** One in which Toolmend can also write whole requests, for an endpoint. */
export interface EndpointProtocol extends Protocol {
  /** The query parameter that asks for the models after a given one. */
  readonly nextPage: string;
  headers(apiKey: string | undefined, hostname: string): Record<string, string>;
  body(request: ChatRequest, server: ServerOptions): JsonObject;
}
