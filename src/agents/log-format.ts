import type { Change } from '../history/changes';
import type { CallRecord } from '../model/call';
import type { JsonObject } from '../util/json';

/** The file cannot be used, for a reason that its user can act on. */
export class LogError extends Error {}

/** A call as another program's log tells it, before Toolmend has checked it. */
export interface LoggedCall extends Pick<
  CallRecord,
  | 'callId'
  | 'chat'
  | 'workspace'
  | 'time'
  | 'request'
  | 'model'
  | 'tool'
  | 'fate'
  | 'result'
  | 'cause'
  | 'wasRun'
  | 'cost'
  | 'agent'
  | 'log'
  | 'rawKind'
> {
  readonly args: string | object;
  readonly rawState?: 'lost' | 'cut' | undefined;
  /** The log writes `{}` for text that did not parse, and does not say when it has. */
  readonly emptyMayMeanLost?: boolean;
  readonly schema?: object | undefined;
  /** How many calls before it in its request have the same id, tool and arguments. */
  readonly repeat?: number;
}

export type LogItem = LoggedCall | Change;

export interface LogReader {
  /** The calls that this entry completes. `undefined` if the entry is no part of the format. */
  read(entry: JsonObject): LogItem[] | undefined;
  /** For a log that is still growing: the waiting calls that may never get a result. */
  pending?(): LogItem[];
  /** The calls that are still waiting for their result. */
  finish(): LogItem[];
}

export interface LogFormat {
  /** Completes "The file is …". */
  readonly name: string;
  /** Whether an entry, which is a line or the whole document, proves the file to be of this format. */
  recognises(entry: JsonObject): boolean;
  createReader(): LogReader;
}
