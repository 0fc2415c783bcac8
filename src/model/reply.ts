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
    /** True if a comment inside the call was dropped. The comment may have retracted the call. */
    readonly hasComment?: boolean;
  };
  /**
   * Extra fields that the server sent with the call, for a host that forwards it in the same form.
   */
  readonly fields?: JsonObject;
  /** How the client declared the tool, if that differs from the form of this call. */
  readonly declaredAs?: 'namespaced' | 'free-form';
  /** True if Toolmend does not understand the call's tool, so the call is forwarded unchanged. */
  readonly isOpaque?: boolean;
}

export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cachedTokens: number;
}

/**
 * Why a reply did not end normally. `unfinished` means that the stream just stopped, and
 * `abandoned` that it stopped while calls were known to be affected. `unstated` means that the
 * server closed it without a known reason. `dropped` and `damaged` are connection failures.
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
  /** The calls found. Empty if the text only ends in something call-like that cannot be parsed. */
  readonly found: readonly SentCall[];
  /** The end of the text, which has not been emitted yet. */
  readonly text: string;
  /**
   * The reply's calls and the end of its text, to be used if the model meant the doubtful calls.
   */
  readonly ifMeant: { readonly calls: readonly SentCall[]; readonly text: string };
}

export interface ReplyEnd {
  readonly type: 'end';
  readonly calls: readonly SentCall[];
  readonly doubt?: Doubt | undefined;
  /** The original text, if calls were found in it. */
  readonly written?: string | undefined;
  /** True if the reply did not end normally, so anything unfinished in it may be truncated. */
  readonly cutOff: boolean;
  readonly stop?: Stop | undefined;
  /** True if the server lost or rejected a call. `complaint` holds its reason, if it gave one. */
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
 * Asks the model, with `followUp` added to the conversation. The last event is an `end`. If
 * `isPrivate` is set, the reply is not shown, and at most its calls go out with the previous reply.
 */
export type Ask = (followUp: readonly Message[], isPrivate: boolean) => AsyncIterable<ReplyEvent>;

export function eventsOf(type: 'text' | 'reasoning', text: string): ReplyEvent[] {
  return text === '' ? [] : [{ type, text }];
}

/** Parses a call's arguments if they are JSON. Empty arguments count as `{}`. */
export function argumentsValue(args: SentCall['args']): unknown {
  return typeof args === 'string' && args.trim() === '' ? {} : parseIfText(args);
}
