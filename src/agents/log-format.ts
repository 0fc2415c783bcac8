import type { CallRecord, Observation } from '../model/call';
import type { CallResult } from '../model/result';
import type { ChatStop } from '../model/note';
import type { JsonObject } from '../util/json';
import type { TaskEnd } from './background-tasks';

/** The file cannot be used, for a reason that its user can act on. */
export class LogError extends Error {}

/** A call as another program's log tells it, before Toolmend has checked it. */
export type LoggedCall = LoggedFacts &
  CallResult &
  Pick<
    CallRecord,
    | 'callId'
    | 'chat'
    | 'subagent'
    | 'workspace'
    | 'agentVersion'
    | 'time'
    | 'request'
    | 'model'
    | 'tool'
    | 'log'
    | 'logFormat'
    | 'rawKind'
  >;

interface LoggedFacts {
  readonly args: string | object;
  readonly rawState?: 'lost' | 'cut' | undefined;
  /** The log writes `{}` for text that did not parse, and does not say when it has. */
  readonly emptyMayMeanLost?: boolean;
  readonly schema?: object | undefined;
  /** Tells apart the calls of a request that have the same id, tool and arguments. */
  readonly repeat?: number;
}

/** What a log says of the commands that go on in the background. */
export interface TaskNews {
  readonly ends: readonly TaskEnd[];
  readonly time: string;
}

/** Its id, its agent and, if need be, its model and chat are added for every format alike. */
export interface LoggedStop {
  readonly stopped: Omit<ChatStop, 'type' | 'id' | 'agent'>;
}

/** The result of a call that was given earlier. */
export interface LoggedResult {
  readonly of: LoggedCall;
  readonly result: CallResult;
}

export type LogItem = LoggedCall | LoggedResult | Observation;

/** What a reader makes of an entry. */
export type LogEvent = LogItem | TaskNews | LoggedStop;

export interface LogReader {
  /** The calls that this entry completes. `undefined` if the entry is no part of the format. */
  read(entry: JsonObject): LogEvent[] | undefined;
  /** For a log that is still growing: the calls that have not been given yet, as they now stand. */
  pending?(): LogItem[];
  /** The calls that are still waiting for their result. */
  finish(): LogEvent[];
}

export interface LogFormat {
  /** Stored with each of its calls. */
  readonly id: string;
  /** Completes "The file is …". */
  readonly name: string;
  /** Whether an entry, which is a line or the whole document, proves the file to be of this format. */
  recognises(entry: JsonObject): boolean;
  /** @param file Where the log is, for what an agent keeps only beside it. It may be no file's name. */
  createReader(file?: string): LogReader;
}

export interface LogDatabase {
  readonly fileName: RegExp;
  /** Of one chat, or of all. Throws a `LogError` if the file cannot be read. */
  entries(file: string, chat: string | undefined): Iterable<JsonObject>;
}

/** Each chat in a database counts as a log, with a path of its own. */
export function chatInDatabase(file: string, chat: string): string {
  return `${file}#${chat}`;
}

export function splitDatabasePath(path: string): { file: string; chat: string | undefined } {
  const [, file = path, chat] = /^(.+\.(?:db|sqlite3?))#(\w+)$/.exec(path) ?? [];
  return { file, chat };
}
