import { shorten } from '../../util/text';
import type { JsonPath } from '../json-path';
import type { Cursor } from './cursor';
import { quoteStyleAt } from './quotes';

const TOKEN_STARTS = new Set('"{}[]:,0123456789');
const JSON_SPACE = /[ \t\r\n]*/y;
const OTHER_SPACE = /[\s\u200b]+|\\[nrt]/y;
const COMMA = /,/y;
const COMMENT_START = /\/[/*]|#/y;
const BARE_KEY = /[\p{L}_$][\p{L}\d_$.-]*/uy;
const PYTHON_LITERALS = new Map([
  ['True', true],
  ['False', false],
  ['None', null],
]);

function replace(cursor: Cursor, path: JsonPath, reason: string, length: number, text = ''): void {
  cursor.replace('relaxed-syntax', path, reason, length, text);
}

/** Moves past the space between two tokens. */
export function skipGap(cursor: Cursor, path: JsonPath): void {
  while (!TOKEN_STARTS.has(cursor.char)) {
    cursor.at += cursor.peek(JSON_SPACE).length;
    // In any language, a comment may take the call back or say that something was left out.
    if (cursor.peek(COMMENT_START) !== '')
      throw cursor.malformed(path, 'JSON has no comments, and each value must be there in full');
    const space = cursor.peek(OTHER_SPACE);
    if (space === '') return;
    replace(cursor, path, 'Removed spacing that JSON lacks.', space.length);
  }
}

export function readBareKey(cursor: Cursor, parent: JsonPath): string {
  const key = cursor.peek(BARE_KEY);
  if (key === '') throw cursor.malformed(parent, `Expected a key in quotes, ${found(cursor)}`);
  replace(cursor, parent.child(key), 'Put quotes around a key.', key.length, `"${key}"`);
  return key;
}

export function readColon(cursor: Cursor, path: JsonPath): void {
  skipGap(cursor, path);
  if (cursor.char === ':') cursor.at++;
  else if (cursor.char === '：') replace(cursor, path, 'Replaced a full-width colon.', 1, ':');
  else if (cursor.char === '') throw cursor.truncated(path, 'after a key');
  else throw cursor.malformed(path, `Expected a colon after the key, ${found(cursor)}`);
  skipGap(cursor, path);
}

/** Reads an unquoted word, which counts as a string only if the schema lists it as a choice. */
export function readBareWord(cursor: Cursor, path: JsonPath, word: string): void {
  const shapes = cursor.context.lookup.shapesAt(path);
  const literal = PYTHON_LITERALS.get(word);
  const isChoice = shapes.some((shape) => shape.choices && shape.admits(word));
  if (isChoice && !(literal !== undefined && shapes.some((shape) => shape.admits(literal)))) {
    replace(cursor, path, 'Put quotes around a listed value.', word.length, JSON.stringify(word));
  } else if (literal !== undefined && !isChoice) {
    replace(cursor, path, `Wrote Python's ${word} as ${literal}.`, word.length, String(literal));
  } else {
    const expected =
      'text in double quotes, a plain number, true, false, null, a list or an object';
    throw cursor.malformed(path, `Expected ${expected}, ${found(cursor)}`);
  }
}

/** Reads what follows a member or item. Returns true if another one comes. */
export function readSeparator(cursor: Cursor, path: JsonPath, closer: string): boolean {
  const afterValue = cursor.at;
  skipGap(cursor, path);
  while (cursor.char === (closer === '}' ? ']' : '}')) {
    cursor.strays.push(cursor.at);
    replace(cursor, path, 'Removed a bracket that closes nothing.', 1);
    skipGap(cursor, path);
  }
  const { char, at } = cursor;
  if (char === closer || char === '') return false;
  if (char !== ',' && char !== '，') return addComma(cursor, path, closer, afterValue);

  cursor.at++;
  skipGap(cursor, path);
  // In a list, a second comma may stand for an item that was left out.
  while (closer === '}' && cursor.peek(COMMA) !== '') {
    replace(cursor, path, 'Removed a repeated comma.', 1);
    skipGap(cursor, path);
  }
  const isCut = cursor.char === '';
  if (isCut && !cursor.mayComplete) {
    throw cursor.truncated(path, 'after a comma');
  }
  const isTrailing = isCut || cursor.char === closer;
  if (isTrailing || char !== ',') {
    const edit = { start: at, end: at + 1, text: isTrailing ? '' : ',' };
    const reason = isTrailing ? 'Removed a trailing comma.' : 'Replaced a full-width comma.';
    cursor.record(isCut ? 'completed-truncation' : 'relaxed-syntax', path, reason, edit);
  }
  return !isTrailing;
}

/** Adds a missing comma, except in `["a" "b"]` or `[1 000]`, which could each be a single value. */
function addComma(cursor: Cursor, path: JsonPath, closer: string, afterValue: number): true {
  const startsEntry =
    closer === '}'
      ? quoteStyleAt(cursor.text, cursor.at) !== undefined
      : cursor.char === '{' && cursor.text[afterValue - 1] === '}';
  if (!startsEntry || cursor.strays.length > 0) {
    throw cursor.malformed(path, `Expected a comma or ${closer}, ${found(cursor)}`);
  }
  const edit = { start: afterValue, end: afterValue, text: ',' };
  cursor.record('relaxed-syntax', path, 'Added a missing comma.', edit);
  return true;
}

function found({ text, at }: Cursor): string {
  return `but found ${shorten(text.slice(at, at + 30).split('\n')[0] ?? '', 24)}`;
}
