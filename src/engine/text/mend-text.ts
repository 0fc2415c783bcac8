import type { Place } from '../place';
import { rejectDecodedPath } from '../rules/invalid-escape';
import { lacksOpeningBrace, openObject, rejectMisplacedBrace } from '../rules/missing-brace';
import { rejectRivalReading } from '../rules/relaxed-syntax';
import { chooseObject, isPlaceholder, type Reading } from '../rules/repeated-object';
import {
  dropText,
  findObjectStart,
  rejectWordsForArguments,
  withoutClosingTokens,
} from '../rules/surrounding-text';
import type { Repair } from '../types';
import { Cursor, type TextContext } from './cursor';
import { applyEdits, editsOf } from './edits';
import { readMembers, readValue } from './read-value';

export interface MendedText {
  /** Strict JSON: the text with the repairs' edits applied. */
  readonly json: string;
  readonly value: unknown;
  readonly repairs: Repair[];
}

/** Reads arguments that `JSON.parse` rejected as one object, or throws a `Refusal`. */
export function mendArguments(raw: string, place: Place, context: TextContext): MendedText {
  const cursor = new Cursor(withoutClosingTokens(raw), context);
  const readings: Reading[] = [];
  if (lacksOpeningBrace(cursor)) {
    readings.push(
      read(cursor, place, () => {
        openObject(cursor, place);
        readMembers(cursor, place);
      }),
    );
  }
  while (findObjectStart(cursor, place, readings.length > 0)) {
    readings.push(read(cursor, place, () => readValue(cursor, place)));
  }
  const chosen = chooseObject(cursor, place, readings);
  if (isPlaceholder(chosen)) rejectWordsForArguments(cursor, place);
  dropText(cursor, place, cursor.text.length, raw.length);
  return { json: chosen.json, value: chosen.value, repairs: cursor.repairs };
}

/** Reads a list or object that a string holds. Nothing but closing tokens may stand beside it. */
export function mendEmbedded(raw: string, place: Place, context: TextContext): MendedText {
  const cursor = new Cursor(withoutClosingTokens(raw), context);
  const { json, value } = read(cursor, place, () => readValue(cursor, place));
  if (/[^\s}\]]/.test(cursor.text.slice(cursor.at))) {
    throw cursor.malformed(place, 'More text follows the value');
  }
  dropText(cursor, place, cursor.at, raw.length);
  return { json, value, repairs: cursor.repairs };
}

function read(cursor: Cursor, place: Place, consume: () => void): Reading {
  const [start, firstRepair] = [cursor.at, cursor.repairs.length];
  consume();
  const repairs = cursor.repairs.slice(firstRepair);
  const json = applyEdits(cursor.text, editsOf(repairs), start, cursor.at);
  const reading = { start, end: cursor.at, json, value: JSON.parse(json) as unknown, repairs };
  rejectDecodedPath(cursor);
  rejectMisplacedBrace(cursor, place, reading);
  rejectRivalReading(cursor, place, reading);
  return reading;
}
