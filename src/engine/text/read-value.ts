import { enforceDepth } from '../limits';
import type { Place } from '../place';
import { closeList, mayComplete } from '../rules/completed-truncation';
import { closeObject } from '../rules/missing-brace';
import {
  readBareKey,
  readBareWord,
  readColon,
  readSeparator,
  skipGap,
} from '../rules/relaxed-syntax';
import type { Cursor } from './cursor';
import { JSON_NUMBER } from './numbers';
import { quoteStyleAt } from './quotes';
import { readQuotedKey, readString } from './read-string';

const BARE_TOKEN = /(?:[^\s,，}\]｝］/\\]|\/(?![/*]))+/y;

/** Reads one value by JSON's grammar. Wherever the text departs from it, a rule decides. */
export function readValue(cursor: Cursor, place: Place): void {
  const style = quoteStyleAt(cursor.text, cursor.at);
  if (style) return readString(cursor, place, style);
  const { char } = cursor;
  if (char === '') throw cursor.truncated(place, 'before a value');
  if (char !== '{' && char !== '[') return readBareValue(cursor, place);
  cursor.at++;
  return char === '{' ? readMembers(cursor, place) : readItems(cursor, place);
}

/** Reads an object from just after its opening brace. */
export function readMembers(cursor: Cursor, place: Place): void {
  readEntries(cursor, place, '}', () => {
    const style = quoteStyleAt(cursor.text, cursor.at);
    const key = style ? readQuotedKey(cursor, place, style) : readBareKey(cursor, place);
    const member = place.child(key);
    readColon(cursor, member);
    readValue(cursor, member);
  });
}

function readItems(cursor: Cursor, place: Place): void {
  let index = 0;
  readEntries(cursor, place, ']', () => readValue(cursor, place.child(index++)));
}

function readEntries(cursor: Cursor, place: Place, closer: string, readEntry: () => void): void {
  enforceDepth(place.depth + 1);
  cursor.closers.push(closer);
  skipGap(cursor, place);
  if (cursor.char === '' && !(closer === ']' && mayComplete(cursor))) {
    throw cursor.truncated(place, 'just after an opening bracket');
  }
  if (cursor.char !== closer && cursor.char !== '') {
    do readEntry();
    while (readSeparator(cursor, place, closer));
  }
  if (cursor.char === closer) cursor.at++;
  else if (closer === ']') closeList(cursor, place);
  else closeObject(cursor, place);
  cursor.closers.pop();
}

function readBareValue(cursor: Cursor, place: Place): void {
  const token = cursor.peek(BARE_TOKEN);
  const isLiteral = token === 'true' || token === 'false' || token === 'null';
  const isNumber = JSON_NUMBER.test(token);
  const isLast = cursor.at + token.length === cursor.text.length;
  // "3" may be the start of "365".
  if (isLast && !isLiteral && !(isNumber && mayComplete(cursor))) {
    throw cursor.truncated(place, /^[-\d]/.test(token) ? 'inside a number' : 'inside a value');
  }
  if (isLiteral || isNumber) cursor.at += token.length;
  else readBareWord(cursor, place, token);
}
