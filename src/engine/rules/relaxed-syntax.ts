import { jsonrepair } from 'jsonrepair';
import type { Place } from '../place';
import type { Cursor } from '../text/cursor';
import { applyEdits, editsOf } from '../text/edits';
import { quoteStyleAt } from '../text/quotes';
import { shorten } from '../words';
import type { Reading } from './repeated-object';

const TOKEN_STARTS = new Set('"{}[]:,0123456789');
const JSON_SPACE = /[ \t\r\n]*/y;
const OTHER_SPACE = /[\s\u200b]+|\\[nrt]/y;
const COMMENT = /(?:\/\/|#)[^\n]*|\/\*[^]*?\*\//y;
/** Python's `10 // 2`. */
const DIVISION = /^\/\/ ?\d[\d.]*,?\s*$/;
const BARE_KEY = /[\p{L}_$][\p{L}\d_$.-]*/uy;
const PYTHON_LITERALS = new Map([
  ['True', true],
  ['False', false],
  ['None', null],
]);
/** jsonrepair is not linear, so it sees only a call's punctuation, and only this much of it. */
const MAX_SKELETON = 20_000;

function replace(cursor: Cursor, place: Place, reason: string, length: number, text = ''): void {
  cursor.replace('relaxed-syntax', place, reason, length, text);
}

/** Moves past the space and comments between two tokens. */
export function skipGap(cursor: Cursor, place: Place): void {
  while (!TOKEN_STARTS.has(cursor.char)) {
    cursor.at += cursor.peek(JSON_SPACE).length;
    const space = cursor.peek(OTHER_SPACE);
    const comment = space === '' ? cursor.peek(COMMENT) : '';
    if (space !== '') replace(cursor, place, 'Removed spacing that JSON lacks.', space.length);
    else if (comment === '') return;
    else if (DIVISION.test(comment)) throw cursor.malformed(place, 'JSON has no arithmetic');
    else if (cursor.at + comment.length === cursor.text.length) {
      throw cursor.truncated(place, 'inside a comment');
    } else if (/\.\.\.|…/.test(comment)) {
      throw cursor.malformed(place, 'A comment stands in for content that was left out');
    } else replace(cursor, place, 'Removed a comment.', comment.length);
  }
}

export function readBareKey(cursor: Cursor, parent: Place): string {
  const key = cursor.peek(BARE_KEY);
  if (key === '') throw cursor.malformed(parent, `Expected a key in quotes, ${found(cursor)}`);
  replace(cursor, parent.child(key), 'Put quotes around a key.', key.length, `"${key}"`);
  return key;
}

export function readColon(cursor: Cursor, place: Place): void {
  skipGap(cursor, place);
  if (cursor.char === ':') cursor.at++;
  else if (cursor.char === '：') replace(cursor, place, 'Replaced a full-width colon.', 1, ':');
  else if (cursor.char === '') throw cursor.truncated(place, 'after a key');
  else throw cursor.malformed(place, `Expected a colon after the key, ${found(cursor)}`);
  skipGap(cursor, place);
}

/** A bare word is a string only where the schema lists it. */
export function readBareWord(cursor: Cursor, place: Place, word: string): void {
  const shapes = cursor.context.guide.shapesAt(place);
  const literal = PYTHON_LITERALS.get(word);
  const isChoice = shapes.some((shape) => shape.choices?.includes(word));
  if (isChoice && !(literal !== undefined && shapes.some((shape) => shape.admits(literal)))) {
    replace(cursor, place, 'Put quotes around a listed value.', word.length, JSON.stringify(word));
  } else if (literal !== undefined && !isChoice) {
    replace(cursor, place, `Wrote Python's ${word} as ${literal}.`, word.length, String(literal));
  } else {
    const expected =
      'text in double quotes, a plain number, true, false, null, a list or an object';
    throw cursor.malformed(place, `Expected ${expected}, ${found(cursor)}`);
  }
}

/** Reads what follows a member or item. True if another comes, false at `closer` or the end. */
export function readSeparator(cursor: Cursor, place: Place, closer: string): boolean {
  const afterValue = cursor.at;
  skipGap(cursor, place);
  while (cursor.char === (closer === '}' ? ']' : '}')) {
    cursor.strays.push(cursor.at);
    replace(cursor, place, 'Removed a bracket that closes nothing.', 1);
    skipGap(cursor, place);
  }
  const { char, at } = cursor;
  if (char === closer || char === '') return false;
  if (char !== ',' && char !== '，') return addComma(cursor, place, closer, afterValue);

  cursor.at++;
  skipGap(cursor, place);
  const isCut = cursor.char === '';
  if (isCut && cursor.context.options.truncation !== 'complete') {
    throw cursor.truncated(place, 'after a comma');
  }
  const isTrailing = isCut || cursor.char === closer;
  if (isTrailing || char !== ',') {
    const edit = { start: at, end: at + 1, text: isTrailing ? '' : ',' };
    const reason = isTrailing ? 'Removed a trailing comma.' : 'Replaced a full-width comma.';
    cursor.record(isCut ? 'completed-truncation' : 'relaxed-syntax', place, reason, edit);
  }
  return !isTrailing;
}

/** `["a" "b"]` is one string in Python and `[1 000]` one number in French, so those get none. */
function addComma(cursor: Cursor, place: Place, closer: string, afterValue: number): true {
  const startsEntry =
    closer === '}'
      ? quoteStyleAt(cursor.text, cursor.at) !== undefined
      : cursor.char === '{' && cursor.text[afterValue - 1] === '}';
  if (!startsEntry || cursor.strays.length > 0) {
    throw cursor.malformed(place, `Expected a comma or ${closer}, ${found(cursor)}`);
  }
  const edit = { start: afterValue, end: afterValue, text: ',' };
  cursor.record('relaxed-syntax', place, 'Added a missing comma.', edit);
  return true;
}

function found({ text, at }: Cursor): string {
  return `but found ${shorten(text.slice(at, at + 30).split('\n')[0] ?? '', 24)}`;
}

/**
 * A stray bracket may instead be the wrong kind of closer, as in `{"a":{"b":1],"c":2}}`.
 * jsonrepair reads it that way, so where it reaches another result there are two readings.
 */
export function rejectRivalReading(cursor: Cursor, place: Place, reading: Reading): void {
  const strays = new Set(cursor.strays.splice(0));
  const [first] = strays;
  if (first === undefined) return;
  const otherEdits = editsOf(reading.repairs).filter(
    ({ start, end }) => end === start || !strays.has(start),
  );
  const skeleton = skeletonOf(applyEdits(cursor.text, otherEdits, reading.start, reading.end));
  const ours = skeletonOf(reading.json);
  if (skeleton.length > MAX_SKELETON || (secondOpinion(skeleton) ?? ours) !== ours) {
    throw cursor.malformed(place, 'The brackets do not match', first);
  }
}

function skeletonOf(json: string): string {
  return json
    .replace(/\\./g, '')
    .replace(/"[^"]*"|\s+/g, (token) => (token[0] === '"' ? '"s"' : ''));
}

function secondOpinion(skeleton: string): string | undefined {
  try {
    return jsonrepair(skeleton);
  } catch {
    return undefined;
  }
}
