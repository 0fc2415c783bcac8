import type { CallRecord, LateResult, RecordedCall } from '../model/call';
import { Fold, withResult, type Records } from '../model/fold';
import { addsTo, mergeResults, type CallResult } from '../model/result';
import type { ChatNote } from '../model/note';
import { addToSummary, summaryOf, type Summary } from '../model/summary';
import { linesFrom, readSpan, type Span } from '../util/file-lines';
import { addTo } from '../util/groups';
import { parseJson } from '../util/json';
import { lazy } from '../util/lazy';
import type { Line } from './decode';
import { FORMAT_VERSION, idOfCallLine } from './encode';

/** Limits on the calls kept in memory when the history is off or the disk fails. */
const MAX_UNSAVED_CALLS = 2000;
const MAX_UNSAVED_LENGTH = 30_000_000;

/** The decoder is loaded lazily, since it imports every agent and would slow the editor's start. */
const loadDecoder = lazy(() => import('./decode'));

interface KnownFile {
  readonly path: string;
  /** How much of the file has been read. */
  size: number;
  version: number;
  readonly schemas: Map<string, Span>;
}

export interface Location extends Span {
  readonly file: KnownFile;
}

type Entry = Summary & {
  /** Where the record's line is, once it is on disk. */
  callAt?: Location;
  /** Where the later lines that add to the record are. */
  laterAt?: readonly Location[];
};

/**
 * Works out a result's real cause. The host supplies it, to keep it out of the editor's activation.
 */
export type Diagnose = <T extends CallResult>(call: CallRecord | Summary, result: T) => T;

export interface CatalogListener {
  readonly diagnose: Diagnose;
  /** Called for each new record, whether it was added here or found in a file. */
  onRecord(record: CallRecord): void;
  onNewerFile(path: string): void;
}

/** Holds a summary of every record, and knows where the full record is on disk or in memory. */
export class Catalog {
  private readonly entries = new Map<string, Entry>();
  private readonly fold = new Fold<Entry>();
  private sorted: readonly Summary[] | undefined;
  /** Files are read newest first, so a call's results may come before it. */
  private readonly earlyResults = new Map<string, [LateResult, Location][]>();
  private readonly unsaved = new Map<string, RecordedCall>();
  private readonly unsavedResults = new Map<string, CallResult>();
  private readonly files = new Map<string, KnownFile>();
  /** The notes by id, each with its file's path once it is on disk. */
  readonly notes = new Map<string, { readonly note: ChatNote; readonly path?: string }>();

  constructor(private readonly listener: CatalogListener) {}

  /** The summaries of all calls, oldest first. */
  get calls(): readonly Summary[] {
    return (this.sorted ??= Array.from(this.fold.calls(), (it) => this.fold.summaryOf(it)).sort(
      (a, b) => a.time - b.time,
    ));
  }

  /** Returns the summary of a single source's record. */
  record(id: string): Summary | undefined {
    return this.entries.get(id);
  }

  /** Returns the summary of the call that this record belongs to. */
  summary(id: string): Summary | undefined {
    const entry = this.entries.get(id);
    return entry && this.fold.summaryOf(this.fold.recordsOf(entry));
  }

  /** Returns all records of the call that this record belongs to. */
  recordsOf(id: string): Records<Summary> | undefined {
    const entry = this.entries.get(id);
    return entry && this.fold.recordsOf(entry);
  }

  add(call: RecordedCall): void {
    this.unsaved.set(call.record.id, call);
    this.enter(this.listener.diagnose(call.record, call.record), {});
  }

  addResult(id: string, result: CallResult): boolean {
    const entry = this.entries.get(id);
    if (!entry) return false;
    this.unsavedResults.set(id, mergeResults(this.unsavedResults.get(id) ?? result, result));
    this.applyResult(entry, result);
    return true;
  }

  /** Forgets the oldest of the calls that were never written. */
  trimUnsaved(): void {
    let length = 0;
    const surplus = [...this.unsaved.values()].toReversed().filter(({ record }, index) => {
      length += record.raw.length;
      return index >= MAX_UNSAVED_CALLS || (index > 0 && length > MAX_UNSAVED_LENGTH);
    });
    this.forget(surplus.map(({ record }) => record.id));
  }

  /** Forgets the unsaved calls and notes whose ids pass `test`. */
  forgetUnsaved(test: (id: string) => boolean): void {
    this.forget([...this.unsaved.keys()].filter(test));
    for (const [id, { path }] of this.notes) if (!path && test(id)) this.notes.delete(id);
  }

  /**
   * Reads what has been appended to a file since the last read. Returns true if there was anything.
   */
  async readFile(path: string, size = Infinity): Promise<boolean> {
    // Older hooks name their files by the hour, so a cleared file can reappear with a smaller size.
    if (size < (this.files.get(path)?.size ?? 0)) this.forgetFiles((it) => it === path);
    const file = this.files.get(path) ?? { path, size: 0, version: 1, schemas: new Map() };
    this.files.set(path, file);
    const start = file.size;
    if (file.version > FORMAT_VERSION || start >= size) return false;
    const { decodeLine } = await loadDecoder();
    for await (const lines of linesFrom(path, start)) {
      for (const { text, offset, length } of lines) {
        const location = { file, offset, length };
        const own = this.unsaved.size > 0 && this.entries.get(idOfCallLine(text) ?? '');
        // A call that this process has just written need only be found, and not parsed.
        if (own && this.unsaved.delete(own.id)) own.callAt = location;
        else this.take(decodeLine(parseJson(text ?? ''), file.version), location);
        if (file.version > FORMAT_VERSION) return false;
        file.size = offset + length + 1;
      }
    }
    return file.size > start;
  }

  /** Forgets the calls of every file that is not in `files`. Returns true if there were any. */
  keepOnly(files: readonly string[]): boolean {
    const paths = new Set(files);
    return this.forgetFiles((path) => !paths.has(path));
  }

  locationOf(id: string): Location | undefined {
    return this.entries.get(id)?.callAt;
  }

  /** Reads one source's full record, with its results and its schema. */
  async read(
    id: string,
    diagnose: Diagnose = (_, result) => result,
  ): Promise<RecordedCall | undefined> {
    const call = this.unsaved.get(id) ?? (await callAt(this.locationOf(id)));
    if (!call) return undefined;
    const unsaved = this.unsavedResults.get(id);
    const lines = await Promise.all((this.entries.get(id)?.laterAt ?? []).map(lineAt));
    const results = lines.flatMap((it) =>
      it?.type === 'call' ? it.record : it?.type === 'ending' ? it.result : [],
    );
    const { record, schema } = call;
    const diagnosed = results.concat(unsaved ?? []).map((it) => diagnose(record, it));
    return { schema, record: diagnosed.reduce<CallRecord>(withResult, diagnose(record, record)) };
  }

  private forgetFiles(isGone: (path: string) => boolean): boolean {
    const gone = [...this.files.keys()].filter(isGone);
    if (gone.length === 0) return false;
    for (const path of gone) this.files.delete(path);
    const lost = [...this.entries.values()].filter(
      (it) => it.callAt && isGone(it.callAt.file.path),
    );
    this.forget(lost.map(({ id }) => id));
    for (const [id, { path }] of this.notes) if (path && isGone(path)) this.notes.delete(id);
    for (const [id, early] of this.earlyResults)
      if (early.every(([, { file }]) => isGone(file.path))) this.earlyResults.delete(id);
    return true;
  }

  private take(line: Line | undefined, location: Location): void {
    if (!line) return;
    const { file, offset, length } = location;
    if (line.type === 'schema') return void file.schemas.set(line.id, { offset, length });
    if (line.type === 'note')
      return void this.notes.set(line.note.id, { note: line.note, path: file.path });
    if (line.type === 'header') {
      file.version = line.version;
      if (line.version > FORMAT_VERSION) this.listener.onNewerFile(file.path);
      return;
    }
    const entry = this.entries.get(line.type === 'call' ? line.record.id : line.id);
    if (line.type === 'ending') {
      if (entry) this.takeResult(entry, line.result, location);
      else addTo(this.earlyResults, line.id, [line, location]);
    } else if (!entry)
      this.enter(
        this.listener.diagnose(line.record, line.record),
        { callAt: location },
        line.argumentKeys,
      );
    // The record may be stored twice, since two windows can follow one log.
    else this.takeResult(entry, line.record, location);
  }

  private takeResult(entry: Entry, result: CallResult, location: Location): void {
    entry.laterAt = entry.laterAt ? [...entry.laterAt, location] : [location];
    const unsaved = this.unsavedResults.get(entry.id);
    if (unsaved && !addsTo(result, unsaved)) this.unsavedResults.delete(entry.id);
    this.applyResult(entry, result);
  }

  private applyResult(entry: Entry, result: CallResult): void {
    this.fold.add(addToSummary(entry, this.listener.diagnose(entry, result)));
    this.sorted = undefined;
  }

  private enter(
    record: CallRecord,
    where: Pick<Entry, 'callAt'>,
    argumentKeys?: readonly string[],
  ): void {
    const entry: Entry = Object.assign(summaryOf(record, argumentKeys), where);
    const { id } = entry;
    this.entries.set(id, entry);
    this.fold.add(entry);
    this.sorted = undefined;
    for (const [{ result }, location] of this.earlyResults.get(id) ?? [])
      this.takeResult(entry, result, location);
    this.earlyResults.delete(id);
    this.listener.onRecord(record);
  }

  private forget(ids: readonly string[]): void {
    if (ids.length === 0) return;
    for (const entry of ids.flatMap((id) => this.entries.get(id) ?? [])) this.fold.delete(entry);
    this.sorted = undefined;
    for (const map of [this.entries, this.unsaved, this.unsavedResults])
      for (const id of ids) map.delete(id);
  }
}

async function callAt(location: Location | undefined): Promise<RecordedCall | undefined> {
  const line = await lineAt(location);
  if (!location || line?.type !== 'call') return undefined;
  const { file } = location;
  const span = file.schemas.get(line.schemaId ?? '');
  const schemaLine = await lineAt(span && { ...span, file });
  return {
    record: line.record,
    schema: schemaLine?.type === 'schema' ? schemaLine.schema : undefined,
  };
}

/** Reads the line at a location. Returns undefined if the file has been deleted in the meantime. */
async function lineAt(location: Location | undefined): Promise<Line | undefined> {
  if (!location) return undefined;
  const text = await readSpan(location.file.path, location).catch(() => '');
  return (await loadDecoder()).decodeLine(parseJson(text), location.file.version);
}
