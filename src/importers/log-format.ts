import type { JsonObject } from '../engine/types';
import type { Call, CallRecord } from '../history/record';

/** The file cannot be used, for a reason that its user can act on. */
export class LogError extends Error {}

/** A call as another program's log tells it, before Toolmend has checked it. */
export interface LoggedCall extends Pick<
  CallRecord,
  'callId' | 'chat' | 'workspace' | 'time' | 'request' | 'model' | 'tool' | 'fate' | 'result'
> {
  readonly args: string | object;
  readonly rawState?: 'lost' | 'cut' | undefined;
  /** The log writes `{}` for text that did not parse, and does not say when it has. */
  readonly mayBeEmptied?: boolean;
  readonly schema?: object | undefined;
}

export type Found = LoggedCall | Call;

export interface LogReader {
  /** The calls that this entry completes. `undefined` if the entry is no part of the format. */
  read(entry: JsonObject): Found[] | undefined;
  /** For a log that is still growing: the waiting calls that may never get a result. */
  pending?(): Found[];
  /** The calls that are still waiting for their result. */
  finish(): Found[];
}

export interface LogFormat {
  /** Completes "The file is …". */
  readonly name: string;
  /** Whether an entry, which is a line or the whole document, proves the file to be of this format. */
  recognises(entry: JsonObject): boolean;
  createReader(): LogReader;
}
