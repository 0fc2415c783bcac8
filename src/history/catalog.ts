import { linesFrom, readSpan, type Span } from '../util/file-lines';
import { addTo } from '../util/groups';
import { parseJson } from '../util/json';
import { causeFor } from '../model/build-call';
import { CallIndex } from './call-index';
import { FORMAT_VERSION, idOfCallLine, readLine, type Line } from './format';
import type { CallRecord, CallResult, RecordedCall } from '../model/call';
import {
  countFacts,
  overrulingVerdict,
  rankOf,
  restsOnGuess,
  withoutFalseAlarm,
  withResult,
  type ReviseResult,
} from './results';
import { summaryOf, type Summary } from '../model/summary';

/** What stays in memory when history is off or the disk fails. */
const MAX_UNSAVED_CALLS = 2000;
const MAX_UNSAVED_LENGTH = 30_000_000;

interface KnownFile {
  readonly path: string;
  /** How much of it has been read. */
  size: number;
  isNewer: boolean;
  readonly schemas: Map<string, Span>;
}

export interface Location extends Span {
  readonly file: KnownFile;
}

interface Entry extends Summary {
  /** Where the call's line is, once it is on disk. */
  callAt?: Location;
  /** Where the best of its results is. */
  resultAt?: (Location & { readonly rank: number; readonly detail: number }) | undefined;
}

export interface CatalogListener {
  readonly revise: ReviseResult;
  /** A call that was not known before, whether added here or found in a file. */
  onCall(record: CallRecord): void;
  onNewerFile(path: string): void;
}

/** Knows a summary of every call, and where the rest of it is: on disk, or until then in memory. */
export class Catalog {
  readonly summaries = new CallIndex<Entry>();
  /** Files are read newest first, so a call's results may come before it. */
  private readonly earlyResults = new Map<string, [CallResult, Location][]>();
  /** The calls that failed a guessed schema. They become unchecked if they turn out to have run. */
  private readonly guessed = new Set<string>();
  /** The calls that were stored without an agent and got one later. `revise` must see them as stored. */
  private readonly withLateAgent = new Set<string>();
  private readonly unsaved = new Map<string, RecordedCall>();
  private readonly unsavedResults = new Map<string, CallResult>();
  private readonly files = new Map<string, KnownFile>();

  constructor(private readonly listener: CatalogListener) {}

  add(call: RecordedCall): void {
    this.unsaved.set(call.record.id, call);
    this.summarize(call.record);
  }

  addResult(id: string, result: CallResult): boolean {
    const summary = this.summaries.get(id);
    if (!summary || rankOf(result) < rankOf(summary)) return false;
    this.applyResult(summary, result);
    this.unsavedResults.set(id, result);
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

  /** Forgets those of the calls that are only in memory that pass `test`. */
  forgetUnsaved(test: (id: string) => boolean): void {
    this.forget([...this.unsaved.keys()].filter(test));
  }

  /**
   * Reads what has been added to a file since the last look. True if there was anything.
   *
   * @param written Calls that this process has just written, whose lines need only be found.
   */
  async readFile(path: string, size = Infinity, written?: ReadonlySet<string>): Promise<boolean> {
    // A hook of an earlier release names its files by the hour, so a cleared one can come back.
    if (size < (this.files.get(path)?.size ?? 0)) this.forgetFiles((it) => it === path);
    const file = this.files.get(path) ?? { path, size: 0, isNewer: false, schemas: new Map() };
    this.files.set(path, file);
    const start = file.size;
    if (file.isNewer || start >= size) return false;
    for await (const lines of linesFrom(path, start)) {
      for (const { text, offset, length } of lines) {
        const entry = written && this.summaries.get(idOfCallLine(text ?? '') ?? '');
        if (entry && written.has(entry.id)) this.locate(entry, { file, offset, length });
        else this.take(readLine(parseJson(text ?? '')), { file, offset, length });
        if (file.isNewer) return false;
        file.size = offset + length + 1;
      }
    }
    return file.size > start;
  }

  /** Forgets the calls of every file that is not among `files`. True if there were any. */
  keepOnly(files: readonly string[]): boolean {
    const paths = new Set(files);
    return this.forgetFiles((path) => !paths.has(path));
  }

  private forgetFiles(isGone: (path: string) => boolean): boolean {
    const gone = [...this.files.keys()].filter(isGone);
    if (gone.length === 0) return false;
    for (const path of gone) this.files.delete(path);
    const { all } = this.summaries;
    for (const it of all) if (it.resultAt && isGone(it.resultAt.file.path)) it.resultAt = undefined;
    this.forget(all.flatMap(({ id, callAt }) => (callAt && isGone(callAt.file.path) ? [id] : [])));
    for (const [id, early] of this.earlyResults)
      if (early.every(([, { file }]) => isGone(file.path))) this.earlyResults.delete(id);
    return true;
  }

  locationOf(id: string): Location | undefined {
    return this.summaries.get(id)?.callAt;
  }

  async get(id: string): Promise<RecordedCall | undefined> {
    const call = this.unsaved.get(id) ?? (await this.readCall(id));
    if (!call) return undefined;
    const result = this.unsavedResults.get(id) ?? (await this.readResult(call.record));
    return { ...call, record: withResult(call.record, result) };
  }

  /** The record as it was made, which takes one read and not three. */
  async getRecord(id: string): Promise<CallRecord | undefined> {
    const line = await lineAt(this.locationOf(id));
    return line?.type === 'call' ? line.record : this.unsaved.get(id)?.record;
  }

  private async readCall(id: string): Promise<RecordedCall | undefined> {
    const location = this.locationOf(id);
    const line = await lineAt(location);
    if (!location || line?.type !== 'call') return undefined;
    const { file } = location;
    const span = file.schemas.get(line.schemaId ?? '');
    const schemaLine = await lineAt(span && { ...span, file });
    return {
      record: this.revised(line.record),
      schema: schemaLine?.type === 'schema' ? schemaLine.schema : undefined,
    };
  }

  private async readResult(record: CallRecord): Promise<CallResult | undefined> {
    const line = await lineAt(this.summaries.get(record.id)?.resultAt);
    return line?.type === 'ending' ? this.listener.revise(record, line.result) : undefined;
  }

  private revised(record: CallRecord): CallRecord {
    const result = this.listener.revise(record, record);
    return result === record ? record : { ...record, ...result };
  }

  private locate(entry: Entry, location: Location): void {
    entry.callAt = location;
    this.unsaved.delete(entry.id);
  }

  private take(line: Line | undefined, location: Location): void {
    if (!line) return;
    const { file, offset, length } = location;
    if (line.type === 'header') {
      file.isNewer = line.version > FORMAT_VERSION;
      if (file.isNewer) this.listener.onNewerFile(file.path);
    } else if (line.type === 'schema') file.schemas.set(line.id, { offset, length });
    else if (line.type === 'ending') {
      const summary = this.summaries.get(line.id);
      if (summary) this.takeResult(summary, line.result, location);
      else addTo(this.earlyResults, line.id, [line.result, location]);
    } else this.summarize(this.revised(line.record), location);
  }

  private takeResult(summary: Entry, stored: CallResult, location: Location): void {
    const { id } = summary;
    const call = this.withLateAgent.has(id) ? { ...summary, agent: undefined } : summary;
    const result = this.listener.revise(call, stored);
    const rank = rankOf(result);
    const detail = countFacts(result);
    const known = summary.resultAt;
    if (rank < rankOf(summary) || (known?.rank === rank && detail < known.detail)) return;
    const { file, offset, length } = location;
    summary.resultAt = { file, offset, length, rank, detail };
    this.unsavedResults.delete(id);
    this.applyResult(summary, result);
  }

  private applyResult(summary: Summary, result: CallResult): void {
    const { fate, cause, model = summary.model, agent, cost } = result;
    summary.fate = fate;
    summary.cause = causeFor(fate, cause);
    summary.model = model;
    if (agent && !summary.agent) this.withLateAgent.add(summary.id);
    if (agent ?? cost)
      Object.assign(summary, { agent: summary.agent ?? agent, cost: summary.cost ?? cost });
    if (this.guessed.has(summary.id) && overrulingVerdict(result))
      Object.assign(summary, { outcome: 'unchecked', kinds: [], fields: [], warnings: undefined });
  }

  private summarize(stored: CallRecord, callAt?: Location): void {
    const { id } = stored;
    const known = this.summaries.get(id);
    if (known) return callAt && this.locate(known, callAt);
    const record = withoutFalseAlarm(stored);
    if (restsOnGuess(record)) this.guessed.add(id);
    const summary: Entry = summaryOf(record);
    if (callAt) summary.callAt = callAt;
    for (const [result, location] of this.earlyResults.get(id) ?? [])
      this.takeResult(summary, result, location);
    this.earlyResults.delete(id);
    this.summaries.add(summary);
    this.listener.onCall(record);
  }

  private forget(ids: readonly string[]): void {
    if (ids.length === 0) return;
    this.summaries.delete(new Set(ids));
    const { unsaved, unsavedResults, guessed, withLateAgent } = this;
    for (const map of [unsaved, unsavedResults, guessed, withLateAgent])
      for (const id of ids) map.delete(id);
  }
}

/** `undefined` too if the file has been deleted in the meantime. */
async function lineAt(location: Location | undefined): Promise<Line | undefined> {
  return (
    location && readLine(parseJson(await readSpan(location.file.path, location).catch(() => '')))
  );
}
