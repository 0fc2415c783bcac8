import { asObject } from '../util/fields';
import { linesFrom } from '../util/file-lines';
import { isWithin, listFiles, withRealPaths, type FileInfo } from '../util/files';
import { parseJson, type JsonObject } from '../util/json';
import type { LogListing, LogLocation, Workspace } from './agent';
import { foldersIn } from './log-folders';
import { watchState } from './watch-state';

/** The editor lists the logs at every change, so it looks only at the newest. */
const MAX_EXAMINED = 300;
export const MAX_FOLLOWED = 40;
/** A log that has not named its working folder by then never will. */
const MAX_OPENING_LINES = 200;

/** How an agent stores its sessions, one file each. */
export interface SessionLayout {
  readonly agentName: string;
  readonly root: string;
  /** Lists where the sessions for these working folders may be. */
  find(workspace: readonly string[]): Promise<LogListing>;
  /** The pattern for log file names. Unset if the logs are JSON Lines. */
  readonly fileName?: RegExp;
  /** Returns the working folder that a line names, or an empty string. */
  workingFolder?(entry: JsonObject): string;
  /** Returns a session's working folder, for agents whose log lines do not name it. */
  workingFolderOf?(sessionFile: string): Promise<string>;
  subagentFolder?(sessionFile: string): string | undefined;
}

/** Finds the sessions that were started in a workspace, by what each log says itself. */
export class WorkspaceSessions implements LogLocation {
  private readonly examined = new Map<string, { size: number; folder: string }>();

  constructor(
    private readonly layout: SessionLayout,
    private readonly workspace: Workspace,
  ) {}

  describe(): string {
    const { agentName, root } = this.layout;
    const state = this.workspace.folders.length > 0 ? watchState(root) : 'none without a folder';
    return `${agentName} sessions in this workspace: ${state}.`;
  }

  async list(): Promise<LogListing> {
    const { folders: opened, editor } = this.workspace;
    if (opened.length === 0) return { folders: [], watched: [] };
    const workspace = withRealPaths(opened);
    const { folders, watched } = await this.layout.find(workspace);
    const candidates = (await this.filesIn(folders)).toSorted((a, b) => b.modified - a.modified);

    const sessions: FileInfo[] = [];
    for (const file of editor ? candidates.slice(0, MAX_EXAMINED) : candidates) {
      const folder = await this.workingFolderOf(file);
      if (folder && isWithin(folder, workspace)) sessions.push(file);
      if (editor && sessions.length === MAX_FOLLOWED) break;
    }
    const subagentRoots = sessions.flatMap(({ path }) => this.layout.subagentFolder?.(path) ?? []);
    const subagents = (await Promise.all(subagentRoots.map(withSubfolders))).flat();
    return {
      folders: [],
      watched: [this.layout.root, ...watched, ...folders, ...subagents],
      files: [...sessions, ...(await this.filesIn(subagents))],
    };
  }

  private async workingFolderOf({ path, size }: FileInfo): Promise<string> {
    const known = this.examined.get(path);
    if (known && (known.folder || known.size === size)) return known.folder;
    const folder = await this.readWorkingFolder(path).catch(() => '');
    this.examined.set(path, { size, folder });
    return folder;
  }

  private async readWorkingFolder(path: string): Promise<string> {
    if (this.layout.workingFolderOf) return this.layout.workingFolderOf(path);
    let count = 0;
    for await (const lines of linesFrom(path, 0)) {
      for (const { text = '' } of lines) {
        const folder = this.layout.workingFolder?.(asObject(parseJson(text.trim()))) ?? '';
        if (folder || ++count === MAX_OPENING_LINES) return folder;
      }
    }
    return '';
  }

  private async filesIn(folders: readonly string[]): Promise<FileInfo[]> {
    return (await Promise.all(folders.map((it) => listFiles(it, this.layout.fileName)))).flat();
  }
}

/** A folder, whether or not it exists, and all below it. */
export async function withSubfolders(folder: string): Promise<string[]> {
  const below = (await foldersIn(folder)).map(withSubfolders);
  return [folder, ...(await Promise.all(below)).flat()];
}
