/** A passage that shares fewer of its words than this counts as unrelated rather than changed. */
const MIN_LIKENESS = 0.5;
/** Matches a line number such as `    12\t`, `12→`, `12. ` or `00012| `. */
const LINE_NUMBER = /^ *(\d+)(?:\t|→|[.:|] ?| \| ?)/;

export interface Passage {
  /** Whole lines with their original line endings, except after the last. */
  readonly text: string;
  /** The number of the passage's first line, counted from 1. */
  readonly line: number;
  /** How similar the passage is, where 1 means exactly the same words. */
  readonly likeness: number;
}

const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}_]+|\S/gu) ?? [];

/**
 * Finds the passage with as many lines as `wanted` that shares the most words with it, in linear
 * time.
 */
export function findNearest(wanted: string, within: string): Passage | undefined {
  const lines = within.split('\n');
  const height = Math.min(wanted.trim().split('\n').length, lines.length);
  /** How many more of each word the run needs. */
  const lacking = new Map<string, number>();
  const wantedWords = wordsOf(wanted);
  for (const word of wantedWords) lacking.set(word, (lacking.get(word) ?? 0) + 1);
  let [shared, size] = [0, 0];
  const count = (line: string | undefined, sign: 1 | -1): void => {
    for (const word of wordsOf(line ?? '')) {
      size += sign;
      const before = lacking.get(word);
      if (before === undefined) continue;
      lacking.set(word, before - sign);
      if (Math.max(before, before - sign) > 0) shared += sign;
    }
  };

  let best = { likeness: 0, start: 0 };
  for (const [end, line] of lines.entries()) {
    count(line, 1);
    count(lines[end - height], -1);
    // Extra words in the passage count for less, since an edit may quote only part of a line.
    const likeness = shared / (wantedWords.length + (size - shared) / 8);
    if (end >= height - 1 && likeness > best.likeness) best = { likeness, start: end - height + 1 };
  }
  if (best.likeness < MIN_LIKENESS) return undefined;
  const text = lines.slice(best.start, best.start + height).join('\n');
  return { text: text.replace(/\r$/, ''), line: best.start + 1, likeness: best.likeness };
}

/**
 * Strips the line numbers from a tool's result, and returns the text and its first line's number.
 */
export function withoutLineNumbers(result: string): {
  text: string;
  firstLine: number | undefined;
} {
  const lines = result.split('\n');
  const numbered = lines.flatMap((line) => {
    const [prefix, number] = LINE_NUMBER.exec(line) ?? [];
    return prefix === undefined
      ? []
      : [{ number: Number(number), text: line.slice(prefix.length) }];
  });
  const firstLine = numbered[0]?.number ?? 0;
  const isNumbered =
    numbered.length > lines.length / 2 &&
    numbered.every(({ number }, at) => number === firstLine + at);
  return isNumbered
    ? { text: numbered.map(({ text }) => text).join('\n'), firstLine }
    : { text: result, firstLine: undefined };
}
