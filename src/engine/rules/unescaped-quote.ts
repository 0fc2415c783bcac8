import type { Place } from '../place';
import type { Cursor } from '../text/cursor';
import { DOUBLE, isEscaped, KEY_AND_COLON, nextQuote, type QuoteStyle } from '../text/quotes';

const SPACE = /\s*/y;
const SPACE_OR_ESCAPED_SPACE = /(?:\s|\\[nrt]){0,2000}/y;
const COMMENT = /(?:\/\/|#)[^"\n]*(?:\n|$)|\/\*[^"]{0,2000}?\*\//y;
const QUOTED_KEY_AND_COLON = /["'“][^"'”\n]{1,200}["'”]\s*[:：]/y;
const ITEM_START = /["'“{[]/y;
const SWALLOWED_STRUCTURE = /["”]\s*[:：]|["”]\s*[,，]\s*(?:["'“]|\w+\s*[:=])|"\s+"|\}\{/;

/** Whether what follows the quote at `at` lets it close its string, as it would in JSON. */
export function endsString(cursor: Cursor, at: number): boolean {
  if (',}]'.includes(cursor.text.charAt(at + 1))) return true;
  const gap = cursor.peek(SPACE_OR_ESCAPED_SPACE, at + 1);
  const next = at + 1 + gap.length;
  if (next === cursor.text.length || ',，}]'.includes(cursor.text.charAt(next))) return true;
  if (gap !== '' && cursor.peek(COMMENT, next) !== '') return true;
  return cursor.closers.at(-1) === '}' && cursor.peek(QUOTED_KEY_AND_COLON, next) !== '';
}

/**
 * Finds the end of the string at the cursor, given that the quote at `first` is not it. Inner
 * quotes must come in pairs, so text that was cut or misquoted is not mistaken for a whole value.
 */
export function findRealEnd(
  cursor: Cursor,
  place: Place,
  style: QuoteStyle,
  first: number,
): number {
  const { text } = cursor;
  const start = cursor.at + 1;
  const refusal = (): Error => cursor.malformed(place, 'A quote in a string is not escaped', first);
  let inPair = false;
  let previous = start;
  for (let at = nextQuote(text, start, style); at >= 0; at = nextQuote(text, at + 1, style)) {
    if (inPair) inPair = false;
    else if (!isEscaped(text, at) && isFollowedByStructure(cursor, place, at + 1)) {
      if (looksMisread(text.slice(start, at), style)) throw refusal();
      return at;
    } else if (!standsAlone(text, previous, at)) {
      if (!couldOpenPair(text, at)) throw refusal();
      inPair = true;
    }
    previous = at + 1;
  }
  throw /[}\]]\s*$/.test(text.slice(-100)) ? refusal() : cursor.truncated(place, 'inside a string');
}

/** An inch mark, an apostrophe, or the end of a quotation that a curly quote began. */
function standsAlone(text: string, previous: number, at: number): boolean {
  if (text[at] !== '"') return /^\p{L}['’]\p{L}$/u.test(text.slice(at - 1, at + 2));
  if (/^\d"(?:[ )]|x\d)/.test(text.slice(at - 1, at + 3))) return true;
  const before = text.slice(previous, at);
  const opened = Math.max(before.lastIndexOf('„'), before.lastIndexOf('“'));
  return opened >= 0 && !before.includes('”', opened) && !/„.*“/.test(before.slice(-200));
}

/** Not so in `"a" + "b"`, `"a".upper()` or `"a""b"`, where the string really did end. */
function couldOpenPair(text: string, at: number): boolean {
  const before = text.charAt(at - (isEscaped(text, at) ? 2 : 1));
  const after = text.slice(at + 1, at + 40);
  if (/^\s*\+/.test(after)) return false;
  if (after.startsWith('"') && (/\w/.test(before) || /^"\w/.test(after))) return false;
  return '([='.includes(before) || !/^(?:[\s,;)\]}:]|\.\w+\()/.test(after);
}

function looksMisread(body: string, style: QuoteStyle): boolean {
  if (SWALLOWED_STRUCTURE.test(body)) return true;
  if (style !== DOUBLE) return /['’]\s*[:：]|['’]\s*,\s*['‘]/.test(body);
  // `""text""` and `"""text"""` may be doubled delimiters.
  return (
    body.startsWith('""') || (body.startsWith('"') && body.indexOf('"', 1) === body.length - 1)
  );
}

/** Whether the text goes on with the next member or item, or closes what is open. */
function isFollowedByStructure(cursor: Cursor, place: Place, from: number): boolean {
  const { text, closers } = cursor;
  const skipSpace = (at: number): number => at + cursor.peek(SPACE, at).length;
  let at = from;
  for (let level = closers.length - 1; level >= 0; level--) {
    at = skipSpace(at);
    const hasComma = text[at] === ',' || text[at] === '，';
    if (hasComma) at = skipSpace(at + 1);
    if (text[at] === closers[level]) at++;
    else if (!hasComma) return false;
    else if (closers[level] === ']') return cursor.peek(ITEM_START, at) !== '';
    else {
      KEY_AND_COLON.lastIndex = at;
      const key = KEY_AND_COLON.exec(text)?.[1];
      if (key === undefined) return false;
      const isSibling = level === closers.length - 1;
      return !isSibling || cursor.context.guide.declares(place.parent ?? place, key);
    }
  }
  return !text.includes('"', at);
}
