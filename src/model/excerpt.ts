import { shortenMiddle } from '../util/text';
import type { CallResult } from './result';

const MAX_LENGTH = 4000;
/** How much of an excerpt may be used for lines from the middle of the text. */
const MAX_MIDDLE_LENGTH = 800;
const MAX_MIDDLE_LINE = 300;
/** The line that stands where text was left out. */
export const GAP = '…';
/** Matches a word that signals an error, even right after a colour code, which ends in `m`. */
const ERROR_WORD =
  /(?:\b|(?<=\dm))(?:error|fail|failed|fatal|panicked|traceback|not found|no such|denied)\b|[a-z](?:Error|Exception):/gi;

/**
 * Shortens a long result for storage. It keeps the start and the end and, for a failure, some error
 * lines in between.
 */
export function withExcerpt<T extends CallResult>(whole: T): T {
  const { result: text, fate } = whole;
  if (text === undefined || text.length <= MAX_LENGTH) return whole;
  const edge = (MAX_LENGTH - MAX_MIDDLE_LENGTH) / 2;
  const middle = fate === 'failed' ? errorLinesIn(text.slice(edge, -edge)) : '';
  const gap = `\n${GAP}\n`;
  const result = middle
    ? shortenMiddle(text, 2 * edge, gap + middle + gap)
    : shortenMiddle(text, MAX_LENGTH, gap);
  return { ...whole, result, resultLength: whole.resultLength ?? text.length };
}

/** Returns the first whole error lines that fit, with a gap marker between non-adjacent ones. */
function errorLinesIn(text: string): string {
  let [kept, lastEnd] = ['', -2];
  ERROR_WORD.lastIndex = 0;
  for (let word = ERROR_WORD.exec(text); word; word = ERROR_WORD.exec(text)) {
    const [start, end] = [text.lastIndexOf('\n', word.index) + 1, text.indexOf('\n', word.index)];
    if (end < 0) break;
    ERROR_WORD.lastIndex = end;
    if (start === 0 || end - start > MAX_MIDDLE_LINE) continue;
    const joint = kept === '' ? '' : start === lastEnd + 1 ? '\n' : `\n${GAP}\n`;
    if (kept.length + end - start + 10 > MAX_MIDDLE_LENGTH) break;
    [kept, lastEnd] = [kept + joint + text.slice(start, end), end];
  }
  return kept;
}
