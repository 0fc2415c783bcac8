import { parseIfText, type JsonObject } from '../util/json';
import type { Message } from './conversation';

/** A call as the model sent it. */
export interface SentCall {
  readonly id: string;
  readonly name: string;
  /** The raw text, or an object where something before Toolmend has parsed it. */
  readonly args: string | object;
  /** Set for a call that was found in the reply's text. */
  readonly leak?: {
    readonly format: string;
    readonly isCut: boolean;
    readonly isUnreadable?: boolean | undefined;
    /** Words inside it were left out, which may have taken it back. */
    readonly hasComment?: boolean;
  };
  /** What the server sent with it, for a host that passes the call on in the same form. */
  readonly fields?: JsonObject;
  /** The client declared its tool in another form than this call has. */
  readonly declaredAs?: 'namespaced' | 'free-form';
  /** Its tool is not among those that Toolmend understands, so it is passed on as it came. */
  readonly isOpaque?: boolean;
}

export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cachedTokens: number;
}

/**
 * Why a reply did not end in order. `unfinished`: the stream just stopped. `abandoned`: it did so
 * where calls are known to be at stake. `unstated`: the server closed it, but gave no known reason.
 * `dropped` and `damaged` are the connection's doing.
 */
export type Stop =
  | 'length'
  | 'context'
  | 'refusal'
  | 'filter'
  | 'error'
  | 'unfinished'
  | 'abandoned'
  | 'unstated'
  | 'dropped'
  | 'damaged';

/** Calls in a reply's text that the model may only have quoted or considered. */
export interface Doubt {
  /** None if the text only ends in what looks like a call, and cannot be read as one. */
  readonly found: readonly SentCall[];
  /** The end of the text, which has not been given out yet. */
  readonly text: string;
  /** All of the reply's calls, and the end of its text, if those were meant. */
  readonly ifMeant: { readonly calls: readonly SentCall[]; readonly text: string };
}

export interface ReplyEnd {
  readonly type: 'end';
  readonly calls: readonly SentCall[];
  readonly doubt?: Doubt | undefined;
  /** The text as it came, if calls were found in it. */
  readonly written?: string | undefined;
  /** The reply did not end in order, so whatever is unfinished in it may have been cut. */
  readonly cutOff: boolean;
  readonly stop?: Stop | undefined;
  /** The model made a call that the server lost or rejected, and perhaps said why. */
  readonly isCallLost?: boolean;
  readonly complaint?: string | undefined;
  readonly state?: JsonObject | undefined;
  readonly usage?: Usage | undefined;
}

export type ReplyEvent =
  | { readonly type: 'text' | 'reasoning'; readonly text: string }
  /** More of a call has arrived. `size` is its length so far. */
  | { readonly type: 'holding'; readonly name: string; readonly size: number }
  | ReplyEnd;

/**
 * Asks the model, with `followUp` added to the conversation. The last event is an `end`.
 *
 * @param isPrivate Nothing of this reply is to be shown. At most its calls go out, with the reply before it.
 */
export type Ask = (followUp: readonly Message[], isPrivate: boolean) => AsyncIterable<ReplyEvent>;

export function eventsOf(type: 'text' | 'reasoning', text: string): ReplyEvent[] {
  return text === '' ? [] : [{ type, text }];
}

/** A call's arguments as a value, if they are JSON. None at all count as `{}`. */
export function argumentsValue(args: SentCall['args']): unknown {
  return typeof args === 'string' && args.trim() === '' ? {} : parseIfText(args);
}
