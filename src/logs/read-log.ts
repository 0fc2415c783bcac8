import { LogError, type LogItem } from '../agents/log-format';
import { isLogged, type CallRecord, type Observation } from '../model/call';
import { listOf, plural } from '../util/text';
import { CallLines } from './call-lines';
import { checkLoggedCall, type LogCheckSettings } from './check-logged-call';
import { entriesOfLog } from './databases';
import type { Entry } from './entries';
import { LOG_FORMATS } from './formats';
import { LogParser, MAX_UNRECOGNISED } from './log-parser';
import { unlessTooDeep } from './too-deep';

const MAX_LISTED_LINES = 5;
/** An agent leaves files with only such entries beside its real logs. */
const SUMMARY_TYPES = new Set<unknown>(['summary', 'file-history-snapshot']);

/** The file is empty, or holds only a summary. */
export class EmptyLogError extends LogError {}

/** The file is of no format that Toolmend knows. */
export class NotALogError extends LogError {}

class SkippedLines {
  count = 0;
  private readonly first: number[] = [];

  add(line: number): void {
    if (++this.count <= MAX_LISTED_LINES) this.first.push(line);
  }

  /** Returns a phrase such as "2 damaged lines (1, 35)", or an empty list if there are none. */
  describe(noun: string): string[] {
    const lines = this.first.join(', ') + (this.count > MAX_LISTED_LINES ? ', …' : '');
    const where = this.count === 1 ? `line ${lines}` : lines;
    return this.count > 0 ? [`${plural(this.count, noun)} (${where})`] : [];
  }
}

/** Reads the calls of any known log as a stream, and keeps count of what it had to skip. */
export class LogReading {
  private readonly parser: LogParser;
  private readonly damaged = new SkippedLines();
  private readonly undecoded = new SkippedLines();
  private readonly callLines = new CallLines();
  private entries = 0;
  private summaries = 0;
  private line = 0;

  /** @param file The name under which a logged call's place is recorded. */
  constructor(
    private readonly bytes: AsyncIterable<Uint8Array>,
    private readonly settings: LogCheckSettings,
    private readonly file?: string,
  ) {
    this.parser = new LogParser(file);
  }

  /**
   * Yields the calls and any separately stored results. Throws a `LogError` if this is not a log.
   */
  async *changes(): AsyncGenerator<Observation> {
    for await (const entries of entriesOfLog(this.bytes, this.file)) {
      for (const entry of entries) {
        this.line = entry.line;
        for (const change of this.changesIn(entry)) yield change;
        if (++this.entries > MAX_UNRECOGNISED && !this.parser.format) throw this.notALog();
      }
    }
    if (this.summaries === this.entries)
      throw new EmptyLogError(this.entries === 0 ? 'It is empty.' : 'It holds only a summary.');
    if (!this.parser.format) throw this.notALog();
    yield* this.checked(this.line, () => this.parser.finish());
  }

  /** The position of the entry that produced the last change. */
  get place(): CallRecord['log'] {
    return this.file === undefined ? undefined : { file: this.file, line: this.line };
  }

  get formatName(): string {
    return this.parser.format?.name ?? '';
  }

  /** A sentence about what was skipped. Empty if nothing was. */
  get skipped(): string {
    const parts = [
      ...this.damaged.describe('damaged line'),
      ...this.undecoded.describe('line').map((lines) => `${lines} whose bytes are not UTF-8`),
      ...(this.parser.unknown > 0 ? [plural(this.parser.unknown, 'unknown record')] : []),
    ];
    return parts.length > 0 ? `Skipped ${listOf(parts, 'and')}.` : '';
  }

  private changesIn({ line, entry, isUndecoded, document, list }: Entry): Observation[] {
    if (!entry) {
      (isUndecoded ? this.undecoded : this.damaged).add(line);
      return [];
    }
    if (SUMMARY_TYPES.has(entry.type)) this.summaries++;
    if (this.file !== undefined) {
      if (document) this.callLines.noteDocument(document, line);
      this.callLines.note(entry, line);
    }
    return this.checked(line, () => this.parser.read(entry, list));
  }

  private checked(line: number, read: () => LogItem[]): Observation[] {
    const changes: Observation[] = [];
    const skip = (): void => this.damaged.add(line);
    for (const item of unlessTooDeep(read, skip) ?? []) {
      const change = unlessTooDeep(() => checkLoggedCall(item, this.settings), skip);
      if (!change) continue;
      if (this.file !== undefined && 'record' in change && this.needsPlace(change.record)) {
        const log = { file: this.file, line: this.callLines.take(change.record.callId) ?? line };
        Object.assign(change.record, { log });
      }
      changes.push(change);
    }
    return changes;
  }

  /**
   * Whether a record needs its log position, since two logs may describe one call. History files do
   * not count as logs.
   */
  private needsPlace(record: CallRecord): boolean {
    return isLogged(record) && !record.log && !this.settings.isHistory;
  }

  private notALog(): LogError {
    if (this.undecoded.count === this.entries)
      return new LogError('It is not UTF-8 text. Save it as UTF-8.');
    const expected = listOf([...new Set(LOG_FORMATS.map(({ name }) => name))], 'or');
    const cause =
      this.damaged.count === this.entries
        ? 'None of its lines is a valid JSON object'
        : 'It is JSON, but not a log that Toolmend knows';
    // The damaged line may be the one that would have told the format.
    const skipped = this.damaged.count < this.entries ? this.skipped : '';
    return new NotALogError(`${cause}. Expected ${expected}. ${skipped}`.trim());
  }
}
