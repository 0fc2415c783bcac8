import type { InnerLiteral } from './inner-literals';
import type { Meaning, Site } from './site';
import { endsInBareExtension, endsInPath } from './windows-paths';

/** The characters before which writers often put an unnecessary backslash. */
const OFTEN_SURPLUS = '$_[] ';
/** Matches a bare backslash before a letter or digit, where no writer adds a surplus one. */
const BARE_LETTER = /(?<!\\)\\(?![bfnrt]|u[\da-f]{4})[\p{L}\d]/u;
const ESCAPED_BACKSLASH = /\\\\[\w.(){}[\]$*+?|^/-]/;
const UNICODE_ESCAPE = /\\u[\da-f]{4}/i;
const NOT_PROSE = /[;=(){}]|\b[A-Z]{4}/;
const ROOT = /^(?:[A-Za-z]:|\.\.|%\w+%)$/;
const NOT_WINDOWS_PATH = /[/*?"<>|\n]/;
const PATTERN_TOOL = /\b(?:e?grep|rg|sed|awk)\b/;
const SHELL_GROUP = / \\\( [^\n]{1,500} \\\)/;

/** Whether a backslash before this character is always literal: any letter or digit except `u`. */
export function isAlwaysText(next: string): boolean {
  return /[\da-tv-z]/i.test(next);
}

/**
 * Classifies a backslash that JSON cannot read. It is `text` only if the text's language needs it.
 */
export function meaningOfInvalid(site: Site): Meaning {
  const { next, before, after, literal, facts } = site;
  // These may be other languages' Unicode escapes, or ones that the model left unfinished.
  if (/^(?:u[\d{]|U000)/.test(next + after)) return 'either';
  if ((next > '\x7f' || next === 'u') && facts.has(UNICODE_ESCAPE)) return 'either';
  if (!/[ -/:-@[-`{-~]/.test(next)) return 'text';
  if (next === "'" || next === '`') return 'either';
  // Hardly any name in a path starts with a hyphen, or is only an extension.
  const isInPath = facts.role === 'path' || endsInPath(before);
  if (
    isInPath &&
    (next === '-' || endsInBareExtension(`${before}\\${next}${after.replace(/ .*/s, '')}`))
  )
    return 'either';
  if (/^\w/.test(after) && '._@$'.includes(next) && /[:\\]\S*$/.test(before) && endsInPath(before))
    return 'text';
  // This is a name such as `_cache` or `[id]`, after a root or among unescaped separators.
  const isWindowsPath = facts.role === 'path' && !facts.has(NOT_WINDOWS_PATH);
  if (isWindowsPath && '._@$['.includes(next) && (ROOT.test(before) || facts.has(BARE_LETTER)))
    return 'text';

  // This detects a shell's `My\ Docs` among spaces that are not escaped.
  const isInName =
    next === ' ' &&
    !literal &&
    /^\p{Lu}/u.test(after) &&
    (facts.role === 'command' ? /[^\\] / : /(?:^|\s|\\n)\/\S*\w$/).test(before);
  if (isInName && facts.role !== 'path' && /\w$/.test(before)) return 'text';

  const isOftenSurplus = OFTEN_SURPLUS.includes(next);
  const leavesLettersBare = facts.has(BARE_LETTER);
  const escapesOthers = facts.has(ESCAPED_BACKSLASH);
  if (isOftenSurplus && escapesOthers && !leavesLettersBare) return 'either';
  if (literal && isPattern(literal, site) && isWantedInPattern(literal, site)) return 'text';
  if (escapesOthers && !leavesLettersBare) return 'either';
  if (isOftenSurplus || literal?.kind === 'pattern') return 'either';
  const standsAlone =
    /\S $/.test(before) && !before.endsWith('\\n ') && /^(?: |$|\\n|\n)/.test(after);
  if (!standsAlone) return leavesLettersBare || next === '|' || next === '@' ? 'text' : 'either';
  // An escaped character on its own is an asterisk in prose, or one of `find`'s operators.
  if (next === '*') return facts.role === undefined && !facts.has(NOT_PROSE) ? 'text' : 'either';
  return next === ';' || ('()'.includes(next) && facts.has(SHELL_GROUP)) ? 'text' : 'either';
}

function isPattern({ kind, text, spansLines }: InnerLiteral, { next, facts }: Site): boolean {
  if (kind === 'pattern') return !spansLines || facts.role === 'pattern';
  if (BARE_LETTER.test(text)) return true;
  if (kind !== 'quoted' || spansLines) return false;
  if (OFTEN_SURPLUS.includes(next)) return facts.role === 'command' && facts.has(PATTERN_TOOL);
  return facts.role === 'command' || /^\^|(?<!\\)[*+?|]|\$$/.test(text);
}

/**
 * Whether a pattern needs this backslash. It does not if the character reads better as an operator,
 * or is not one.
 */
function isWantedInPattern({ from, text }: InnerLiteral, site: Site): boolean {
  const { at, next, before, after } = site;
  if (next === '$') return at - from < text.length - 2 && !/^[|)]/.test(after);
  if (next === '[') return !/^(?:\^|:|\\?\[:|[^[\]]*\w-\w|[^[\]\\]*\](?!\]))/.test(after);
  if (next === ']') return !/(?<!\\)\[[^\]]*$/.test(before) || after.includes(']');
  if (next === '(') return !after.startsWith('?');
  if (next === '.') return !/^[*+]/.test(after);
  // Before a file extension, an asterisk is a glob's wildcard.
  if (next === '*')
    return !/^\.[\w{]/.test(after) && !/(?:(?<!\\)[.\])]|\\[sdw]|\w )$/i.test(before);
  if (next === '-') return !/\w$/.test(before) || !/^\w/.test(after);
  return ')+?{}|^'.includes(next);
}
