import type { Place } from '../place';
import { closeString } from '../rules/completed-truncation';
import { controlCharacterReason, hasControlCharacter } from '../rules/control-character';
import { chooseBackslashReading, hasInvalidEscape, isDecodedPath } from '../rules/invalid-escape';
import { endsString, findRealEnd } from '../rules/unescaped-quote';
import type { Cursor } from './cursor';
import { hasEscapeInInnerQuotes, toJsonString } from './escapes';
import { DOUBLE, nextQuote, nextUnescapedQuote, OVER_ESCAPED, type QuoteStyle } from './quotes';

const REQUOTED = 'Replaced the quotes with the double quotes that JSON uses.';

/** Reads a key, which must be sound but for its quotes. */
export function readQuotedKey(cursor: Cursor, parent: Place, style: QuoteStyle): string {
  const start = cursor.at;
  const { body, close } = firstReading(cursor, style);
  if (close < 0) throw cursor.truncated(parent, 'inside a key');
  if (hasControlCharacter(body) || hasInvalidEscape(body, style)) {
    throw cursor.illegal(parent, 'A key holds a line break or a backslash that is not escaped');
  }
  const text = toJsonString(body, 'mixed', style.open);
  const key = JSON.parse(text) as string;
  cursor.at = close + 1;
  if (style !== DOUBLE) {
    cursor.record('relaxed-syntax', parent.child(key), REQUOTED, { start, end: cursor.at, text });
  }
  return key;
}

/** Reads a string value, and mends it with one edit however many faults it has. */
export function readString(cursor: Cursor, place: Place, style: QuoteStyle): void {
  const start = cursor.at;
  let { body, close } = firstReading(cursor, style);
  const isCut = close < 0;
  const hasBareQuotes = !isCut && style !== OVER_ESCAPED && !endsString(cursor, close);
  if (isCut) {
    body = closeString(cursor, place, body, style);
    close = cursor.text.length - 1;
  } else if (hasBareQuotes) {
    close = findRealEnd(cursor, place, style, close);
    body = cursor.text.slice(start + 1, close);
  }
  if (style === OVER_ESCAPED && (body.includes('\\') || cursor.text[close - 1] !== '\\')) {
    throw cursor.malformed(place, 'The quotes around a value must not be escaped');
  }

  const hasControl = hasControlCharacter(body);
  const hasBadEscape = hasInvalidEscape(body, style);
  if ((hasBareQuotes || body.includes('\n')) && hasEscapeInInnerQuotes(body)) {
    const complaint = 'Line breaks or quotes are not escaped, so \\n could be text or a line break';
    throw cursor.illegal(place, complaint);
  }
  const reading = hasBadEscape ? chooseBackslashReading(cursor, place, body, style) : 'mixed';
  if (!hasBadEscape && isDecodedPath(body, place, cursor.context.options)) {
    // Where line breaks or quotes were left bare, so were the backslashes.
    if (hasControl || hasBareQuotes) throw cursor.illegal(place, 'Backslashes are not escaped');
    cursor.decodedPath ??= place;
  }
  cursor.at = close + 1;
  if (style === DOUBLE && !isCut && !hasBareQuotes && !hasControl && !hasBadEscape) return;

  const edit = { start, end: cursor.at, text: toJsonString(body, reading, style.open) };
  if (style !== DOUBLE) cursor.record('relaxed-syntax', place, REQUOTED, edit);
  if (hasBadEscape) {
    cursor.record('invalid-escape', place, 'Kept backslashes that were not escaped.', edit);
  }
  if (hasControl) cursor.record('control-character', place, controlCharacterReason(body), edit);
  if (hasBareQuotes) {
    cursor.record('unescaped-quote', place, 'Kept quotes that are part of the text.', edit);
  }
  if (isCut) cursor.record('completed-truncation', place, 'Closed a cut-off string.', edit);
}

/** The string as JSON would delimit it. `close` is -1 if it runs to the end of the text. */
function firstReading({ text, at }: Cursor, style: QuoteStyle): { body: string; close: number } {
  const from = at + style.open.length;
  const close = (style === OVER_ESCAPED ? nextQuote : nextUnescapedQuote)(text, from, style);
  const end = style === OVER_ESCAPED && text[close - 1] === '\\' ? close - 1 : close;
  return { body: text.slice(from, close < 0 ? undefined : end), close };
}
