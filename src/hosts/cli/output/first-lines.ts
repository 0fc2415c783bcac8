import { plural } from '../../../util/text';

const MAX_LINES = 20;

/** Keeps as many lines as are worth printing at once, and counts the rest. */
export class FirstLines {
  private readonly kept: string[] = [];
  private leftOut = 0;

  get isEmpty(): boolean {
    return this.kept.length === 0;
  }

  has(line: string): boolean {
    return this.kept.includes(line);
  }

  add(line: string): void {
    if (this.kept.length < MAX_LINES) this.kept.push(line);
    else this.leftOut++;
  }

  /** @param advice Where to see what is left out. */
  shown(noun: string, advice = ''): string[] {
    if (this.leftOut === 0) return this.kept;
    return [...this.kept, `Not shown: ${plural(this.leftOut, `more ${noun}`)}. ${advice}`.trim()];
  }
}
