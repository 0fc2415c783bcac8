import { isObject, parseJson } from '../../engine/json';
import { linesFrom, readSpan } from '../../history/store/file-lines';
import type { Found } from '../log-format';
import { LogParser } from '../read-log';

const LANDMARK_LENGTH = 64;

/** Reads a log that another program is still writing, each part once. */
export class LogTail {
  /** How much has been read. */
  offset = 0;
  private parser = new LogParser();
  /** The bytes before `offset`, by which a log that has been written anew is noticed. */
  private landmark = '';

  /** @param reported How much of the file an earlier run has reported. It is only read for its context. */
  constructor(
    private readonly path: string,
    private reported: number,
  ) {}

  async read(size: number): Promise<Found[]> {
    if (size < this.reported || (await this.readLandmark()) !== this.landmark) {
      [this.offset, this.reported, this.parser] = [0, 0, new LogParser()];
    }
    const found: Found[] = [];
    for await (const lines of linesFrom(this.path, this.offset)) {
      for (const { text, offset, length } of lines) {
        const entry = parseJson(text);
        const calls = isObject(entry) ? this.parser.read(entry) : [];
        if (offset >= this.reported) for (const call of calls) found.push(call);
        this.offset = offset + length + 1;
      }
    }
    this.landmark = await this.readLandmark();
    return found.concat(this.parser.pending());
  }

  private readLandmark(): Promise<string> {
    const length = Math.min(this.offset, LANDMARK_LENGTH);
    return readSpan(this.path, { offset: this.offset - length, length });
  }
}
