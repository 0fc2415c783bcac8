import type { JsonObject } from '../engine/types';
import { listOf, plural } from '../engine/words';
import type { Call } from '../history/record';
import { readEntries } from './entries';
import { LOG_FORMATS } from './formats';
import { judge, type Judge } from './judge';
import { LogError, type Found, type LogFormat, type LogReader } from './log-format';

/** A file that shows no sign of a format in this many lines is not read to its end. */
const MAX_UNRECOGNISED = 200;
const MAX_LISTED_LINES = 5;

/** Takes a log's entries one by one, and finds out its format from them. */
export class LogParser {
  format: LogFormat | undefined;
  /** Entries that are JSON, but no part of the format. */
  unknown = 0;
  private reader: LogReader | undefined;
  private readonly early: JsonObject[] = [];

  read(entry: JsonObject): Found[] {
    if (this.reader) {
      const found = this.reader.read(entry);
      if (!found) this.unknown++;
      return found ?? [];
    }
    if (this.early.length < MAX_UNRECOGNISED) this.early.push(entry);
    this.format = LOG_FORMATS.find((format) => format.recognises(entry));
    this.reader = this.format?.createReader();
    return this.reader ? this.early.splice(0).flatMap((it) => this.read(it)) : [];
  }

  pending(): Found[] {
    return this.reader?.pending?.() ?? [];
  }

  finish(): Found[] {
    return this.reader?.finish() ?? [];
  }
}

/** Reads the calls of any known log as a stream, and keeps count of what it had to skip. */
export class LogReading {
  private readonly parser = new LogParser();
  private readonly damagedLines: number[] = [];
  private damaged = 0;
  private entries = 0;

  constructor(
    private readonly bytes: AsyncIterable<Uint8Array>,
    private readonly settings: Judge,
  ) {}

  /** Throws a `LogError` if the file is not a log. */
  async *calls(): AsyncGenerator<Call> {
    let lastLine = 0;
    for await (const { line, entry } of readEntries(this.bytes)) {
      lastLine = line;
      if (entry) yield* this.judged(line, () => this.parser.read(entry));
      else this.countDamaged(line);
      if (++this.entries > MAX_UNRECOGNISED && !this.parser.format) break;
    }
    if (!this.parser.format) throw this.notALog();
    yield* this.judged(lastLine, () => this.parser.finish());
  }

  get formatName(): string {
    return this.parser.format?.name ?? '';
  }

  /** A sentence, or nothing if nothing was skipped. */
  get skipped(): string {
    const lines = this.damagedLines.join(', ') + (this.damaged > MAX_LISTED_LINES ? ', …' : '');
    const parts = [
      ...(this.damaged > 0 ? [`${plural(this.damaged, 'damaged line')} (${lines})`] : []),
      ...(this.parser.unknown > 0 ? [plural(this.parser.unknown, 'unknown record')] : []),
    ];
    return parts.length > 0 ? `Skipped ${listOf(parts, 'and')}.` : '';
  }

  private *judged(line: number, read: () => Found[]): Generator<Call> {
    for (const found of this.attempt(line, read) ?? []) {
      const call = this.attempt(line, () => judge(found, this.settings));
      if (call) yield call;
    }
  }

  /** JSON can be parsed at a depth at which it cannot be walked. That costs one call, not the file. */
  private attempt<T>(line: number, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.countDamaged(line);
      return undefined;
    }
  }

  private countDamaged(line: number): void {
    if (++this.damaged <= MAX_LISTED_LINES) this.damagedLines.push(line);
  }

  private notALog(): LogError {
    if (this.entries === 0) return new LogError('It is empty.');
    const expected = listOf(
      LOG_FORMATS.map(({ name }) => name),
      'or',
    );
    const cause =
      this.damaged === this.entries
        ? 'It holds no JSON objects'
        : 'It is JSON, but not a log that Toolmend knows';
    // The damaged line may be the one that would have told the format.
    const skipped = this.damaged < this.entries ? this.skipped : '';
    return new LogError(`${cause}. Expected ${expected}. ${skipped}`.trim());
  }
}
