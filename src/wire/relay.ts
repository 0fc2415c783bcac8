import type { EarlierAttempt } from '../guard/round';
import type { JsonObject } from '../util/json';
import type { Frame } from './payloads';
import type { DeclaredTool } from './responses/declared-tools';

/** A call on its way to the client. */
export interface OutgoingCall {
  readonly id: string;
  readonly name: string;
  /** The arguments as JSON text. */
  readonly json: string;
  /** The other fields that the server sent with the call. */
  readonly fields: JsonObject;
  readonly isChanged: boolean;
  /** The tool as the client declared it, where that is known. */
  readonly declared?: DeclaredTool | undefined;
}

export interface WireError {
  readonly type: string;
  readonly code: string;
  readonly message: string;
}

/** Writes the client's stream from the server's. Only the calls and the end are held back. */
export interface StreamRelay {
  /** Starts a private retry, which continues the same message. */
  retry(): void;
  /** Ends the stream as an earlier attempt did, after the retries gave nothing usable. */
  revert(to: EarlierAttempt): void;
  /** @param text The text that the guard has let through, which replaces the event's own. */
  pass(frame: Frame<JsonObject>, text: string): void;
  say(text: string): void;
  finish(calls: readonly OutgoingCall[]): void;
  /**
   * Ends the stream with an error, using the server's own event if there is one. No call goes out.
   */
  fail(error: WireError, frame?: Frame<JsonObject>): void;
  keepAlive(): void;
}

export interface WholeReply {
  readonly first: JsonObject;
  /** The latest reply, which is the same as `first` if there was no retry. */
  readonly last: JsonObject;
  /** The new text, or undefined if it is unchanged. */
  readonly text: string | undefined;
  readonly calls: readonly OutgoingCall[];
}

export function eventText(payload: JsonObject, event?: string): string {
  return frameText({ payload, event });
}

export function frameText({ payload, event, data = JSON.stringify(payload) }: Frame): string {
  const lines = data.includes('\n') ? data.replaceAll('\n', '\ndata: ') : data;
  return `${event ? `event: ${event}\n` : ''}data: ${lines}\n\n`;
}

/**
 * Replaces the text in a list of parts. The first text part gets all of it, and the rest are
 * removed.
 */
export function withText(parts: readonly JsonObject[], type: string, text: string): JsonObject[] {
  const first = parts.findIndex((part) => part.type === type);
  if (first < 0) return text === '' ? [...parts] : [...parts, { type, text }];
  return parts.flatMap((part, index) =>
    part.type !== type ? [part] : index === first && text !== '' ? [{ ...part, text }] : [],
  );
}
