import { closingQuotes, type Span, type Unescaped } from './unescaped';

/** What viewers and `grep -n` put before a line, and then the sign of a diff. */
const MARK =
  /(?<=^|[\n"])(?: {0,8}(?:[\w./-]{1,200}[:-])?\d{1,7}(?:[→\t:]| ?\||-|\.? (?=[+-] ?|  )|\. ))?([+-](?![+-]))?/g;
const HAS_MARK = /\n(?: {0,8}(?:[\w./-]{1,200}[:-])?\d{1,7}[→\t:|. -]|[+-])/;

/** A text without its line marks, and the position of each of its characters in the marked text. */
export interface Unmarked {
  readonly view: Unescaped;
  readonly places: readonly number[];
}

/** Returns the file without line numbers, or the two sides of a diff. Unmarked text gives none. */
export function withoutLineMarks(view: Unescaped): Unmarked[] {
  const { text } = view;
  if (!HAS_MARK.test(text)) return [];
  const marks = [...text.matchAll(MARK)].filter(
    ({ 0: mark, index }) => mark !== '' && (text[index - 1] !== '"' || !view.closing[index - 1]),
  );
  const signs = new Set(marks.map(([, sign]) => sign));
  const otherSides = signs.has('+') && signs.has('-') ? ['+', '-'] : [''];
  return otherSides.map((other) =>
    without(
      view,
      marks.map(({ 0: mark, 1: sign, index }) => ({
        start: index,
        end:
          sign === other && text[index - 1] === '\n'
            ? text.indexOf('\n', index) + 1 || text.length
            : index + mark.length,
        isSigned: sign !== undefined && sign !== other,
      })),
    ),
  );
}

/** Removes the marks, replacing a diff's sign with the space that its other lines begin with. */
function without(view: Unescaped, cuts: readonly (Span & { isSigned: boolean })[]): Unmarked {
  const places: number[] = [];
  let [text, at] = ['', 0];
  const keep = (end: number): void => {
    text += view.text.slice(at, end);
    while (at < end) places.push(at++);
  };
  for (const { start, end, isSigned } of cuts) {
    if (start < at) continue;
    keep(start);
    at = end;
    if (!isSigned) continue;
    text += ' ';
    places.push(end - 1);
  }
  keep(view.text.length);
  const levels = Uint8Array.from(places, (it) => view.levels[it] ?? 0);
  return { view: { ...view, text, levels, closing: closingQuotes(text, levels) }, places };
}
