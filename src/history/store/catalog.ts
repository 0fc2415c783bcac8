import { parseJson } from '../../engine/json';
import { FORMAT_VERSION, readLine, type Line } from '../format';
import { isOpen, type Call, type CallRecord, type Ending } from '../record';
import { summaryOf, type Summary } from '../summary';
import { linesFrom, readSpan, type Span } from './file-lines';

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

type Progress = Pick<Ending, 'fate' | 'model'>;

export interface CatalogListener {
  /** A call that was not known before, whether added here or found in a file. */
  onCall(record: CallRecord): void;
  onNewerFile(path: string): void;
}

/** Knows a summary of every call, and where the rest of it is: on disk, or until then in memory. */
export class Catalog {
  readonly summaries = new Map<string, Summary>();
  private readonly locations = new Map<string, Location>();
  private readonly endings = new Map<string, Location & Progress>();
  private readonly unsaved = new Map<string, Call>();
  private readonly unsavedEndings = new Map<string, Ending>();
  private readonly files = new Map<string, KnownFile>();

  constructor(private readonly listener: CatalogListener) {}

  add(call: Call): void {
    this.unsaved.set(call.record.id, call);
    this.summarize(call.record);
  }

  end(id: string, ending: Ending): boolean {
    const summary = this.summaries.get(id);
    if (!summary) return false;
    advance(summary, ending);
    this.unsavedEndings.set(id, ending);
    return true;
  }

  /** Forgets the oldest of the calls that were never written. */
  trimUnsaved(): void {
    let length = 0;
    for (const [index, { record }] of [...this.unsaved.values()].toReversed().entries()) {
      length += record.raw.length;
      if (index >= MAX_UNSAVED_CALLS || (index > 0 && length > MAX_UNSAVED_LENGTH))
        this.forget(record.id);
    }
  }

  /** Reads what has been added to a file since the last look. True if there was anything. */
  async readFile(path: string, size = Infinity): Promise<boolean> {
    // The hook names its files by the hour, so one that was cleared can come back shorter.
    if (size < (this.files.get(path)?.size ?? 0)) this.forgetFiles((it) => it === path);
    const file = this.files.get(path) ?? { path, size: 0, isNewer: false, schemas: new Map() };
    this.files.set(path, file);
    const start = file.size;
    if (file.isNewer || start >= size) return false;
    for await (const lines of linesFrom(path, start)) {
      for (const { text, offset, length } of lines) {
        const line = readLine(parseJson(text));
        if (line) this.take(line, { file, offset, length });
        if (file.isNewer) return false;
        file.size = offset + length + 1;
      }
    }
    return file.size > start;
  }

  /** Forgets the calls of every file that is not among `files`. True if there were any. */
  keepOnly(files: readonly { path: string }[]): boolean {
    const paths = new Set(files.map(({ path }) => path));
    return this.forgetFiles((path) => !paths.has(path));
  }

  private forgetFiles(isGone: (path: string) => boolean): boolean {
    const gone = [...this.files.keys()].filter(isGone);
    if (gone.length === 0) return false;
    for (const path of gone) this.files.delete(path);
    for (const [id, { file }] of this.locations) if (isGone(file.path)) this.forget(id);
    for (const [id, { file }] of this.endings) if (isGone(file.path)) this.endings.delete(id);
    return true;
  }

  clear(): void {
    for (const id of this.summaries.keys()) this.forget(id);
    this.files.clear();
    this.endings.clear();
  }

  locationOf(id: string): Location | undefined {
    return this.locations.get(id);
  }

  async get(id: string): Promise<Call | undefined> {
    const call = this.unsaved.get(id) ?? (await this.readCall(id));
    const ending = this.unsavedEndings.get(id) ?? (await this.readEnding(id));
    return call && ending ? { ...call, record: { ...call.record, ...ending } } : call;
  }

  private async readCall(id: string): Promise<Call | undefined> {
    const location = this.locations.get(id);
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

  private async readEnding(id: string): Promise<Ending | undefined> {
    const line = await lineAt(this.endings.get(id));
    return line?.type === 'ending' ? line.ending : undefined;
  }

  private take(line: Line, location: Location): void {
    const { file, offset, length } = location;
    if (line.type === 'header') {
      file.isNewer = line.version > FORMAT_VERSION;
      if (file.isNewer) this.listener.onNewerFile(file.path);
    } else if (line.type === 'schema') file.schemas.set(line.id, { offset, length });
    else if (line.type === 'ending') {
      const { fate, model } = line.ending;
      // Files are read newest first, and what an older one says must not undo what came later.
      const known = this.endings.get(line.id);
      if (known && isOpen(fate) && !isOpen(known.fate)) return;
      this.endings.set(line.id, { file, offset, length, fate, model });
      this.unsavedEndings.delete(line.id);
      advance(this.summaries.get(line.id), line.ending);
    } else {
      this.locations.set(line.record.id, location);
      this.unsaved.delete(line.record.id);
      this.summarize(line.record);
    }
  }

  private summarize(record: CallRecord): void {
    if (this.summaries.has(record.id)) return;
    const summary = summaryOf(record);
    // Files are read newest first, so a call's ending may have come before it.
    advance(summary, this.endings.get(record.id));
    this.summaries.set(record.id, summary);
    this.listener.onCall(record);
  }

  private forget(id: string): void {
    for (const map of [
      this.summaries,
      this.locations,
      this.endings,
      this.unsaved,
      this.unsavedEndings,
    ])
      map.delete(id);
  }
}

/** `undefined` too if the file has been deleted in the meantime. */
async function lineAt(location: Location | undefined): Promise<Line | undefined> {
  return (
    location && readLine(parseJson(await readSpan(location.file.path, location).catch(() => '')))
  );
}

function advance(summary: Summary | undefined, progress: Progress | undefined): void {
  if (!summary || !progress) return;
  summary.fate = progress.fate;
  summary.model = progress.model ?? summary.model;
}
