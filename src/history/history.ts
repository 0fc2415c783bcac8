import type { CallRecord, CallSink, Observation, RecordedCall } from '../model/call';
import { wholeCall, type Records } from '../model/fold';
import type { ChatNote, ChatStop, GivenHint } from '../model/note';
import type { CallResult } from '../model/result';
import type { Summary } from '../model/summary';
import { asObject } from '../util/fields';
import { addIfNew } from '../util/groups';
import { messageOf } from '../util/text';
import { watchFolder } from '../util/watch';
import { Catalog, type Diagnose } from './catalog';
import { idOf } from './changes';
import { clearFolder, listHistory, pruneFolder, type HistoryFile, type Limits } from './folder';
import { RecordingPauses } from './recording-pauses';
import { searchText } from './search';
import { HistoryWriter } from './writer';

export interface HistoryOptions {
  readonly folder: string;
  readonly limits: () => Limits;
  readonly diagnose: Diagnose;
  /** Called once for each kind of problem. */
  readonly warn: (message: string) => void;
  /** Called for each record that becomes known, whoever made it. */
  readonly onRecord?: (record: CallRecord) => void;
  /** Called when this or another window turns out to have cleared the history. */
  readonly onCleared?: () => void;
}

/**
 * All of the user's recorded calls. Adding one never waits for the disk or fails because of it, and
 * nothing is read until `load`.
 */
export class History implements CallSink {
  readonly pauses: RecordingPauses;
  private readonly catalog: Catalog;
  private readonly writer: HistoryWriter;
  private readonly listeners = new Set<() => void>();
  private readonly warned = new Set<string>();
  private readonly unwritten: Observation[] = [];
  private isWriteQueued = false;
  /** Runs disk operations one at a time. */
  private queue: Promise<void> = Promise.resolve();
  private loading: Promise<void> | undefined;
  private stopWatching: (() => void) | undefined;
  /** How many times the history had been cleared when the calls in memory were last checked. */
  private clearings: number | undefined;

  constructor(private readonly options: HistoryOptions) {
    this.pauses = new RecordingPauses(options.folder);
    this.writer = new HistoryWriter(options.folder);
    this.catalog = new Catalog({
      diagnose: options.diagnose,
      onRecord: (record) => options.onRecord?.(record),
      onNewerFile: (path) =>
        this.warnOnce(
          'newer',
          `A newer version of Toolmend wrote ${path}. It is left alone; update Toolmend to see its calls.`,
        ),
    });
  }

  /** The calls known so far, oldest first. */
  get calls(): readonly Summary[] {
    return this.catalog.calls;
  }

  /** The errors that stopped chats, in no particular order. */
  get stops(): ChatStop[] {
    return this.notes.filter((it) => it.type === 'stop');
  }

  get hints(): GivenHint[] {
    return this.notes.filter((it) => it.type === 'hint');
  }

  private get notes(): ChatNote[] {
    return Array.from(this.catalog.notes.values(), ({ note }) => note);
  }

  /** False while calls are kept in memory only. */
  get isEnabled(): boolean {
    return this.options.limits().enabled;
  }

  /** Returns a call's summary, given the id of any of its records. */
  summary(id: string): Summary | undefined {
    return this.catalog.summary(id);
  }

  async get(id: string): Promise<RecordedCall | undefined> {
    const [first, ...others] = await Promise.all(
      this.recordsOf(id)?.map((it) => this.catalog.read(it.id, this.options.diagnose)) ?? [],
    );
    return (
      first &&
      wholeCall(
        first,
        others.flatMap((it) => it?.record ?? []),
      )
    );
  }

  /** Yields the calls with these ids, skipping any that have been deleted. */
  async *getAll(ids: readonly string[]): AsyncGenerator<RecordedCall> {
    for (const id of ids) {
      const call = await this.get(id);
      if (call) yield call;
    }
  }

  /** What each source has recorded of a call. */
  recordsOf(id: string): Records<Summary> | undefined {
    return this.catalog.recordsOf(id);
  }

  /** Returns one source's record, without what other sources add to it. */
  record(id: string): Summary | undefined {
    return this.catalog.record(id);
  }

  /** Reads a record as it is stored, with no diagnosis. */
  readRecord(id: string): Promise<RecordedCall | undefined> {
    return this.catalog.read(id);
  }

  /** Returns the calls whose tool, model, error line or raw text contains `text`. */
  search(calls: readonly Summary[], text: string): Promise<Summary[]> {
    return searchText(calls, text, this.catalog);
  }

  /** Adds a call. Returns false if its record is already known. */
  add(call: RecordedCall): boolean {
    if (this.record(call.record.id)) return false;
    this.catalog.add(call);
    this.save(call);
    return true;
  }

  addResult(id: string, result: CallResult): void {
    if (this.catalog.addResult(id, result)) this.save({ id, result });
  }

  addNote(note: ChatNote): void {
    if (this.catalog.notes.has(note.id)) return;
    this.catalog.notes.set(note.id, { note });
    this.save({ note });
  }

  /** Reads the stored calls, newest file first, and from then on follows what others write. */
  load(): Promise<void> {
    this.stopWatching ??= watchFolder(
      this.options.folder,
      () => void this.enqueue(() => this.readFolder()),
    );
    return (this.loading ??= this.prune().then(() => this.enqueue(() => this.readFolder())));
  }

  /** Reads what other writers have added, without waiting for the folder watcher. */
  async catchUp(): Promise<void> {
    await this.load();
    await this.enqueue(() => this.readFolder());
  }

  prune(): Promise<void> {
    return this.enqueue(async () => {
      await pruneFolder(this.options.folder, this.options.limits());
      await this.forgetDeleted();
    });
  }

  /** Deletes the whole history. Throws if a file cannot be deleted. */
  async clear(): Promise<void> {
    // Clearing waits its turn in the queue, or a read in progress would bring calls back.
    const cleared = this.queue.then(() => this.clearNow());
    this.queue = cleared.catch(() => {});
    await cleared;
  }

  /** Notes that a setting which keeps calls out of the history went off or on at `time`. */
  noteSwitch(name: string, isOn: boolean, time: number): Promise<void> {
    return this.enqueue(() => this.pauses.noteSwitch(name, isOn, time));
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

  private save(change: Observation): void {
    // This is decided now, so that turning the history on a moment later does not store the call.
    if (this.isEnabled) this.unwritten.push(change);
    if (!this.isWriteQueued) void this.enqueue(() => this.write());
    this.isWriteQueued = true;
    this.changed();
  }

  private async write(): Promise<void> {
    try {
      await this.forgetDeleted();
      this.isWriteQueued = false;
      const changes = this.unwritten.splice(0);
      const added = new Set(changes.filter((it) => !('result' in it)).map(idOf));
      // A result is stored only if its call is, so not if that was cleared or never written.
      const kept = changes.filter((it) => added.has(idOf(it)) || this.catalog.locationOf(idOf(it)));
      if (kept.length === 0) return;
      const paths = await this.writer.append(kept, this.options.limits());
      // Reading the lines back tells the catalog where they are, and frees the calls.
      for (const path of paths) await this.readFile(path, Infinity);
      // What was not read back has been deleted already.
      this.catalog.forgetUnsaved((id) => added.has(id));
      await this.forgetDeleted();
    } finally {
      if (this.unwritten.length === 0) this.catalog.trimUnsaved();
    }
  }

  private async clearNow(): Promise<void> {
    await this.forgetDeleted();
    // The clearing is noted first, so that no window re-imports the deleted calls from a log.
    const isNoted = await this.pauses.noteClearing().then(
      () => true,
      () => false,
    );
    try {
      await clearFolder(this.options.folder);
      // On a full disk, there is room for the note only after the files are deleted.
      if (!isNoted) await this.pauses.noteClearing();
    } finally {
      await this.forgetDeleted();
    }
  }

  /** Forgets what any window has pruned or cleared, and returns the remaining files. */
  private async forgetDeleted(): Promise<HistoryFile[]> {
    const [files] = await Promise.all([listHistory(this.options.folder), this.pauses.read()]);
    const { clearings } = this.pauses;
    const wasCleared = clearings > (this.clearings ?? clearings);
    this.clearings = clearings;
    if (wasCleared) {
      const aboutToBeSaved = new Set(this.unwritten.map(idOf));
      this.catalog.forgetUnsaved((id) => !aboutToBeSaved.has(id));
      this.options.onCleared?.();
    }
    if (this.catalog.keepOnly(files.map(({ path }) => path)) || wasCleared) this.changed();
    return files;
  }

  private async readFolder(): Promise<void> {
    for (const { path, size } of await this.forgetDeleted()) {
      // One unreadable file must not hide the others.
      const hasGrown = await this.readFile(path, size).catch((error) => this.diskFailed(error));
      if (hasGrown) this.changed();
    }
  }

  /** Reads a file, ignoring one that another window has deleted in the meantime. */
  private readFile(path: string, size: number): Promise<boolean> {
    return this.catalog.readFile(path, size).catch((error: unknown) => {
      if (asObject(error).code === 'ENOENT') return false;
      throw error;
    });
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(work).catch((error) => this.diskFailed(error)));
  }

  private diskFailed(error: unknown): void {
    const message = `Toolmend cannot use its history folder (${messageOf(error)}). Chats are not affected, but new calls may be lost when this window closes.`;
    this.warnOnce('disk', message);
  }

  private warnOnce(kind: string, message: string): void {
    if (addIfNew(this.warned, kind)) this.options.warn(message);
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }
}
