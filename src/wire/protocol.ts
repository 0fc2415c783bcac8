import type { Message } from '../model/conversation';
import type { ReplyEnd, ReplyEvent } from '../model/reply';
import type { JsonObject } from '../util/json';
import type { ChatRequest, ServerOptions } from './chat-request';
import type { StreamRelay, WholeReply } from './relay';

/** Turns the payloads of one reply into the guard's events. */
export interface ReplyReader {
  /**
   * Returns a payload's events, or undefined if it is not part of the API. `text` is the payload's
   * original text, if its event held nothing else.
   */
  read(payload: JsonObject, text?: string): ReplyEvent[] | undefined;
  /** Whether the server has said why the reply ended. */
  readonly isFinished: boolean;
  /** Whether the server has said that nothing more follows. */
  isClosed: boolean;
  finish(): [...ReplyEvent[], ReplyEnd];
}

export type ProtocolName = 'chat' | 'messages' | 'responses';

/** What Toolmend needs of one API, to read its replies and to pass them on. */
export interface Protocol {
  readonly name: ProtocolName;
  /** The end of the API's URL path. */
  readonly route: string;
  /** The request's field that holds the conversation. */
  readonly historyField: string;
  /** Returns false for a request whose reply must be left alone. */
  understands(request: JsonObject): boolean;
  /**
   * Whether the server stores this reply, and so would continue from calls the client never got.
   */
  isStored?(first: JsonObject, request: JsonObject): boolean;
  followUp(messages: readonly Message[]): readonly object[];
  /** Creates a reader. With `keepsFields`, each call keeps all the fields that came with it. */
  createReader(options?: { readonly keepsFields: boolean }): ReplyReader;
  createRelay(write: (text: string) => void): StreamRelay;
  writeWhole(reply: WholeReply): string;
}

/** A protocol in which Toolmend can also write whole requests to an endpoint. */
export interface EndpointProtocol extends Protocol {
  /** The query parameter that asks for the models after a given one. */
  readonly nextPage: string;
  headers(apiKey: string | undefined, hostname: string): Record<string, string>;
  body(request: ChatRequest, server: ServerOptions): JsonObject;
}
