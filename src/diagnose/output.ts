import { stripVTControlCharacters } from 'node:util';
import { GAP } from '../model/excerpt';
import { copyOf, countOf, shorten } from '../util/text';
import { hasTranslatedError, inEnglish } from './translations';

/** Lines are cut to this length, which fits any error and bounds the cost of slow patterns. */
const MAX_LINE_LENGTH = 500;
/**
 * What Docker, Compose, Turborepo, pnpm and concurrently put before each line of the programs that
 * they run, and what `uniq -c` and `grep -n` put before an error.
 */
const RUNNER_PREFIX =
  /^(?:#\d+ \d+\.\d+ |[\w.-]+-\d+ +\| |[@\w/-]+:(?:[\w-]+:)?(?:build|test|lint|dev|check[\w-]*|type-?check): |[\w.-]+\/[\w./-]+ [\w:-]+: (?=.*(?:error TS|FAIL ))|\[\d+\] |(?: +\d+ |\d+:)(?=error[[:]|\S+\(\d+,\d+\): error ))/;

/** A program's output as a terminal shows it. */
export class Output {
  /** The text in which signs are searched for. */
  readonly text: string;
  /** The lines, with the system's errors in English. */
  readonly lines: readonly string[];
  private readonly shown: readonly string[];

  constructor(printed: string) {
    const plain = printed.includes('\x1b') ? stripVTControlCharacters(printed) : printed;
    this.shown = plain
      .split(/\r*\n|\r/)
      .map((line) => shorten(line, MAX_LINE_LENGTH).trimEnd())
      // A truncated line is dropped, since half a line may mean something different.
      .map((line, at, all) => (all[at + 1] === GAP && at > 0 ? GAP : line));
    this.lines = hasTranslatedError(plain) ? this.shown.map(inEnglish) : this.shown;
    this.text = this.lines.map((line) => line.replace(RUNNER_PREFIX, '')).join('\n');
  }

  lineNumberAt(offset: number): number {
    return countOf(this.text.slice(0, offset), '\n');
  }

  /** Returns a copy of a line, so that keeping it does not keep the whole output in memory. */
  line(number: number): string | undefined {
    return copyOf(this.shown[number]?.trim() ?? '') || undefined;
  }

  firstLineLike(pattern: Pick<RegExp, 'test'>): string | undefined {
    return this.line(this.lines.findIndex((it) => pattern.test(it)));
  }
}
