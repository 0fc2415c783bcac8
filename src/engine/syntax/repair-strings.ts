import { AMBIGUOUS_QUOTE, describeBackslash, QUOTED_CONTAINER } from '../refusal/ambiguity';
import { isEnabled, isPathField } from '../policy';
import type { Cursor } from './cursor';
import {
  hasControlCharacter,
  hasInvalidEscape,
  toJsonString,
  type BackslashReading,
} from './escapes';
import { DOUBLE } from './quotes';
import { REQUOTED } from './read-string';
import type { SentString } from './sent-string';
import { chooseReadings } from './backslashes/writers';

// oxlint-disable-next-line no-control-regex -- these are what JSON forbids in a string
const MAY_BE_UNSOUND = /[\0-\x1f"]|\\(?![nt])/;

/** Converts the strings read so far to JSON, with one edit each however many faults they have. */
export function repairStrings(cursor: Cursor): void {
  const strings = cursor.strings.splice(0);
  rejectSplitItem(cursor, strings);
  for (const string of strings) rejectUnclearLayers(cursor, string);
  const texts = strings.filter((it) => !isDecodedLater(cursor, it));
  const readings = chooseReadings(texts, cursor.context.options);
  if (!(readings instanceof Map)) {
    const { string, backslash } = readings;
    const offset = string.offset + backslash.at;
    throw cursor.ambiguous(
      'illegal-characters',
      string.path,
      offset,
      describeBackslash(string.body, backslash),
    );
  }
  for (const string of strings) {
    const reading = readings.get(string);
    repairString(cursor, string, !reading || isRestoredLater(cursor, string) ? 'escaped' : reading);
  }
}

/** Refuses a list whose item boundary could be code, like the `","` in `split(",")`. */
function rejectSplitItem(cursor: Cursor, strings: readonly SentString[]): void {
  const hasBareQuotes = strings.some((it) => it.hasBareQuotes);
  for (const [index, { path, body, end }] of strings.entries()) {
    const next = strings[index + 1];
    if (!path.isListItem || !next || next.path.parent !== path.parent) continue;
    if (!hasBareQuotes && !body.endsWith('(')) continue;
    const opens = /[([=,+] ?$/.test(body.slice(-2));
    const closes = /^(?:[)\],;.]| \+)/.test(next.body);
    if (opens && closes && !cursor.text.slice(end, next.start).includes('\n'))
      throw cursor.ambiguous('malformed', path, end - 1, AMBIGUOUS_QUOTE);
  }
}

/** Refuses a quoted list with bare inner quotes, which may have been escaped once or twice. */
function rejectUnclearLayers(cursor: Cursor, string: SentString): void {
  const at = string.hasBareQuotes ? string.body.indexOf('\\\\') : -1;
  if (at < 0 || !cursor.context.lookup.wantsContainer(string.path)) return;
  throw cursor.ambiguous('malformed', string.path, string.offset + at, QUOTED_CONTAINER);
}

/** Whether a string holds a list or object, whose escapes are left to the rule that decodes it. */
function isDecodedLater({ context }: Cursor, { body, path, style }: SentString): boolean {
  if ((body[0] !== '[' && body[0] !== '{') || hasInvalidEscape(body, style.open)) return false;
  return context.lookup.wantsContainer(path);
}

/** Whether a string such as `"C:\temp"` is valid JSON that the path rule will restore later. */
function isRestoredLater({ context }: Cursor, { body, path, style }: SentString): boolean {
  const isListed = typeof path.key === 'string' && isPathField(path.key, context.options);
  return (
    isListed &&
    /^[A-Za-z]:\\/.test(body) &&
    !hasInvalidEscape(body, style.open) &&
    isEnabled('windows-path-escape', context.options)
  );
}

function repairString(cursor: Cursor, string: SentString, reading: BackslashReading): void {
  const { path, start, end, body, style, hasBareQuotes, isCut } = string;
  if (style === DOUBLE && !isCut && reading === 'escaped' && !MAY_BE_UNSOUND.test(body)) return;
  const hasControl = hasControlCharacter(body);
  const hasBadEscape = reading !== 'escaped' || hasInvalidEscape(body, style.open);
  if (style === DOUBLE && !isCut && !hasBareQuotes && !hasControl && !hasBadEscape) return;

  const edit = { start, end, text: toJsonString(body, reading, style.open) };
  if (style !== DOUBLE) cursor.record('relaxed-syntax', path, REQUOTED, edit);
  if (hasBadEscape) {
    const reason =
      reading === 'over-escaped'
        ? 'Removed backslashes before apostrophes, which need none.'
        : 'Kept backslashes that were not escaped.';
    cursor.record('invalid-escape', path, reason, edit);
  }
  if (hasControl) cursor.record('control-character', path, controlCharacterReason(body), edit);
  if (hasBareQuotes) {
    cursor.record('unescaped-quote', path, 'Kept quotes that are part of the text.', edit);
  }
  if (isCut) cursor.record('completed-truncation', path, 'Closed a cut-off string.', edit);
}

function controlCharacterReason(body: string): string {
  if (body.includes('\n')) return 'Kept line breaks that were not escaped.';
  return `Kept ${body.includes('\t') ? 'tabs' : 'control characters'} that were not escaped.`;
}
