import type { SchemaOrigin } from '../model/call';
import type { CallResult } from '../model/result';
import type { FileInfo } from '../util/files';
import { getOwn, isObject, type JsonObject } from '../util/json';
import type { TaskWording } from './background-tasks';
import type { Instructions } from './instructions';
import type { Launcher } from './launcher';
import type { LogDatabase, LogFormat } from './log-format';
import type { BareOutput, ToolOutput } from './results';

export interface KnownSchema {
  readonly schema: object;
  readonly origin: SchemaOrigin;
}

/** With an agent's id, only that agent's tools are looked among. */
export type FindSchema = (tool: string, agent?: string) => KnownSchema | undefined;

export interface Workspace {
  readonly folders: readonly string[];
  /** Left out on the command line. A window without a folder has no `storage` of its own. */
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
  /** One line that says whether the log is watched, or why it cannot be. */
  describe(): string;
  /** The folders that hold the workspace's logs, and others in which a change may add to those. */
  list(): Promise<LogListing>;
}

/** What Toolmend knows of one agent. */
export interface Agent {
  /** Stored with each of its calls. */
  readonly id: string;
  /** What became of a call, by this agent's flags and wording. */
  readResult(this: void, output: ToolOutput): CallResult;
  /** Nothing if the result is not in one of this agent's forms. */
  bareOutput?(output: ToolOutput): BareOutput | undefined;
  /** Left out if it runs no commands in the background. */
  readonly tasks?: TaskWording;
  readonly logFormats: readonly LogFormat[];
  /** Set if it keeps its chats in a database, whose entries are in one of its formats. */
  readonly database?: LogDatabase;
  /** The logs of all of the user's projects. */
  readonly allLogs?: () => Promise<FileInfo[]>;
  /** The logs to follow as they are written. */
  logLocations?(workspace: Workspace): LogLocation[];
  /** For a program outside the editor: the logs of a folder that `logLocations` finds only inside it. */
  findEditorLogs?(folder: string): Promise<LogLocation[]>;
  /** The schemas of its tools. What is on disk is read at most once for each call of this. */
  schemas?(): FindSchema;
  /** The name that it shows the model for a tool that is registered under another. */
  modelFacingName?(registeredName: string): string;
  /** Left out if it cannot be pointed at a gateway. */
  readonly launcher?: Launcher;
  readonly instructions?: Instructions;
  /** The header, in lower case, in which its requests to a model name their chat. */
  readonly chatHeader?: string;
}

/** Looks a tool up in a snapshot of an agent's built-in tools. */
export function fromSnapshot(snapshot: JsonObject, tool: string): KnownSchema | undefined {
  const schema = getOwn(snapshot, tool);
  return isObject(schema) ? { schema, origin: 'snapshot' } : undefined;
}
