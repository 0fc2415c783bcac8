import { asObject } from '../engine/fields';
import { messageOf } from '../engine/words';
import { matches, type Filter } from './filter';
import type { Call, CallRecord, Ending } from './record';
import { Catalog } from './store/catalog';
import { clearFolder, listFiles, maxFileSize, pruneFolder, type Limits } from './store/folder';
import { searchText } from './store/search';
import { Writer, type Change } from './store/writer';
import type { Summary } from './summary';
import { watchFolder } from './watch';

export interface HistoryOptions {
  readonly folder: string;
  readonly limits: () => Limits;
  /** Called once for each kind of trouble. */
  readonly warn: (message: string) => void;
  /** Called for each call that becomes known, whoever recorded it. */
  readonly onCall?: (record: CallRecord) => void;
}

/**
 * Every recorded call of this user. Adding one never waits for the disk and never fails because of
 * it, and nothing is read until `load`.
 */
export class History {
  private readonly catalog: Catalog;
  private readonly writer: Writer;
  private readonly listeners = new Set<() => void>();
  private readonly warned = new Set<string>();
  private unwritten: Change[] = [];
  /** Work on the disk takes turns. */
  private queue: Promise<void> = Promise.resolve();
  private lastFile: string | undefined;
  private loading: Promise<void> | undefined;
  private stopWatching: (() => void) | undefined;
  private sorted: Summary[] | undefined;

  constructor(private readonly options: HistoryOptions) {
    this.writer = new Writer(options.folder);
    this.catalog = new Catalog({
      onCall: (record) => options.onCall?.(record),
      onNewerFile: (path) =>
        this.warnOnce(
          'newer',
          `A newer version of Toolmend wrote ${path}. It is left alone; update Toolmend to see its calls.`,
        ),
    });
  }

  /** Those known so far, oldest first. */
  get calls(): readonly Summary[] {
    return (this.sorted ??= [...this.catalog.summaries.values()].sort((a, b) => a.time - b.time));
  }

  summary(id: string): Summary | undefined {
    return this.catalog.summaries.get(id);
  }

  get(id: string): Promise<Call | undefined> {
    return this.catalog.get(id);
  }

  async find(filter: Filter): Promise<Summary[]> {
    const calls = this.calls.filter((call) => matches(call, filter));
    return filter.text ? searchText(calls, filter.text, this.catalog) : calls;
  }

  /** False if the call is known already. */
  add(call: Call): boolean {
    if (this.catalog.summaries.has(call.record.id)) return false;
    this.catalog.add(call);
    this.save(call);
    return true;
  }

  end(id: string, ending: Ending): void {
    if (this.catalog.end(id, ending)) this.save({ id, ending });
  }

  /** Reads the stored calls, newest file first, and from then on follows what others write. */
  load(): Promise<void> {
    this.stopWatching ??= watchFolder(
      this.options.folder,
      () => void this.enqueue(() => this.readFolder()),
    );
    return (this.loading ??= this.prune().then(() => this.enqueue(() => this.readFolder())));
  }

  /** Reads what other writers have added, without waiting to be told of it. */
  async catchUp(): Promise<void> {
    await this.load();
    await this.enqueue(() => this.readFolder());
  }

  prune(): Promise<void> {
    return this.enqueue(() => this.pruneNow());
  }

  /** Throws if a file cannot be deleted. */
  async clear(): Promise<void> {
    // In its turn, or a read that is under way would bring calls back.
    const cleared = this.queue.then(() => this.clearNow());
    this.queue = cleared.catch(() => {});
    await cleared;
  }

  /** Resolves when all that was added has been written, or has failed to be. */
  flush(): Promise<void> {
    return this.queue;
  }

  onChange(listener: () => void): { dispose(): void } {
    this.listeners.add(listener);
    return { dispose: () => void this.listeners.delete(listener) };
  }

  dispose(): void {
    this.stopWatching?.();
  }

  private save(change: Change): void {
    if (this.unwritten.push(change) === 1) void this.enqueue(() => this.write());
    this.changed();
  }

  private async write(): Promise<void> {
    const changes = this.unwritten;
    this.unwritten = [];
    const limits = this.options.limits();
    const { enabled } = limits;
    try {
      if (!enabled) return;
      const path = await this.writer.append(changes, maxFileSize(limits));
      // Reading the lines back tells the catalog where they are, and frees the calls.
      await this.catalog.readFile(path);
      if (path !== this.lastFile) await this.pruneNow();
      this.lastFile = path;
    } finally {
      if (this.unwritten.length === 0 || !enabled) this.catalog.trimUnsaved();
      this.sorted = undefined;
    }
  }

  private async clearNow(): Promise<void> {
    await clearFolder(this.options.folder);
    this.catalog.clear();
    this.changed();
  }

  private async pruneNow(): Promise<void> {
    const { folder, limits } = this.options;
    if (!(await pruneFolder(folder, limits()))) return;
    this.catalog.keepOnly(await listFiles(folder));
    this.changed();
  }

  private async readFolder(): Promise<void> {
    const files = await listFiles(this.options.folder);
    if (this.catalog.keepOnly(files)) this.changed();
    for (const { path, size } of files) {
      // One unreadable file must not hide the others, and one that another window pruned is no fault.
      const hasNews = await this.catalog.readFile(path, size).catch((error) => {
        if (asObject(error).code !== 'ENOENT') this.diskFailed(error);
      });
      if (hasNews) this.changed();
    }
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(work).catch((error) => this.diskFailed(error)));
  }

  private diskFailed(error: unknown): void {
    const message = `Toolmend cannot use its history folder (${messageOf(error)}). Chats are not affected, but new calls may be lost when this window closes.`;
    this.warnOnce('disk', message);
  }

  private warnOnce(kind: string, message: string): void {
    if (!this.warned.has(kind)) this.options.warn(message);
    this.warned.add(kind);
  }

  private changed(): void {
    this.sorted = undefined;
    for (const listener of this.listeners) listener();
  }
}
