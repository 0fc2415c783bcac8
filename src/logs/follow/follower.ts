import type { LogLocation } from '../../agents/agent';
import type { LogItem } from '../../agents/log-format';
import { listFiles, type FileInfo } from '../../util/files';
import { watchFolder } from '../../util/watch';
import { isRewritten, LogSnapshot } from './log-snapshot';
import { LogTail } from './log-tail';

const RECENT_MS = 7 * 86_400_000;
const MAX_FILES_PER_FOLDER = 20;

export interface FollowerOptions {
  readonly locations: readonly LogLocation[];
  /** How much of each file has been reported, from an earlier run. */
  readonly progress: Readonly<Record<string, number>>;
  onProgress(progress: Record<string, number>): void;
  onCalls(path: string, items: readonly LogItem[]): Promise<void>;
  onError(this: void, error: unknown): void;
}

/**
 * Reports the calls of recent logs, and then those that are added. It never writes, and never
 * polls.
 */
export class Follower {
  private readonly watchers = new Map<string, () => void>();
  private readonly tails = new Map<
    string,
    { tail: LogTail | LogSnapshot; size: number; modified: number }
  >();
  private progress: Record<string, number>;
  private scanning: Promise<void> = Promise.resolve();
  private isQueued = false;
  private isStopped = false;

  constructor(private readonly options: FollowerOptions) {
    this.progress = { ...options.progress };
  }

  /** Resolves when all that the logs hold now has been reported. */
  scan(): Promise<void> {
    if (this.isQueued) return this.scanning;
    this.isQueued = true;
    return (this.scanning = this.scanning
      .then(() => this.scanNow())
      .catch((error) => this.options.onError(error)));
  }

  dispose(): void {
    this.isStopped = true;
    this.watch([]);
  }

  private async scanNow(): Promise<void> {
    this.isQueued = false;
    const listed = await Promise.all(this.options.locations.map((location) => location.list()));
    if (this.isStopped) return;
    const folders = listed.flatMap((it) => it.folders);
    // What was written before a folder was watched would otherwise go unnoticed.
    if (this.watch([...folders, ...listed.flatMap((it) => it.watched)])) void this.scan();

    const lists = await Promise.all(folders.map((folder) => listFiles(folder)));
    const files = [
      ...lists.flatMap((list) => list.slice(0, MAX_FILES_PER_FOLDER)),
      ...listed.flatMap((it) => it.files ?? []),
    ];
    const progress: Record<string, number> = {};
    for (const file of files) {
      progress[file.path] = await this.read(file).catch((error) => {
        this.options.onError(error);
        return this.progress[file.path] ?? 0;
      });
    }
    for (const path of this.tails.keys()) if (!(path in progress)) this.tails.delete(path);
    if (JSON.stringify(progress) !== JSON.stringify(this.progress))
      this.options.onProgress(progress);
    this.progress = progress;
  }

  /** Reports a file's new calls, and returns how much of it has now been reported. */
  private async read({ path, size, modified }: FileInfo): Promise<number> {
    const [Reader, end] = isRewritten(path) ? [LogSnapshot, modified] : [LogTail, size];
    const reported = this.progress[path] ?? (Date.now() - modified > RECENT_MS ? end : 0);
    const known = this.tails.get(path);
    const isUnchanged = known
      ? known.size === size && known.modified === modified
      : end === reported;
    if (isUnchanged || this.isStopped) return reported;
    const tail = known?.tail ?? new Reader(path, reported, this.options.onError);
    this.tails.set(path, { tail, size, modified });
    const items = await tail.read(end);
    if (items.length > 0) await this.options.onCalls(path, items);
    return tail.offset;
  }

  /** Watches exactly these folders. Returns true if any of them is new. */
  private watch(folders: readonly string[]): boolean {
    for (const [folder, stop] of this.watchers) {
      if (folders.includes(folder)) continue;
      stop();
      this.watchers.delete(folder);
    }
    const added = [...new Set(folders)].filter((folder) => !this.watchers.has(folder));
    for (const folder of added)
      this.watchers.set(
        folder,
        watchFolder(folder, () => void this.scan()),
      );
    return added.length > 0;
  }
}
