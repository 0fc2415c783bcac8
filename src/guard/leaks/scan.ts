export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Searching further, from each line of a model that repeats itself, would take quadratic time. */
const MAX_QUOTED = 100;
const SPACE = /\s*/y;

/** At `at` for a sticky pattern, and from there on for a global one. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text) ?? undefined;
}

export function skipSpace(text: string, at: number): number {
  return at + (matchAt(SPACE, text, at)?.[0].length ?? 0);
}

/**
 * Each `close` after `at` that could end an element opened just before. One that pairs with an
 * `open` in between cannot: a value may quote the very markup that it is written in.
 */
export function* ownEnds(text: string, at: number, open: RegExp, close: RegExp): Generator<Span> {
  const tags = new RegExp(`(${close.source})|${open.source}`, 'g');
  tags.lastIndex = at;
  let [depth, quoted] = [0, 0];
  for (const { 0: tag, 1: closing, index } of text.matchAll(tags)) {
    if (closing === undefined && ++quoted > MAX_QUOTED) return;
    if (closing === undefined) depth++;
    else if (depth > 0) depth--;
    else yield { from: index, to: index + tag.length };
  }
}
