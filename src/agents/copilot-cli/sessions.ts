import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { asObject, asText } from '../../util/fields';
import { readSpan } from '../../util/file-lines';
import { describeFile, isWithin, withRealPaths } from '../../util/files';
import { parseJson } from '../../util/json';
import type { LogListing, LogLocation } from '../agent';
import { watchState } from '../watch-state';

const MAX_SESSIONS = 20;
/** How many of the newest sessions of all workspaces are looked into. */
const MAX_EXAMINED = 300;

/** Tells which of the Copilot runtime's sessions, one folder each, belong to a workspace. */
export class RuntimeSessions implements LogLocation {
  private readonly isOurs = new Map<string, boolean>();
  /** Folders that had no log at the start, if there were too many of them to watch. */
  private abandoned: Set<string> | undefined;

  constructor(
    private readonly root: string,
    private readonly workspace: readonly string[],
  ) {}

  describe(): string {
    const state = this.workspace.length > 0 ? watchState(this.root) : 'none without a folder';
    return `Copilot runtime sessions in this workspace: ${state}.`;
  }

  /** Lists the workspace's newest sessions, and watches those that are too new to identify. */
  async list(): Promise<LogListing> {
    const folders = (await readdir(this.root).catch(() => []))
      .map((name) => join(this.root, name))
      .filter((it) => this.isOurs.get(it) !== false);
    const described = await Promise.all(
      folders.map(async (folder) => ({
        folder,
        log: await describeFile(join(folder, 'events.jsonl')),
      })),
    );
    const logless = described.filter(({ log }) => !log).map(({ folder }) => folder);
    this.abandoned ??= new Set(logless.length > MAX_SESSIONS ? logless : []);
    const undecided = logless.filter((folder) => !this.abandoned?.has(folder));

    const logs = described
      .flatMap(({ folder, log }) => (log ? [{ folder, ...log }] : []))
      .toSorted((a, b) => b.modified - a.modified);
    for (const [rank, { folder, path }] of logs.entries()) {
      const isOurs = this.isOurs.get(folder) ?? (rank < MAX_EXAMINED && (await this.examine(path)));
      if (isOurs === undefined) undecided.push(folder);
      else this.isOurs.set(folder, isOurs);
    }
    const ours = logs.map(({ folder }) => folder).filter((folder) => this.isOurs.get(folder));
    return { folders: ours.slice(0, MAX_SESSIONS), watched: [this.root, ...undecided] };
  }

  /** Whether a session belongs to the workspace. Undefined until its first line is complete. */
  private async examine(path: string): Promise<boolean | undefined> {
    const start = await readSpan(path, { offset: 0, length: 16_384 }).catch(() => '');
    const [first = '', second] = start.split('\n');
    if (second === undefined) return undefined;
    const folder = asText(asObject(asObject(asObject(parseJson(first)).data).context).cwd);
    return folder !== '' && isWithin(folder, withRealPaths(this.workspace));
  }
}
