import { diffWordsWithSpace } from 'diff';
import type { TextEdit } from '../../engine/types';

const QUOTES = /["'“”‘’＂]/;
/** A general diff takes quadratic time, so beyond this the rest is shown as replaced. */
const MAX_GENERAL_LENGTH = 4000;

/**
 * The small edits that turn `before` into `after`. Nearly all repairs only add or remove quotes
 * and escapes, which one pass can line up however long the text is.
 */
export function align(before: string, after: string, { keepSpacing = false } = {}): TextEdit[] {
  const edits: TextEdit[] = [];
  let [from, to] = [0, 0];
  while (from < before.length || to < after.length) {
    if (before[from] === after[to]) [from, to] = [from + 1, to + 1];
    else if (keepSpacing && before[from] === ' ') from++;
    else {
      const step = escapingStep(before.slice(from, from + 6), after.slice(to, to + 6));
      if (!step) return edits.concat(generalEdits(before, from, after.slice(to)));
      edits.push({ start: from, end: from + step[0], text: after.slice(to, to + step[1]) });
      [from, to] = [from + step[0], to + step[1]];
    }
  }
  return edits;
}

/** Returns how many characters to take from each side if they differ only in escaping. */
function escapingStep(before: string, after: string): [number, number] | undefined {
  const [old, next] = [before.charAt(0), after.charAt(0)];
  const escapeOf = (char: string): string => JSON.stringify(char).slice(1, -1);
  if (old !== '' && old < ' ' && after.startsWith(escapeOf(old))) return [1, escapeOf(old).length];
  if (next !== '' && next < ' ' && before.startsWith(escapeOf(next)))
    return [escapeOf(next).length, 1];
  if (/^\\u[\da-f]{4}/i.test(before) && JSON.parse(`"${before}"`) === next) return [6, 1];
  if (old === '\\') return [1, 0];
  if (next === '\\') return [0, 1];
  if (QUOTES.test(old)) return [1, QUOTES.test(next) ? 1 : 0];
  return next === '"' ? [0, 1] : undefined;
}

function generalEdits(before: string, from: number, after: string): TextEdit[] {
  const rest = before.slice(from);
  if (rest.length + after.length > MAX_GENERAL_LENGTH)
    return [{ start: from, end: before.length, text: after }];
  const edits: TextEdit[] = [];
  let at = from;
  for (const { value, added, removed } of diffWordsWithSpace(rest, after)) {
    const end = added ? at : at + value.length;
    if (added || removed) edits.push({ start: at, end, text: added ? value : '' });
    at = end;
  }
  return edits;
}
