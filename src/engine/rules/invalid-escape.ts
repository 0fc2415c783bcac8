import type { Place } from '../place';
import { isEnabled, isPathField, soundsLikePath } from '../policy';
import type { Cursor } from '../text/cursor';
import {
  escapesIn,
  hasEscape,
  hasEscapeInInnerQuotes,
  isLegalEscape,
  type BackslashReading,
} from '../text/escapes';
import { SINGLE, type QuoteStyle } from '../text/quotes';
import type { CheckOptions } from '../types';

/** LaTeX commands that JSON reads as a line break or tab and some letters. */
const LATEX_COMMAND =
  /^\\(?:n(?:abla|e|eq|eg|ew[a-z]+|i|ot|otin|u|oindent|onumber|orm|leq|geq|mid|exists)|t(?:ag|an|anh|au|ext[a-z]*|frac|heta|herefore|ilde|imes|o|op|riangle|itle|iny|t|oday|ableofcontents))(?![a-zA-Z])/;
const DRIVE_THEN_ESCAPE = /(?<![\w\\])[A-Za-z]:\\[bfnrt]\w/;
const NETWORK_PATH = /(?:^|[\s"'=])\\\\[\w.$?-]{2,}\\[^\\]/;
const PATTERN_FIELD = /pattern|regex|glob/i;
/** A class or an escaped operator, and no quote, space or end of statement since. */
const OPEN_PATTERN = /\\(?:[sdw](?![a-z]{2})|[.+?()[\]|])(?:[^\s"';/]|\/(?![a-z]*[,.)]))*$/i;
const RELATIVE_PATH = /^[\w.-]+(?:\\[nrt][\w.-]+){1,20}$/;

function isInvalid(body: string, at: number, style: QuoteStyle): boolean {
  return !isLegalEscape(body, at) && body[at + 1] !== style.open;
}

export function hasInvalidEscape(body: string, style: QuoteStyle): boolean {
  return body.includes('\\') && hasEscape(body, (at) => isInvalid(body, at, style));
}

/**
 * A backslash that starts no JSON escape is kept. The hard part is the string's other
 * backslashes: `\n` is a line break in a script, but not in `C:\Users\new`.
 */
export function chooseBackslashReading(
  cursor: Cursor,
  place: Place,
  body: string,
  style: QuoteStyle,
): BackslashReading {
  const field = place.field;
  if (soundsLikePath(field, cursor.context.options) && isBarePath(body)) return 'literal';
  const doubt = findDoubt(body, style, field);
  if (doubt === undefined) return 'mixed';
  const offset = cursor.at + style.open.length + doubt;
  const complaint = `Backslashes are not escaped, so ${body.slice(doubt, doubt + 2)} has two readings`;
  throw cursor.illegal(place, complaint, offset);
}

/** One Windows path in which no backslash was escaped. */
function isBarePath(body: string): boolean {
  const afterDrive = body.replace(/^[A-Za-z]:/, '');
  return !/\\[\\/']|\\u[\da-f]{4}|[:"<>|\n\r\t]|\\[nr]$/i.test(afterDrive);
}

/** The position of a backslash that could as well be meant the other way. */
function findDoubt(body: string, style: QuoteStyle, field: string): number | undefined {
  const facts = survey(body, style);
  // Nothing else shows that this is code whose line breaks were escaped on purpose.
  const lacksRealLines =
    PATTERN_FIELD.test(field) ||
    body.includes('\n') ||
    (!body.includes(' ') && facts.lineBreaks <= facts.invalid) ||
    hasEscapeInInnerQuotes(body);

  for (const at of escapesIn(body)) {
    const escape = body.slice(at, at + 24);
    if (isInvalid(body, at, style)) {
      if (mightBeDropped(escape, style, facts.hasUnicode)) return at;
    } else if (escape[1] === '\\') {
      // `\\d` was escaped. `\\ ` in LaTeX, `[\\/]` and `\\server` may not have been.
      if (!/^\\\\[\p{L}.(){}$*+?|^]/u.test(escape) || facts.hasNetworkPath) return at;
    } else if (/^\\(?:[bf]|r(?!\\n))/.test(escape)) return at;
    else if (/^\\[nt]/.test(escape)) {
      if (lacksRealLines || sitsInPattern(body, at)) return at;
      if (mightStartWord(body, at, facts.hasWords)) return at;
    } else if (escape[1] === '/' && !facts.hasWords) return at;
  }
  return undefined;
}

interface Facts {
  invalid: number;
  lineBreaks: number;
  /** Backslashes before whole words, as in paths, namespaces and LaTeX. */
  hasWords: boolean;
  hasUnicode: boolean;
  readonly hasNetworkPath: boolean;
}

function survey(body: string, style: QuoteStyle): Facts {
  const hasNetworkPath = NETWORK_PATH.test(body);
  const facts = { invalid: 0, lineBreaks: 0, hasWords: false, hasUnicode: false, hasNetworkPath };
  for (const at of escapesIn(body)) {
    if (isInvalid(body, at, style)) {
      facts.invalid++;
      facts.hasWords ||= /^\.?[\p{L}\d_]{2}/u.test(body.slice(at + 1, at + 4));
    } else if (body[at + 1] === 'n') facts.lineBreaks++;
    else if (body[at + 1] === 'u') facts.hasUnicode = true;
  }
  return facts;
}

/** Escapes from other languages, and Unicode escapes that the model began and gave up. */
function mightBeDropped(escape: string, style: QuoteStyle, hasUnicode: boolean): boolean {
  if (/^\\(?:'|u[\d{]|U000)/.test(escape)) return true;
  if (style === SINGLE && /^\\(?:x[\da-f]{2}|[0-7])/i.test(escape)) return true;
  return hasUnicode && (escape.charCodeAt(1) > 0x7f || escape[1] === 'u');
}

/** In `/\s+\n/` and `[^\n]` the escape at `at` is the regular expression's own. */
function sitsInPattern(body: string, at: number): boolean {
  const before = body.slice(Math.max(0, at - 30), at);
  const after = body.slice(at + 2, at + 8);
  if (before.endsWith('[^') || /^[*+?]?\\[sdw](?![a-z])/i.test(after)) return true;
  if (/\$\/$|\/[gimu]{1,3}$/.test(before)) return false; // The literal has just ended.
  return (before.endsWith('/') && /^[*+?]?\/(?![/*])/.test(after)) || OPEN_PATTERN.test(before);
}

/** Whether the `n` or `t` after the backslash at `at` could be the first letter of a word. */
function mightStartWord(body: string, at: number, amongWords: boolean): boolean {
  if (latexCommandAt(body, at).length > (amongWords ? 0 : 3)) return true;
  const before = body.slice(Math.max(0, at - 30), at);
  if (at === 0 || /(?:\\[nrt]|<\?php)$/.test(before)) return false;
  const isBeforeWord = /[\p{Ll}\d_.-]/u.test(body.charAt(at + 2));
  if (body[at + 1] === 't') return amongWords || isBeforeWord;
  if (isBeforeWord && /(?:^|[\s"'=(])[A-Z]:$/.test(before)) return true;
  // `scripts\new`, `.\node_modules`, `%TEMP%\new`, `${HOME}\new`, `Program Files (x86)\nodejs`
  return amongWords && isBeforeWord && /[\p{L}\d_.:%~*]$|\d\)$|\$[{(]\w+[})]$/u.test(before);
}

function latexCommandAt(body: string, at: number): string {
  return LATEX_COMMAND.exec(body.slice(at, at + 24))?.[0] ?? '';
}

/** A string that parses, but would be a path or formula with a tab or line break in it. */
export function isDecodedPath(body: string, place: Place, options: CheckOptions): boolean {
  if (!body.includes('\\')) return false;
  const isRestoredLater =
    typeof place.key === 'string' &&
    isPathField(place.key, options) &&
    isEnabled('windows-path-escape', options) &&
    /^[A-Za-z]:\\[bfnrt]/.test(body);
  if (isRestoredLater) return false;
  const letters = soundsLikePath(place.field, options) ? 'bfnrt' : 'bf';
  return (
    DRIVE_THEN_ESCAPE.test(body) ||
    isRelativePath(body, place) ||
    hasLatexCommand(body) ||
    hasEscape(body, (at) => letters.includes(body.charAt(at + 1)))
  );
}

/** `src\new.cs`, but not `one\ntwo`, which is two lines more often than not. */
function isRelativePath(body: string, place: Place): boolean {
  if (body.length > 260 || !RELATIVE_PATH.test(body)) return false;
  return place.isListItem || /\\[rt]|\.\w{1,4}$/.test(body);
}

export function hasLatexCommand(text: string): boolean {
  return hasEscape(text, (at) => latexCommandAt(text, at).length > 3);
}

/** A model that left one string's backslashes bare has left the others' bare too. */
export function rejectDecodedPath(cursor: Cursor): void {
  if (cursor.decodedPath && cursor.has('invalid-escape')) {
    throw cursor.illegal(cursor.decodedPath, 'Backslashes are not escaped');
  }
}
