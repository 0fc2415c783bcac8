import { listHistory } from '../../../history/folder';
import { historyFolder } from '../../../history/home';
import type { LogFile } from '../../../logs/log-files';
import { isReal, type CallRecord, type LateResult, type RecordedCall } from '../../../model/call';
import { Fold, summaryOfCall, wholeCall, withResult } from '../../../model/fold';
import { compareResults, mergeResults } from '../../../model/result';
import { summaryOf, type Summary } from '../../../model/summary';
import { addTo } from '../../../util/groups';
import { copyOf, plural, shortenMiddle } from '../../../util/text';
import { warn } from '../output/terminal';
import { LogInput } from './log-input';
import { errorMasker } from './masked-errors';

type Entry = Summary & {
  readonly file: LogFile;
  /** How many records of its file came before it. */
  readonly position: number;
  /** Where it was read from. */
  readonly place: CallRecord['log'];
  /** Whether its result has a text, which `result` need not hold. */
  readonly hasText: boolean;
};

/** `place` is its `log`, or else where the export or the history has it. */
export type FoundCall = Summary & Pick<Entry, 'place'>;

interface Choice {
  /** Whether `whole` will be used, for which pipes and late results have to be kept. */
  readonly willRead?: boolean;
  /** Keeps the masked error of each call that did not work, as its `result`. */
  readonly keepsErrors?: boolean;
}

const MAX_ERROR_LENGTH = 1000;

/**
 * The calls of some logs, exports and histories. A result may stand anywhere, even in another file, so all
 * are read for their summaries first. Only a command that needs the whole calls reads them again.
 */
export class CallSet {
  private readonly fold = new Fold<Entry>();
  private readonly latestWithId = new Map<string, Entry>();
  private readonly earlyResults = new Map<string, LateResult[]>();
  private readonly inputs = new Map<LogFile, LogInput>();
  /** How many records were read, of which several may be of one call. */
  records = 0;

  constructor(private readonly choice: Choice = {}) {}

  get calls(): FoundCall[] {
    return Array.from(this.fold.calls(), (records) => {
      const call = summaryOfCall(records);
      const teller = records.reduce((a, b) => (compareResults(b, a) > 0 ? b : a));
      return { ...call, place: teller.log ?? call.log ?? teller.place };
    });
  }

  /** How many calls these files tell of. */
  countIn(files: readonly LogFile[]): number {
    const chosen = new Set(files);
    return [...this.fold.calls()].filter((records) => records.some(({ file }) => chosen.has(file)))
      .length;
  }

  /** Gives the files that were read to their end. */
  async read(
    input: LogInput,
    isWanted = (_record: CallRecord): boolean => true,
  ): Promise<LogFile[]> {
    const { willRead = false, keepsErrors } = this.choice;
    const mask = keepsErrors ? errorMasker() : undefined;
    const unwanted = new Set<string>();
    const read: LogFile[] = [];
    for (const file of input.logs.files) {
      const [reading, before] = [input.open(file, willRead), input.read];
      let position = -1;
      this.inputs.set(file, input);
      for await (const change of input.changesOf(file, reading)) {
        if ('record' in change) {
          position++;
          if (isWanted(change.record))
            this.add(change.record, mask?.(change), file, position, reading.place);
          else unwanted.add(change.record.id);
        } else if (this.latestWithId.has(change.id)) this.addResult(change, mask?.(change));
        else if (!unwanted.has(change.id)) addTo(this.earlyResults, change.id, change);
      }
      if (input.read > before) read.push(file);
    }
    for (const early of this.earlyResults.values())
      for (const it of early) this.addResult(it, mask?.(it));
    return read;
  }

  /** Each call with its texts and its schema, in the order of the files. */
  async *whole(): AsyncGenerator<RecordedCall & Pick<Entry, 'place'>> {
    const calls = [...this.fold.calls()];
    // The first record brings its own text. Another's is fetched beforehand if it could be the better one.
    const tellers = calls.flatMap(([first, ...others]) =>
      others.filter(
        (it) =>
          it.hasText &&
          it.result === undefined &&
          !(first.hasText && compareResults(first, it) >= 0),
      ),
    );
    for await (const [entry, { record }] of this.readAgain(tellers))
      Object.assign(entry, { result: record.result });
    for await (const [entry, { record, schema }] of this.readAgain(calls.map(([first]) => first))) {
      const [, ...others] = this.fold.recordsOf(entry);
      yield {
        ...wholeCall({ record: withResult(record, entry), schema }, others),
        place: entry.place,
      };
    }
  }

  private async *readAgain(entries: readonly Entry[]): AsyncGenerator<[Entry, RecordedCall]> {
    const byFile = new Map<LogFile, Entry[]>();
    for (const entry of entries) addTo(byFile, entry.file, entry);
    for (const [file, input] of this.inputs) {
      // A log may have grown since, which moves only the calls that were still waiting at its end.
      const wanted = new Map<string, Entry[]>();
      for (const entry of byFile.get(file) ?? []) addTo(wanted, entry.id, entry);
      if (wanted.size === 0) continue;
      let position = -1;
      for await (const change of input.open(file, true).changes()) {
        if (!('record' in change)) continue;
        position++;
        const namesakes = wanted.get(change.record.id) ?? [];
        const at = namesakes.findIndex((it) => it.position <= position);
        for (const entry of at < 0 ? [] : namesakes.splice(at, 1)) yield [entry, change];
        if (namesakes.length === 0 && wanted.delete(change.record.id) && wanted.size === 0) break;
      }
    }
  }

  private add(
    record: CallRecord,
    error: string | undefined,
    file: LogFile,
    position: number,
    place: Entry['place'],
  ): void {
    const hasText = record.result !== undefined;
    const entry = Object.assign(summaryOf(record), {
      preview: '',
      result: brief(error),
      file,
      position,
      place,
      hasText,
    });
    this.records++;
    this.fold.add(entry);
    this.latestWithId.set(record.id, entry);
  }

  /** A result is of the latest call with its id, since files that scripts wrote reuse theirs. */
  private addResult({ id, result }: LateResult, error: string | undefined): void {
    const entry = this.latestWithId.get(id);
    const kept = this.choice.willRead ? result : { ...result, result: brief(error) };
    if (entry) this.fold.add(Object.assign(entry, mergeResults(entry, kept)));
  }
}

const brief = (error: string | undefined): string | undefined =>
  error && copyOf(shortenMiddle(error, MAX_ERROR_LENGTH));

/** The calls of exports and logs, and of folders of them. */
export async function readCalls(paths: readonly string[], choice?: Choice): Promise<CallSet> {
  const [input, calls] = [new LogInput(), new CallSet(choice)];
  await input.add(paths);
  await calls.read(input);
  input.finish(paths);
  if (input.logs.skipped) warn(input.logs.skipped);
  const repeated = calls.records - calls.calls.length;
  if (repeated > 0) warn(`Left out ${plural(repeated, 'call')} that had been read already.`);
  return calls;
}

/** Adds the calls in Toolmend's history, without the demo's and the doctor's. */
export async function readHistory(
  calls: CallSet,
  isWanted = (_record: CallRecord): boolean => true,
): Promise<LogFile[]> {
  const input = new LogInput({ isHistory: true });
  for (const { path } of (await listHistory(historyFolder())).toReversed())
    input.logs.addFound(path);
  const files = await calls.read(input, (record) => isReal(record) && isWanted(record));
  input.nameUnreadable();
  return files;
}

/** A call that does not say where it was first read from is given its place in the user's file. */
export function withPlace({
  record,
  schema,
  place,
}: RecordedCall & Pick<Entry, 'place'>): RecordedCall {
  return { schema, record: record.log ? record : { ...record, log: place } };
}
