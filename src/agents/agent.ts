import type { SchemaOrigin } from '../model/call';
import type { CallResult } from '../model/result';
import type { FileInfo } from '../util/files';
import { getOwn, isObject, type JsonObject } from '../util/json';
import type { TaskWording } from './background-tasks';
import type { Instructions } from './instructions';
import type { Launcher } from './launcher';
import type { LogDatabase, LogFormat } from './log-format';
import type { ToolOutput } from './results';

export interface KnownSchema {
  readonly schema: object;
  readonly origin: SchemaOrigin;
}

/** Finds a tool's schema. If an agent's id is given, only that agent's tools are searched. */
export type FindSchema = (tool: string, agent?: string) => KnownSchema | undefined;

export interface Workspace {
  readonly folders: readonly string[];
  /**
   * The editor's storage. Unset on the command line. A window without a folder has no `storage`.
   */
  readonly editor?: {
    readonly storage: string | undefined;
    readonly globalStorage: string;
    readonly isRemote: boolean;
  };
}

export interface LogListing {
  readonly folders: readonly string[];
  readonly watched: readonly string[];
  /** The workspace's logs in folders that it may share with others. */
  readonly files?: readonly FileInfo[];
}

/** Where an agent writes one kind of log for a workspace. */
export interface LogLocation {
  /** Returns one line that says whether the log is watched, or why it cannot be. */
  describe(): string;
  /** Lists the folders with the workspace's logs, and others to watch for new such folders. */
  list(): Promise<LogListing>;
}

/** What Toolmend knows of one agent. */
export interface Agent {
  /** The id that is stored with each of the agent's calls. */
  readonly id: string;
  /** Reads what became of a call from this agent's flags and wording. */
  readResult(this: void, output: ToolOutput): CallResult;
  /** How the agent reports background commands. Unset if it runs none. */
  readonly tasks?: TaskWording;
  readonly logFormats: readonly LogFormat[];
  /**
   * Set if the agent keeps its chats in a database, whose entries are in one of its log formats.
   */
  readonly database?: LogDatabase;
  /** The logs of all of the user's projects. */
  readonly allLogs?: () => Promise<FileInfo[]>;
  /** The logs to follow as they are written. */
  logLocations?(workspace: Workspace): LogLocation[];
  /** Finds, from outside the editor, the logs that `logLocations` can only find from inside it. */
  findEditorLogs?(folder: string): Promise<LogLocation[]>;
  /** Returns a lookup for the agent's tool schemas. Each lookup reads the disk at most once. */
  schemas?(): FindSchema;
  /** Returns the name that the model sees for a tool that is registered under another. */
  modelFacingName?(registeredName: string): string;
  /** Unset if the agent cannot be pointed at a gateway. */
  readonly launcher?: Launcher;
  readonly instructions?: Instructions;
  /** The lower-case name of the header in which the agent's model requests name their chat. */
  readonly chatHeader?: string;
}

/** Looks a tool up in a snapshot of an agent's built-in tools. */
export function fromSnapshot(snapshot: JsonObject, tool: string): KnownSchema | undefined {
  const schema = getOwn(snapshot, tool);
  return isObject(schema) ? { schema, origin: 'snapshot' } : undefined;
}
