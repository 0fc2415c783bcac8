import type { JsonPath } from '../json-path';
import type { Cursor } from './cursor';
import { hasControlCharacter, hasInvalidEscape, toJsonString } from './escapes';
import {
  DOUBLE,
  isEscaped,
  nextQuote,
  nextUnescapedQuote,
  OVER_ESCAPED,
  TOKEN,
  type QuoteStyle,
} from './quotes';
import { endsString, findRealEnd } from './string-end';

export const REQUOTED = 'Replaced the quotes with the double quotes that JSON uses.';

/** Reads a key, which must be valid apart from the style of its quotes. */
export function readQuotedKey(cursor: Cursor, parent: JsonPath, style: QuoteStyle): string {
  const start = cursor.at;
  const { body, close } = firstReading(cursor, style);
  if (close < 0) throw cursor.truncated(parent, 'inside a key');
  if (hasControlCharacter(body) || hasInvalidEscape(body, style.open)) {
    throw cursor.illegal(parent, 'A key holds a line break or a backslash that is not escaped');
  }
  cursor.at = close + 1;
  if (style === DOUBLE && !body.includes('\\')) return body;
  const text = toJsonString(body, 'escaped', style.open);
  const key = JSON.parse(text) as string;
  if (style !== DOUBLE) {
    cursor.record('relaxed-syntax', parent.child(key), REQUOTED, { start, end: cursor.at, text });
  }
  return key;
}

/** Finds the end of a string value. Its contents are decoded once the whole call has been read. */
export function readString(cursor: Cursor, path: JsonPath, style: QuoteStyle): void {
  const start = cursor.at;
  let { body, close } = firstReading(cursor, style);
  const isCut = close < 0;
  const hasBareQuotes =
    !isCut && style.open.length === 1 && !endsString(cursor, path, close, style);
  if (isCut) {
    body = closeString(cursor, path, body, style);
    close = cursor.text.length - 1;
  } else if (hasBareQuotes) {
    close = findRealEnd(cursor, path, style, close);
    body = cursor.text.slice(start + 1, close);
  }
  if (style === OVER_ESCAPED && (body.includes('\\') || cursor.text[close - 1] !== '\\')) {
    throw cursor.malformed(path, 'The quotes around a value must not be escaped');
  }

  const offset = start + style.open.length;
  cursor.at = close + 1;
  cursor.strings.push({ path, start, end: cursor.at, offset, body, style, hasBareQuotes, isCut });
}

/** The string as JSON would delimit it. `close` is -1 if it runs to the end of the text. */
function firstReading({ text, at }: Cursor, style: QuoteStyle): { body: string; close: number } {
  const from = at + style.open.length;
  const close = (style.open.length > 1 ? nextQuote : nextUnescapedQuote)(text, from, style);
  const isWhole = style === TOKEN || (style === OVER_ESCAPED && text[close - 1] === '\\');
  const end = isWhole ? close + 1 - style.open.length : close;
  return { body: text.slice(from, close < 0 ? undefined : end), close };
}

/** What is kept of a string that runs to the end of the text. */
function closeString(cursor: Cursor, path: JsonPath, body: string, style: QuoteStyle): string {
  const halfEscape = /\\(?:u[\da-f]{0,3})?$/i.exec(body.slice(-5))?.[0] ?? '';
  const cut = body.length - halfEscape.length;
  const whole = isEscaped(body, cut) ? body : body.slice(0, cut);
  if (cursor.mayComplete) return whole;
  const isIllegal = hasControlCharacter(whole) || hasInvalidEscape(whole, style.open);
  throw cursor.truncated(path, 'inside a string', isIllegal);
}
