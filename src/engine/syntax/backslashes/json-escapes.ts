import { SINGLE } from '../quotes';
import type { InnerLiteral } from './inner-literals';
import type { Meaning, Site } from './site';
import { endsInEscapedPath, endsInPath } from './windows-paths';

/** A bare backslash before a word, as in paths, namespaces and LaTeX. */
const BARE_WORD = /(?<!\\)\\(?![bfnrt]|u[\da-f]{4})\.?\p{L}[\p{L}\d_]/u;
const BARE_COMMAND = /(?<!\\)\\(?![bfnrt])[a-z]{3,}\{/;
const BARE_SLASH = /(?<!\\)\//;
const BARE_QUOTE = /(?<!\\)"/;
/** Manual pages start a comment with `.\"`, and hardly any line starts with `."`. */
const STARTS_ROFF_COMMENT = /(?:^|\n|\\n)\.$/;
const NOT_ASCII = /\P{ASCII}/u;
const LINE_BREAK = /\n|\\n/;
const SEVERAL_LINES = /\n|\\n[^a-z]|\\n$/;

/** Classifies a backslash that JSON would read as an escape. */
export function meaningOfEscape(site: Site): Meaning {
  const { next, before, after, facts } = site;
  switch (next) {
    case 'n':
    case 't':
      return meaningOfSpace(site);
    case 'r':
      // `\r` counts as an escape only at a line's end, since hardly any file has a lone carriage
      // return.
      return /^(?:\\n|\n|$)/.test(after) ? 'escape' : 'text';
    case 'b':
    case 'f':
      return next === 'f' && /^(?:\\[nr]|\n|$)/.test(after) ? 'either' : 'text';
    case '\\':
      return meaningOfPair(site);
    case 'u':
      return meaningOfUnicode(site);
    case '/':
      // A writer that escapes slashes escapes them all, or only those of closing tags.
      if (before.endsWith('<')) return 'either';
      return facts.has(BARE_SLASH) || facts.role === 'pattern' ? 'text' : 'either';
    default:
      if (next === '"' && STARTS_ROFF_COMMENT.test(before)) return 'text';
      if (next !== '"' || facts.string.style !== SINGLE) return 'escape';
      // A quote between single quotes needs no escape, and a writer that escapes one escapes them
      // all.
      return facts.has(BARE_QUOTE) ? 'text' : 'either';
  }
}

function meaningOfUnicode({ before, after, literal, facts }: Site): Meaning {
  const code = Number.parseInt(after.slice(0, 4), 16);
  // A writer that escapes non-ASCII letters escapes all of them.
  if (code > 0x7f && facts.has(NOT_ASCII)) return 'text';
  const isRange = /^.{4}-\\u/.test(after) || /\\(?:u.{4}|\w+)-$/.test(before);
  const isInvisible = /[\p{Cc}\p{Z}\p{Cf}\p{Cn}]/u.test(String.fromCharCode(code));
  if (isRange || (isInvisible && literal && !literal.spansLines)) return 'text';
  return literal || isInvisible ? 'either' : 'escape';
}

/** Classifies the backslash of `\n` or `\t`. */
function meaningOfSpace(site: Site): Meaning {
  const { next, before, after, literal, facts } = site;
  if (before.endsWith('[^')) return 'text';
  if (next === 'n' && /\(\\?["']$/.test(before) && /^\\?["'][,)]/.test(after)) return 'text';
  const startsName = /^[\p{Ll}\d_.-]/u.test(after);
  if (startsName && facts.role === 'path' && !facts.string.body.includes(' ')) return 'text';
  if (startsName && next === 't' && endsInEscapedPath(before)) return 'text';
  if (startsName && endsInPath(before)) {
    if (next === 't') return 'text';
    if (/[\\:]\S*$/.test(before)) return 'either';
  }
  const startsLine = before === '' || /(?:\\[nt]|[\n\t]) *$/.test(before);
  if (literal && !(next === 't' && startsLine && literal.spansLines))
    return !literal.spansLines && belongsTo(literal, site) ? 'text' : 'either';
  // A LaTeX command can start with either `n` or `t`.
  if (/^[a-z]+\{/.test(after) || (/^[a-z]/.test(after) && facts.has(BARE_COMMAND))) return 'either';
  // Few lines start with a closing quote.
  if (/^\\?["'][),;.]/.test(after)) return 'either';
  const isOneLine = !facts.has(LINE_BREAK);
  const mayStartWord = /^\p{Ll}/u.test(after) && (next === 't' ? isOneLine : before === '');
  if (startsLine) return mayStartWord ? 'either' : 'escape';
  const namesFile = /\w$/.test(before) && /^[\w.\\-]+\.[a-z]{1,4}(?: |$)/.test(after);
  if (next === 't') {
    if (namesFile && isOneLine) return 'text';
    // Within a line, a tab mostly leads to a value or a comment.
    return /^(?:[\dA-Z#=(]|\\[nt]|\/[/*]|$)/.test(after) ? 'escape' : 'either';
  }
  if (namesFile && !facts.has(SEVERAL_LINES)) return 'either';
  // This is prose that mentions the escape itself.
  if (/\p{L} $/u.test(before) && /^ \p{Ll}/u.test(after)) return 'text';
  const isMentioned = /\S[ (]$/.test(before) && /^(?: \p{Ll}|[,.;)])/u.test(after);
  return isMentioned || isInPattern(site) || (startsName && mayNameFolder(site))
    ? 'either'
    : 'escape';
}

/** Whether the literal would make no sense with a real line break or tab in this place. */
function belongsTo({ kind, from, text }: InnerLiteral, { at, next, after, facts }: Site): boolean {
  const isLast = at - from === text.length - 2;
  const isWord = next === 't' && /^[a-z]{2}/.test(after);
  if (kind === 'pattern') return isLast || isWord || /^(?:[*+?|)\]]|\{\d|\\[sdw])/.test(after);
  if (kind === 'formula') return isWord || (at === from && /^[a-z]{2}/.test(after));
  if (next === 't') return false;
  // A final `\n` is literal, as in `"done\n"`. A multi-line literal has a break at both ends or
  // neither.
  if (isLast)
    return (
      !text.replace(/(?:\\[nr])+$/, '').includes('\\n') &&
      (kind === 'quoted' || text.endsWith('}\\n'))
    );
  // A shell's quotes may span lines, but not those around a short operand in code.
  const { body } = facts.string;
  const end = from + text.length;
  return (
    kind === 'quoted' &&
    facts.role !== 'command' &&
    text.length < 80 &&
    /(?:\(|[,=+] )\\?["']$/.test(body.slice(Math.max(0, from - 4), from)) &&
    /^\\?["'](?:[),;]| \+)/.test(body.slice(end, end + 4))
  );
}

/** Whether the escape is next to a character class, as in `\s+\n`. */
function isInPattern({ before, after }: Site): boolean {
  return /^[*+?]?\\[sdw](?![a-z])/i.test(after) || /(?<!\\)\\[sdw][*+?]?$/i.test(before);
}

/**
 * Whether the backslash may precede a folder, as in `src\Utils\new`, rather than start a new line.
 */
function mayNameFolder({ before, after, facts }: Site): boolean {
  if (!/[\p{L}\d_.:%~*]$|\d\)$|\$[{(]\w+[})]$/u.test(before) || !facts.has(BARE_WORD)) return false;
  return /\\[^\s\\n][^\s\\]*$/.test(before) || !/^[a-z]+ \p{L}/u.test(after);
}

/** Classifies two backslashes: either an escaped one, or a pair whose first the text needs. */
function meaningOfPair(site: Site): Meaning {
  const { before, after, literal, facts } = site;
  // LaTeX ends a line with two backslashes, of which one may be bare.
  if (!literal && /^\\\\n(?![a-z])/.test(after) && facts.has(BARE_WORD)) return 'text';
  if (before.endsWith('\\\\') || after.startsWith('\\\\')) return 'escape';
  // With one backslash, each of `"\\"`, `/\\/g` and `[/\\]` would be left open.
  if (/["']\/?$/.test(before) && /^\\?["'](?:[),;:\]]| [&|=?:+])/.test(after)) return 'text';
  if (/[(= ]\/$/.test(before) && /^\/g?[,.)]/.test(after)) return 'text';
  if (/\[\^?[/"']{1,2}$/.test(before) && /^\](?![^[]*\])/.test(after)) return 'text';
  if (breaksInnerJson(site)) return 'text';
  // A continued line has a bare backslash and then an escaped line break.
  if (/(?:\\?["']){3}$/.test(before) && /^(?:r\\)?n/.test(after)) return 'text';
  if (/(?:\s|\\t)$/.test(before) && /^(?:r\\)?n/.test(after) && (!literal || literal.spansLines))
    return /^(?:r\\)?n(?: {2}|\t|\\t)/.test(after) && !literal ? 'text' : 'either';
  // A pattern seldom looks for a backslash, unless it repeats one.
  if (literal?.kind === 'pattern') return /^[\w.(){}[\]$|^]/.test(after) ? 'escape' : 'either';
  // Only a string literal in code has two backslashes between folders.
  if (!literal && /[\p{L}\d:._-]$/u.test(before) && /^[\p{L}\d.@_]/u.test(after)) return 'escape';
  return /^(?:[nrt0]|x[\da-f]{2}|u[\da-f]{4}|\n|\\n)/i.test(after) ? 'escape' : 'either';
}

/**
 * Whether one backslash here would leave the value of `"key": "…"` with an escape that JSON lacks.
 */
function breaksInnerJson({ after, literal, facts }: Site): boolean {
  if (literal?.kind !== 'quoted' || /^["'\\/bfnrtux\d]/.test(after)) return false;
  return /": ?\\?"$/.test(facts.string.body.slice(Math.max(0, literal.from - 5), literal.from));
}
