import { stripVTControlCharacters } from 'node:util';
import { GAP } from '../model/excerpt';
import { copyOf, countOf, shorten } from '../util/text';

/** No program's error is longer, and the patterns need not be linear within a line. */
const MAX_LINE_LENGTH = 500;
/** What Docker, Compose, Turborepo, pnpm and concurrently put before each line of the programs that they run. */
const RUNNER_PREFIX =
  /^(?:#\d+ \d+\.\d+ |[\w.-]+-\d+ +\| |[@\w/-]+:(?:[\w-]+:)?(?:build|test|lint|dev|check[\w-]*|type-?check): |[\w.-]+\/[\w./-]+ [\w:-]+: (?=.*(?:error TS|FAIL ))|\[\d+\] )/;

/** A program's output as a terminal shows it. */
export class Output {
  /** What signs are looked for in. */
  readonly text: string;
  readonly lines: readonly string[];

  constructor(printed: string) {
    const plain = printed.includes('\x1b') ? stripVTControlCharacters(printed) : printed;
    this.lines = plain
      .split(/\r*\n|\r/)
      .map((line) => shorten(line, MAX_LINE_LENGTH).trimEnd())
      // Half a line may say something else than the whole.
      .map((line, at, all) => (all[at + 1] === GAP && at > 0 ? GAP : line));
    this.text = this.lines.map((line) => line.replace(RUNNER_PREFIX, '')).join('\n');
  }

  lineNumberAt(offset: number): number {
    return countOf(this.text.slice(0, offset), '\n');
  }

  /** A copy, since it outlives the output. */
  line(number: number): string | undefined {
    return copyOf(this.lines[number]?.trim() ?? '') || undefined;
  }

  firstLineLike(pattern: Pick<RegExp, 'test'>): string | undefined {
    return this.line(this.lines.findIndex((it) => pattern.test(it)));
  }
}
