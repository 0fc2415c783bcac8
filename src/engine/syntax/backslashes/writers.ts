import { countOf } from '../../../util/text';
import type { CheckOptions } from '../../types';
import { hasControlCharacter, type BackslashReading } from '../escapes';
import { SINGLE, TOKEN } from '../quotes';
import type { SentString } from '../sent-string';
import { roleOf, survey, type Backslash, type Survey } from './survey';

/** A backslash that the plausible ways of writing the call would read differently. */
export interface Disagreement {
  readonly string: SentString;
  readonly backslash: Backslash;
}

/** What the call as a whole reveals about how it was written. */
interface Evidence {
  readonly leavesBackslashesBare: boolean;
  /** True if apparently bare quotes could instead be escaped ones that follow a bare backslash. */
  readonly mayHideBareBackslashes: boolean;
  /** True if enough backslashes are escaped for the bare ones to be mistakes. */
  readonly escapesBackslashes: boolean;
  /** True if backslashes are doubled only where JSON would otherwise read an escape. */
  readonly escapesWhereNeeded: boolean;
  /** The characters that follow the backslashes that are clearly escapes. */
  readonly escapes: ReadonlySet<string>;
  /** True if something is clearly escaped that the code itself would not have escaped. */
  readonly escapesBeyondCode: boolean;
  /** True if some quotes, line breaks or tabs are unescaped. */
  readonly leavesTextBare: boolean;
  /** True if some line breaks are unescaped, and none is clearly escaped. */
  readonly leavesBreaksBare: boolean;
  /** True if the call looks like Python or JavaScript, which have escapes that JSON lacks. */
  readonly isOtherLanguage: boolean;
}

const NEEDS_SURVEY = /["'`$/^\n\t]|\\[^n]| \\n/;
/**
 * Characters before which a backslash must be doubled. A slash is omitted, as `[\\/]` is common.
 */
const NEEDS_PAIR = /["\\bfnrtu]/;
const OTHER_LANGUAGES_ESCAPE = /^(?:x[\da-f]{2}|[0-7])/i;

/**
 * Chooses how to read each string's backslashes. It considers four kinds of writer: one that
 * escapes but makes mistakes, one that escapes only where JSON needs it, one that copies text
 * verbatim, and one that escapes too much. If the plausible ones disagree, it returns the first
 * place where they differ.
 */
export function chooseReadings(
  strings: readonly SentString[],
  options: CheckOptions,
): Map<SentString, BackslashReading> | Disagreement {
  if (strings.every((it) => isPlain(it, options))) return new Map();
  const surveys = strings
    .filter(({ body }) => body.includes('\\'))
    .map((it) => survey(it, options));
  const count = (test: (backslash: Backslash) => boolean): number =>
    surveys.reduce((sum, { backslashes }) => sum + backslashes.filter(test).length, 0);
  const hasBarePath = surveys.some(({ isBarePath }) => isBarePath);
  const bare = count((it) => !it.isLegal && it.meaning === 'text');
  const escapes = new Set<string>();
  for (const { backslashes } of surveys)
    for (const { next, meaning } of backslashes) if (meaning === 'escape') escapes.add(next);
  const evidence = {
    leavesBackslashesBare: hasBarePath || bare > 0,
    mayHideBareBackslashes: surveys.some(hasBareQuotesOnlyAfterPairs),
    escapesBackslashes: !hasBarePath && 2 * count(({ next }) => next === '\\') >= bare,
    escapesWhereNeeded: !hasBarePath && escapesWhereNeeded(strings, surveys),
    escapes,
    escapesBeyondCode: surveys.some(({ role, backslashes }) =>
      backslashes.some((it) => it.meaning === 'escape' && (it.next !== '\\' || role === 'path')),
    ),
    leavesTextBare: strings.some((it) => it.hasBareQuotes || hasControlCharacter(it.body)),
    leavesBreaksBare: strings.some(({ body }) => body.includes('\n')) && !escapes.has('n'),
    isOtherLanguage: strings.some(({ style }) => style === SINGLE),
  };
  const readings = new Map<SentString, BackslashReading>();
  for (const it of surveys) {
    const reading = it.isBarePath ? 'verbatim' : readingOf(it, evidence);
    if (typeof reading !== 'string') return { string: it.string, backslash: reading };
    readings.set(it.string, reading);
  }
  return readings;
}

/**
 * Whether the writer escapes only where JSON needs it. That needs escaped quotes or line breaks to
 * rule out verbatim text, and a bare `\d` or the like to rule out over-escaped text.
 */
function escapesWhereNeeded(strings: readonly SentString[], surveys: readonly Survey[]): boolean {
  if (strings.some((it) => it.hasBareQuotes || hasControlCharacter(it.body))) return false;
  let [hasBareLetter, escapesOthers] = [false, false];
  for (const { string, backslashes } of surveys) {
    for (const { at, next, isLegal, meaning } of backslashes) {
      if (isLegal && meaning === 'text') return false;
      if (next === '\\' && !NEEDS_PAIR.test(string.body.charAt(at + 2))) return false;
      escapesOthers ||= next !== '\\' && meaning === 'escape';
      hasBareLetter ||= !isLegal && /[a-z\d]/i.test(next);
    }
  }
  return hasBareLetter && escapesOthers;
}

function hasBareQuotesOnlyAfterPairs({ string, backslashes }: Survey): boolean {
  const { body, style, hasBareQuotes } = string;
  if (!hasBareQuotes) return false;
  const quotes = backslashes.filter(
    (it) => it.next === style.open || isPairBeforeQuote(string, it),
  );
  return quotes.length === countOf(body, style.open);
}

/** Whichever of its two characters was left bare, `\\"` stands for a backslash and a quote. */
function isPairBeforeQuote({ body, style }: SentString, { at, next }: Backslash): boolean {
  return next === '\\' && body[at + 2] === style.open;
}

/** Whether a string has no literal, path or pattern that a backslash could belong to. */
function isPlain({ body, path, hasBareQuotes }: SentString, options: CheckOptions): boolean {
  if (!body.includes('\\')) return true;
  return !hasBareQuotes && !NEEDS_SURVEY.test(body) && roleOf(path.field, options) === undefined;
}

function readingOf(surveyed: Survey, evidence: Evidence): BackslashReading | Backslash {
  const { string, backslashes } = surveyed;
  if (string.style === TOKEN)
    return backslashes.find((it) => it.meaning === 'escape') ?? 'verbatim';
  const invalid = backslashes.filter(({ isLegal }) => !isLegal);
  const isOverEscaped = escapesEveryApostrophe(surveyed, invalid);
  const unclear = invalid.find(
    ({ meaning, at }) =>
      (meaning === 'either' && !isOverEscaped) ||
      (evidence.isOtherLanguage && OTHER_LANGUAGES_ESCAPE.test(string.body.slice(at + 1, at + 4))),
  );
  if (unclear) return unclear;

  const legal = backslashes.filter(({ isLegal }) => isLegal);
  const disputed = legal.length > 0 && legal.find(couldBeText(surveyed, evidence));
  if (!disputed) return isOverEscaped ? 'over-escaped' : 'escaped';
  return !isOverEscaped && isVerbatim(string, legal, evidence) ? 'verbatim' : disputed;
}

/**
 * Whether the writer escaped every apostrophe needlessly. Code that needs `\'` also has bare ones.
 * A shell's `it\'s` and LaTeX's `caf\'e` are exceptions.
 */
function escapesEveryApostrophe({ string, role }: Survey, invalid: readonly Backslash[]): boolean {
  if (invalid.length === 0 || invalid.some(({ next }) => next !== "'")) return false;
  if (role === 'command' && invalid.length % 2 === 1) return false;
  const hasAccent = /\p{L}\\'[aeiou{]/iu.test(string.body);
  return !hasAccent && countOf(string.body, "'") === invalid.length;
}

/** Returns a test for whether a plausible writer could have meant an escape literally. */
function couldBeText(
  { string, role, backslashes }: Survey,
  evidence: Evidence,
): (backslash: Backslash) => boolean {
  const { leavesBackslashesBare, escapesBackslashes, escapes, leavesBreaksBare } = evidence;
  const { body, hasBareQuotes, style } = string;
  const bareBreaks = countOf(body, '\n');
  const escapedBreaks = backslashes.filter((it) => it.next === 'n' && it.meaning === 'escape');
  // A few `\n` among many bare line breaks may be the text's own, wherever they stand.
  const escapesBreaks = escapedBreaks.length * 8 >= bareBreaks;
  const escapesTabs = backslashes.some((it) => it.next === 't' && it.meaning === 'escape');
  const leavesAllBare = escapes.size === 0 && (hasBareQuotes || hasControlCharacter(body));
  const mayNestQuotes = hasBareQuotes && !escapesOuterQuote(body, style.open);
  // Text that was copied verbatim has its own pairs of backslashes.
  const looksCopied = evidence.leavesTextBare && !evidence.escapesBeyondCode;
  return (backslash) => {
    const { next, meaning } = backslash;
    if (meaning === 'text') return true;
    if (next === style.open) return mayNestQuotes;
    if (next === '\\' && evidence.escapesWhereNeeded) return false;
    if (next === 'n' && bareBreaks > 0) return meaning === 'either' || !escapesBreaks;
    const mayBeBare = evidence.mayHideBareBackslashes && !isPairBeforeQuote(string, backslash);
    if (meaning === 'escape')
      return next === '\\' && role !== 'path' && (!escapesBackslashes || looksCopied || mayBeBare);
    if (leavesBreaksBare && (next === 'n' || (next === 't' && !escapesTabs))) return true;
    return leavesBackslashesBare || mayBeBare || (next === '\\' ? looksCopied : leavesAllBare);
  };
}

/**
 * Whether an escaped quote lies outside all inner literals. In `"say \"hi\""` the code may own it.
 */
function escapesOuterQuote(body: string, quote: string): boolean {
  const escapeOrLiteral =
    quote === "'"
      ? /\\[^]|'(?:\\[^n]|[^'\\\n]){0,500}'/g
      : /\\[^]|"(?:\\[^n]|[^"\\\n]){0,500}(?:\\n)*"|'\\"'/g;
  for (const [match] of body.matchAll(escapeOrLiteral)) if (match === `\\${quote}`) return true;
  return false;
}

/** Whether nothing in the string looks escaped, and the call's writer would not have escaped it. */
function isVerbatim(
  { body }: SentString,
  legal: readonly Backslash[],
  { leavesBackslashesBare, escapes }: Evidence,
): boolean {
  const hasManyLines = countOf(body, '\n') > 2;
  return legal.every(
    ({ next, meaning }) =>
      meaning === 'text' &&
      next !== '\\' &&
      !escapes.has(next) &&
      (next === 'n'
        ? hasManyLines || (leavesBackslashesBare && !body.includes(' '))
        : leavesBackslashesBare),
  );
}
