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
  /** True if the log silently writes `{}` for text that did not parse. */
  readonly emptyMayMeanLost?: boolean;
  readonly schema?: object | undefined;
  /** Tells apart the calls of a request that have the same id, tool and arguments. */
  readonly repeat?: number;
}

/** What a log reports about background commands. */
export interface TaskNews {
  readonly ends: readonly TaskEnd[];
  readonly time: string;
}

/**
 * A logged error that stopped a chat. The parser adds its id, agent and any missing model or chat.
 */
export interface LoggedStop {
  readonly stopped: Omit<ChatStop, 'type' | 'id' | 'agent'>;
}

/** The end of a background command, whose call was returned earlier. */
interface LoggedResult {
  readonly of: LoggedCall;
  readonly result: CallResult;
}

export type LogItem = LoggedCall | LoggedResult | Observation;

/** What a reader makes of an entry. */
export type LogEvent = LoggedCall | Observation | TaskNews | LoggedStop;

export interface LogReader {
  /** Returns the events that this entry completes, or undefined if it is not part of the format. */
  read(entry: JsonObject): LogEvent[] | undefined;
  /** Returns the unreported calls in their current state, for a log that is still growing. */
  pending?(): LoggedCall[];
  /** The calls that are still waiting for their result. */
  finish(): LogEvent[];
}

export interface LogFormat {
  /** The id that is stored with each call read in this format. */
  readonly id: string;
  /** The format's name, worded to complete "The file is …". */
  readonly name: string;
  /**
   * Whether an entry, which is a line or the whole document, proves the file to be of this format.
   */
  recognises(entry: JsonObject): boolean;
  /** @param file The log's path, for finding files beside it. It may not name a real file. */
  createReader(file?: string): LogReader;
}

export interface LogDatabase {
  readonly fileName: RegExp;
  /** Yields the entries of one chat, or of all. Throws a `LogError` if the file cannot be read. */
  entries(file: string, chat: string | undefined): Iterable<JsonObject>;
}

/** Returns the path for one chat in a database, where each chat counts as a separate log. */
export function chatInDatabase(file: string, chat: string): string {
  return `${file}#${chat}`;
}

/** A database may have any name, so its chat is recognised by the form of opencode's ids. */
export function splitDatabasePath(path: string): { file: string; chat: string | undefined } {
  const [, file = path, chat] = /^(.+)#(ses_\w+)$/.exec(path) ?? [];
  return { file, chat };
}
