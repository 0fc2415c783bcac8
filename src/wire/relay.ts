import type { EarlierAttempt } from '../guard/round';
import type { JsonObject } from '../util/json';
import type { Frame } from './payloads';
import type { DeclaredTool } from './responses/declared-tools';

/** A call on its way to the client. */
export interface OutgoingCall {
  readonly id: string;
  readonly name: string;
  /** The arguments' text. */
  readonly json: string;
  /** What the server sent with it. */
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

/** Writes the client's stream from those of the server: all at once, but for the calls and the end. */
export interface StreamRelay {
  /** What follows is a private retry, which goes on in the same message. */
  retry(): void;
  /** The retries came to nothing, so the stream is to end as an earlier attempt did. */
  revert(to: EarlierAttempt): void;
  /** @param text What the guard has let through by now, in place of the event's own text. */
  pass(frame: Frame<JsonObject>, text: string): void;
  say(text: string): void;
  finish(calls: readonly OutgoingCall[]): void;
  /** Ends with the server's own event, if there is one. No call goes out. */
  fail(error: WireError, frame?: Frame<JsonObject>): void;
  keepAlive(): void;
}

export interface WholeReply {
  readonly first: JsonObject;
  /** The same as `first` if there was no retry. */
  readonly last: JsonObject;
  /** Left out if it is unchanged. */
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

/** Holds the text's place in its list of parts, and gives all of it to the first. */
export function withText(parts: readonly JsonObject[], type: string, text: string): JsonObject[] {
  const first = parts.findIndex((part) => part.type === type);
  if (first < 0) return text === '' ? [...parts] : [...parts, { type, text }];
  return parts.flatMap((part, index) =>
    part.type !== type ? [part] : index === first && text !== '' ? [{ ...part, text }] : [],
  );
}
