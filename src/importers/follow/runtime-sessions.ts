import { readdir } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import { asObject, asText } from '../../engine/fields';
import { parseJson } from '../../engine/json';
import { readSpan } from '../../history/store/file-lines';
import { describeFile } from '../../history/store/folder';

const MAX_SESSIONS = 20;
/** How many of the newest sessions of all workspaces are looked into. */
const MAX_EXAMINED = 300;

export function isWithin(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => {
    const way = relative(folder, path);
    return way.split(/[\\/]/)[0] !== '..' && !isAbsolute(way);
  });
}

/** Tells which of the Copilot runtime's sessions, one folder each, belong to a workspace. */
export class RuntimeSessions {
  private readonly isOurs = new Map<string, boolean>();
  /** Those that were there at the start without a log, and so are not about to get one. */
  private abandoned: Set<string> | undefined;

  constructor(
    readonly root: string,
    private readonly workspace: readonly string[],
  ) {}

  /** The newest of this workspace's, and those too new to tell. */
  async list(): Promise<{ ours: string[]; undecided: string[] }> {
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
    return { ours: ours.slice(0, MAX_SESSIONS), undecided };
  }

  /** `undefined` until the first line, which names the working folder, is whole. */
  private async examine(path: string): Promise<boolean | undefined> {
    const [first = '', second] = (
      await readSpan(path, { offset: 0, length: 16_384 }).catch(() => '')
    ).split('\n');
    if (second === undefined) return undefined;
    const folder = asText(asObject(asObject(asObject(parseJson(first)).data).context).cwd);
    return folder !== '' && isWithin(folder, this.workspace);
  }
}
