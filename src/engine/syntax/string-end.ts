import { execAt } from '../../util/match';
import type { JsonPath } from '../json-path';
import { AMBIGUOUS_QUOTE, EXPRESSION } from '../refusal/ambiguity';
import type { Refusal } from '../refusal/refusal';
import type { Cursor } from './cursor';
import { DOUBLE, isEscaped, nextQuote, type QuoteStyle } from './quotes';
import { structureAfter } from './structure';

const SPACE_OR_ESCAPED_SPACE = /(?:\s|\\[nrt]){0,2000}/y;
const COMMENT = /(?:\/\/|#)[^"\n]*(?:\n|$)|\/\*[^"]{0,2000}?\*\//y;
const QUOTED_KEY_AND_COLON = /["'“][^"'”\n]{1,200}["'”]\s*[:：]/y;
/**
 * Matches a comma and the next key, in JSON or a dialect, even if the text is cut inside the key.
 */
const NEXT_MEMBER =
  /[,，](?:\s|\\[nrt])*(?:\\?["'“”‘＂][^"'“”‘’＂\n]{0,200}(?:["'“”’＂]\s*(?:[:：]|$)|$)|[\p{L}_$][\p{L}\d_$.-]*\s*(?:[:：]|$))/uy;
/** A comma before a bracket, another comma, a comment or the end of the text. */
const NO_MEMBER = /[,，](?:\s|\\[nrt])*(?:[}\]#,]|\/[/*]|$)/y;
/** `"a" + name + "b"` and `'='*20+'b'` are expressions, not one string. */
const OPERATION = /\s*(?:[*+%]\s*[\w.()]+\s*\+|\+)\s*\\?["']/y;
/** What stands before a field's value. The first group is a comma, the second the key. */
const BEFORE_VALUE = /(?:([,，;])\s*|\s)["']?([\w-]+)["']?\s*[:：=]\s*[rbf]?$/;
/** A quote after a word, unless that is a prefix or an escape, or before an operator. */
const ENDS_OPERAND = /(?<=\w)(?<!\\[nt]|\W[rbfu])["']|["'](?: ?[*+%] ?\w|\.\w|\[)/y;
const LONE_SINGLE_QUOTE = /\p{L}['’]\p{L}|"'"/uy;
const LONE_DOUBLE_QUOTE = /'"'[^"]|\/"\/g|\d"(?:[ )]|x\d)/y;
/** A quote, perhaps a separator, and a key, which is the first group. */
const KEY_AFTER_QUOTE = /["'”]\s{0,80}(?:[,，;]\s{0,80})?["'“]?([\w-]{1,80})["'”]?\s{0,80}[:：=]/y;

/** Whether what follows the first bare quote of a string, at `at`, lets it close the string. */
export function endsString(cursor: Cursor, path: JsonPath, at: number, style: QuoteStyle): boolean {
  const gap = ',}]'.includes(cursor.text.charAt(at + 1))
    ? ''
    : cursor.peek(SPACE_OR_ESCAPED_SPACE, at + 1);
  const next = at + 1 + gap.length;
  const char = cursor.text.charAt(next);
  const isInList = cursor.closers.at(-1) === ']';
  if (char === ']' && !isInList) return !leadsToUndeclaredField(cursor, path, next + 1);
  if (char === '' || char === '}' || char === ']') return true;
  if (char !== ',' && char !== '，') {
    if (gap !== '' && cursor.peek(COMMENT, next) !== '') return true;
    if (isInList || cursor.peek(QUOTED_KEY_AND_COLON, next) === '') return false;
    // With no comma or space, as in `f"'{key}': "`, only an expected field ends the string.
    return gap !== '' || startsAbsentField(cursor, path, at);
  }
  if (isInList) return true;
  // An undeclared field may really be more of the string, if another sign suggests that.
  const member = cursor.peek(NEXT_MEMBER, next);
  if (
    member !== '' &&
    !hasOpenQuotation(cursor.text, cursor.at + 1, at, style) &&
    !stopsQuotingKeys(cursor, member)
  )
    return true;
  return cursor.peek(NO_MEMBER, next) !== '' || structureAfter(cursor, path, at + 1) === 'declared';
}

/**
 * Whether an undeclared field follows. After a stray bracket, that suggests JSON inside the string.
 */
function leadsToUndeclaredField(cursor: Cursor, path: JsonPath, from: number): boolean {
  const next = from + cursor.peek(SPACE_OR_ESCAPED_SPACE, from).length;
  return cursor.peek(NEXT_MEMBER, next) !== '' && structureAfter(cursor, path, next) !== 'declared';
}

/** Whether an unquoted key follows a quoted one, as in `"code": "out << ", size: " << n"`. */
function stopsQuotingKeys({ text, at }: Cursor, member: string): boolean {
  return /\w\s*:$/.test(member) && /["']\s*:\s*$/.test(text.slice(Math.max(0, at - 20), at));
}

function hasOpenQuotation(text: string, from: number, to: number, style: QuoteStyle): boolean {
  let isOpen = false;
  for (let at = nextQuote(text, from, style); at < to; at = nextQuote(text, at + 1, style))
    if (!standsAlone(text, from, at)) isOpen = !isOpen;
  return isOpen || '([=+'.includes(text.charAt(text[to - 1] === ' ' ? to - 2 : to - 1));
}

/**
 * Finds the end of the string at the cursor, given that the quote at `first` is not it. Inner
 * quotes come in pairs, and a string can only end before a declared field or the end of the call.
 * If these two signs disagree, the text is cut or ambiguous.
 */
export function findRealEnd(
  cursor: Cursor,
  path: JsonPath,
  style: QuoteStyle,
  first: number,
): number {
  const { text } = cursor;
  const start = cursor.at + 1;
  const refusal = (at: number): Refusal => cursor.ambiguous('malformed', path, at, AMBIGUOUS_QUOTE);
  if (cursor.peek(OPERATION, first + 1) !== '')
    throw cursor.ambiguous('malformed', path, first, EXPRESSION);
  let inPair = false;
  let previous = start;
  for (let at = nextQuote(text, start, style); at >= 0; at = nextQuote(text, at + 1, style)) {
    const following = structureAfter(cursor, path, at + 1);
    if (following === 'declared' && !inPair && !isEscaped(text, at)) {
      if (isDoublyQuoted(text.slice(start, at), style)) throw refusal(first);
      return at;
    }
    if (following === 'declared' || startsAbsentField(cursor, path, at)) throw refusal(at);
    if (inPair) {
      if (opensNextValue(cursor, path, previous - 1, at)) throw refusal(previous - 1);
      inPair = false;
    } else if (following === 'undeclared' && !isEscaped(text, at)) throw refusal(at);
    else if (!standsAlone(text, previous, at)) {
      if (!couldOpenPair(text, at, at === first)) throw refusal(at);
      inPair = true;
    }
    previous = at + 1;
  }
  const looksWhole = /[}\]]\s*$/.test(text.slice(-100));
  throw looksWhole ? refusal(first) : cursor.truncated(path, 'inside a string');
}

/** Whether two quotes end one value and start the next, as in `{a:'x'*3, b:'y'}`. */
function opensNextValue(cursor: Cursor, path: JsonPath, open: number, close: number): boolean {
  const { text } = cursor;
  if (isEscaped(text, open) || isEscaped(text, close)) return false;
  const between = text.slice(Math.max(open + 1, close - 80), close);
  if (!/[,:：=]/.test(between)) return false;
  const [, comma, key] = BEFORE_VALUE.exec(between) ?? [];
  const mayEnd = cursor.peek(ENDS_OPERAND, open) !== '';
  if (path.isListItem) return mayEnd && /,\s*$/.test(between);
  if (key === undefined) return false;
  const isAwaited = cursor.awaits(path.parent ?? path, key);
  return comma === undefined ? isAwaited && mayEnd : isAwaited || mayEnd;
}

/**
 * Whether a quote is unpaired: an inch mark, an apostrophe, a quoted quote or a curly quote's end.
 */
function standsAlone(text: string, previous: number, at: number): boolean {
  if (text[at] !== '"') return execAt(LONE_SINGLE_QUOTE, text, at - 1) !== undefined;
  if (execAt(LONE_DOUBLE_QUOTE, text, at - 1)) return true;
  const before = text.slice(Math.max(previous, at - 200), at);
  if (before === '' || !/[„“]/.test(before)) return false;
  const opened = Math.max(before.lastIndexOf('„'), before.lastIndexOf('“'));
  return !before.includes('”', opened) && !/„.*“/.test(before);
}

/** Whether a quote could open an inner pair. In `"a".upper()` or `"a""b"`, it ends the string. */
function couldOpenPair(text: string, at: number, isFirst: boolean): boolean {
  const end = isEscaped(text, at) ? at - 1 : at;
  const before = text.slice(Math.max(0, end - 2), end);
  const after = text.slice(at + 1, at + 40);
  if (
    after.startsWith('"') &&
    !after.startsWith('""') &&
    (/\w$/.test(before) || (isFirst && /^"\w/.test(after)))
  )
    return false;
  const looksClosing = /^(?:[\s,;)\]}:]|\.\w+\()/.test(after);
  return !looksClosing || (isFirst ? /[([=,:] ?$/ : /[^\p{L}\d]$|\\[nt]$|\W[rbfu]$/u).test(before);
}

/** Whether a string's delimiters may have been doubled, as in `""text""` or `"""text"""`. */
function isDoublyQuoted(body: string, style: QuoteStyle): boolean {
  if (style !== DOUBLE) return body.startsWith(style.open) && body.endsWith(style.open);
  return (
    (body.startsWith('""') && body.endsWith('""')) ||
    (body.startsWith('"') && body.indexOf('"', 1) === body.length - 1)
  );
}

/** Whether an expected field follows broken punctuation, as in `"x", b="y"` or `"x" "b":"y"`. */
function startsAbsentField(cursor: Cursor, path: JsonPath, at: number): boolean {
  const key = execAt(KEY_AFTER_QUOTE, cursor.text, at)?.[1];
  return key !== undefined && cursor.awaits(path.parent ?? path, key);
}
