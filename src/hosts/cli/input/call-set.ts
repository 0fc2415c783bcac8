import { diagnose } from '../../../diagnose/diagnose';
import { listHistory } from '../../../history/folder';
import { historyFolder } from '../../../history/home';
import type { LogFile } from '../../../logs/log-files';
import {
  isReal,
  NO_TIME,
  type CallRecord,
  type LateResult,
  type RecordedCall,
} from '../../../model/call';
import { Fold, wholeCall, withResult } from '../../../model/fold';
import type { ChatNote, ChatStop, GivenHint } from '../../../model/note';
import { isFailure } from '../../../model/reason';
import {
  compareResults,
  isOpen,
  mergeResults,
  NO_RESULT,
  type CallResult,
} from '../../../model/result';
import { addToSummary, summaryOf, type Summary } from '../../../model/summary';
import { addTo } from '../../../util/groups';
import { plural } from '../../../util/text';
import { clearProgress, showProgress, warn } from '../output/terminal';
import { recentCalls } from '../recent-calls';
import { LogInput } from './log-input';

const MANY_FILES = 20;

type Entry = Summary & {
  readonly file: LogFile;
  /** How many records of its file came before it. */
  readonly position: number;
  /** Where it was read from. */
  readonly place: CallRecord['log'];
  /** Whether the record's line has the result's text, which the summary leaves out. */
  readonly hasText: boolean;
  /** The whole record, if it tells of a failure and the errors are kept. */
  failure: RecordedCall | undefined;
};

/** `place` is its `log`, or else where the export or the history has it. */
export type FoundCall = Summary & Pick<Entry, 'place' | 'failure'>;

type IsWanted = (it: CallRecord | ChatNote) => boolean;

/** What a command needs of each call. `failures` is a summary without a verdict. For `whole`, pipes and late results have to be kept. */
export type Need = 'failures' | 'summary' | 'errors' | 'whole';

/**
 * The calls of some logs, exports and histories. A result may stand anywhere, even in another file, so all
 * are read for their summaries first. Only a command that needs the whole calls reads them again.
 */
export class CallSet {
  private readonly fold = new Fold<Entry>();
  /** A result belongs to the latest call with its id, since files written by scripts may reuse ids. */
  private readonly latestWithId = new Map<string, Entry>();
  private readonly notes = new Map<string, ChatNote>();
  private readonly recent = recentCalls();
  private readonly inputs = new Map<LogFile, LogInput>();
  /** How many records were read. Several records may describe one call. */
  records = 0;

  constructor(private readonly need: Need) {}

  get calls(): FoundCall[] {
    return Array.from(this.fold.calls(), (records) => {
      const call = this.fold.summaryOf(records);
      if (call === records[0]) return { ...records[0], place: call.log ?? records[0].place };
      const told = records.flatMap((it) =>
        it.failure ? { ...it, result: it.failure.record.result } : [],
      );
      const [teller = records[0]] = told.sort((a, b) => compareResults(b, a));
      return Object.assign({}, call, {
        failure: teller.failure,
        place: teller.log ?? call.log ?? teller.place,
      });
    });
  }

  get stops(): ChatStop[] {
    return [...this.notes.values()].filter((it) => it.type === 'stop');
  }

  get hints(): GivenHint[] {
    return [...this.notes.values()].filter((it) => it.type === 'hint');
  }

  /** Counts the calls in these files. */
  countIn(files: readonly LogFile[]): number {
    const chosen = new Set(files);
    return [...this.fold.calls()].filter((records) => records.some(({ file }) => chosen.has(file)))
      .length;
  }

  /** Gives the files that were read to their end. */
  async read(input: LogInput, isWanted: IsWanted = () => true): Promise<LogFile[]> {
    const unwanted = new Set<string>();
    const early: LateResult[] = [];
    const read: LogFile[] = [];
    const { files } = input.logs;
    for (const [at, file] of files.entries()) {
      if (files.length > MANY_FILES)
        showProgress(`Reading logs: ${Math.floor((100 * at) / files.length)}%`);
      const [reading, before] = [input.open(file, this.need === 'whole'), input.read];
      let position = 0;
      this.inputs.set(file, input);
      for await (const change of input.changesOf(file, reading)) {
        if ('record' in change) {
          if (isWanted(change.record))
            this.add(diagnosed(change), { file, position, place: reading.place });
          else unwanted.add(change.record.id);
          position++;
        } else if ('note' in change) {
          if (isWanted(change.note)) this.notes.set(change.note.id, change.note);
        } else if (this.latestWithId.has(change.id)) this.addResult(change);
        else if (!unwanted.has(change.id)) early.push(change);
      }
      if (input.read > before) read.push(file);
    }
    clearProgress();
    for (const result of early) this.addResult(result);
    return read;
  }

  /** Each call with its texts and its schema, in the order of the files. One from a user's file gets its place there. */
  async *whole(): AsyncGenerator<RecordedCall> {
    for await (const [, call] of this.wholeAt(undefined)) yield call;
  }

  /** Yields only the calls at these indexes of `calls`, each with its index. */
  async *wholeAt(wanted: ReadonlySet<number> | undefined): AsyncGenerator<[number, RecordedCall]> {
    const all = [...this.fold.calls()];
    const places = new Map(all.map(([first], at) => [first, at]));
    const calls = all.filter((_, at) => wanted?.has(at) ?? true);
    // The first record has its own result. Another record's is fetched first if it may be better informed.
    const tellers = calls.flatMap(([first, ...others]) =>
      others.filter((it) => it.hasText && !(first.hasText && compareResults(first, it) >= 0)),
    );
    for await (const [entry, { record }] of this.readAgain(tellers))
      Object.assign(entry, mergeResults(entry, record));
    for await (const [entry, { record, schema }] of this.readAgain(calls.map(([first]) => first))) {
      const call = wholeCall(
        { record: withResult(record, entry), schema },
        this.fold.recordsOf(entry).slice(1),
      );
      const hasPlace = call.record.log ?? this.inputs.get(entry.file)?.isHistory;
      yield [
        places.get(entry) ?? 0,
        hasPlace ? call : { schema, record: { ...call.record, log: entry.place } },
      ];
    }
  }

  private async *readAgain(entries: readonly Entry[]): AsyncGenerator<[Entry, RecordedCall]> {
    const byFile = new Map<LogFile, Entry[]>();
    for (const entry of entries) addTo(byFile, entry.file, entry);
    for (const [file, input] of this.inputs) {
      const wanted = new Map<string, Entry[]>();
      for (const entry of byFile.get(file) ?? []) addTo(wanted, entry.id, entry);
      if (wanted.size === 0) continue;
      let position = 0;
      for await (const change of input.open(file, true).changes()) {
        if (!('record' in change)) continue;
        const namesakes = wanted.get(change.record.id) ?? [];
        // Within an agent's log an id names one call, whose position may have moved if the log has grown.
        const at = namesakes.findIndex(
          (it) => it.position === position || (it.logFormat && it.log?.file === it.place?.file),
        );
        position++;
        for (const entry of at < 0 ? [] : namesakes.splice(at, 1)) yield [entry, diagnosed(change)];
        if (namesakes.length === 0 && wanted.delete(change.record.id) && wanted.size === 0) break;
      }
    }
  }

  private add(call: RecordedCall, where: Pick<Entry, 'file' | 'position' | 'place'>): void {
    const { record } = call;
    const entry = Object.assign(summaryOf(record), where, {
      hasText: record.result !== undefined,
      failure: this.keepsError(record) ? call : undefined,
    });
    if (this.need === 'errors' && isOpen(record.fate)) this.recent.set(record.id, call);
    this.records++;
    this.fold.add(entry);
    this.latestWithId.set(record.id, entry);
  }

  private addResult({ id, result: given }: LateResult): void {
    const entry = this.latestWithId.get(id);
    if (!entry) return;
    const result = diagnose(entry, given);
    this.fold.add(
      this.need === 'whole'
        ? Object.assign(entry, mergeResults(entry, result))
        : addToSummary(entry, result),
    );
    if (!this.keepsError(result)) return;
    const { record, schema } = entry.failure ?? this.recent.get(id) ?? withoutArguments(entry);
    entry.failure = { schema, record: withResult(record, result) };
  }

  private keepsError({ fate, cause }: CallResult): boolean {
    return this.need === 'errors' && (isFailure(cause) || fate === 'withheld');
  }
}

function diagnosed({ record, schema }: RecordedCall): RecordedCall {
  return { record: diagnose(record, record), schema };
}

/** Fetches a call again, for a result that comes long after it. */
function withoutArguments({ id, request, retry, source, model, tool }: Summary): RecordedCall {
  const facts = { id, time: NO_TIME, request, retry, source, model, tool, raw: '' };
  return {
    schema: undefined,
    record: { ...facts, outcome: 'unchecked', repairs: [], ...NO_RESULT },
  };
}

/** The calls of exports and logs, and of folders of them. */
export async function readCalls(paths: readonly string[], need: Need): Promise<CallSet> {
  const [input, calls] = [new LogInput(), new CallSet(need)];
  if (paths.length === 0) return calls;
  await input.add(paths);
  await calls.read(input);
  input.finish(paths);
  warnOfLeftOut(input, calls.records - calls.calls.length);
  return calls;
}

export function warnOfLeftOut({ logs }: LogInput, repeated: number): void {
  if (logs.skipped) warn(logs.skipped);
  if (repeated > 0)
    warn(`Left out ${plural(repeated, 'duplicate')}, since some calls are in more than one file.`);
}

/** Adds the calls in Toolmend's history, without the demo's and the doctor's. */
export async function readHistory(
  calls: CallSet,
  isWanted: IsWanted = () => true,
): Promise<LogFile[]> {
  const input = new LogInput({ isHistory: true });
  for (const { path } of (await listHistory(historyFolder())).toReversed())
    input.logs.addFound(path);
  const files = await calls.read(input, (it) => (!('source' in it) || isReal(it)) && isWanted(it));
  input.nameUnreadable();
  return files;
}
