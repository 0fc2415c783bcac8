import type { LogItem } from '../../agents/log-format';
import { DecodeError } from '../../util/decode';
import { linesFrom, readSpan } from '../../util/file-lines';
import { isObject, parseJson, type JsonObject } from '../../util/json';
import { CallLines } from '../call-lines';
import { LogParser } from '../log-parser';
import { unlessTooDeep } from '../too-deep';

const COMPARED_LENGTH = 64;

/** Reads a log that another program is still writing, each part once. */
export class LogTail {
  /** How much has been read. */
  offset = 0;
  private line = 0;
  private callLines = new CallLines();
  private parser: LogParser;
  /** The bytes just before `offset`, used to detect that the log has been rewritten. */
  private lastBytes = '';

  /**
   * @param reported How much of the file was reported before. That part is read only for context.
   */
  constructor(
    private readonly path: string,
    private reported: number,
    private readonly onError: (error: unknown) => void,
  ) {
    this.parser = new LogParser(path);
  }

  async read(size: number): Promise<LogItem[]> {
    if (size < this.reported || (await this.readLastBytes()) !== this.lastBytes) {
      [this.offset, this.reported, this.parser] = [0, 0, new LogParser(this.path)];
      [this.line, this.callLines] = [0, new CallLines()];
    }
    const items: LogItem[] = [];
    for await (const lines of linesFrom(this.path, this.offset)) {
      for (const { text, offset, length } of lines) {
        // A line that extends past the reported part is new, such as the snapshot in a rewritten
        // log.
        const isNew = offset + length >= this.reported;
        if (text === undefined && isNew)
          this.onError(new DecodeError(`${this.path} has a line whose bytes are not UTF-8.`));
        this.line++;
        const entry = parseJson(text ?? '');
        if (isObject(entry) && isNew) this.callLines.note(entry, this.line);
        const calls = isObject(entry) ? this.callsIn(entry) : [];
        if (isNew) for (const call of calls) items.push(this.withPlace(call));
        this.offset = offset + length + 1;
      }
    }
    this.lastBytes = await this.readLastBytes();
    return items.concat(this.parser.pending().map((call) => this.withPlace(call)));
  }

  private callsIn(entry: JsonObject): LogItem[] {
    const report = (): void =>
      this.onError(new RangeError(`Line ${this.line} of ${this.path} is nested too deeply.`));
    return unlessTooDeep(() => this.parser.read(entry), report) ?? [];
  }

  private withPlace(item: LogItem): LogItem {
    if (!('args' in item)) return item;
    return {
      log: { file: this.path, line: this.callLines.take(item.callId) ?? this.line },
      ...item,
    };
  }

  private readLastBytes(): Promise<string> {
    const length = Math.min(this.offset, COMPARED_LENGTH);
    return readSpan(this.path, { offset: this.offset - length, length });
  }
}
