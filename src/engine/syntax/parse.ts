import type { JsonPath } from '../json-path';
import type { Repair } from '../types';
import {
  lacksOpeningBrace,
  openObject,
  rejectMisplacedBrace,
  rejectRivalReading,
} from './brackets';
import { chooseObject, type Reading } from './choose-object';
import { Cursor, type TextContext } from './cursor';
import { applyEdits, editsOf } from './edits';
import { dropText, findObjectStart, withoutClosingTokens } from './outside-text';
import { readMembers, readValue } from './read-value';
import { repairStrings } from './repair-strings';

export interface ParsedText {
  /** Strict JSON: the text with the repairs' edits applied. */
  readonly json: string;
  readonly value: unknown;
  readonly repairs: Repair[];
}

/** Parses arguments that `JSON.parse` rejected into one object, or throws a `Refusal`. */
export function parseArguments(raw: string, path: JsonPath, context: TextContext): ParsedText {
  const cursor = new Cursor(withoutClosingTokens(raw), context);
  const readings: Reading[] = [];
  if (lacksOpeningBrace(cursor)) {
    readings.push(
      read(cursor, path, () => {
        openObject(cursor, path);
        readMembers(cursor, path);
      }),
    );
  }
  while (findObjectStart(cursor, path, readings.length > 0)) {
    readings.push(read(cursor, path, () => readValue(cursor, path)));
  }
  const chosen = chooseObject(cursor, path, readings);
  dropText(cursor, path, cursor.text.length, raw.length);
  return { json: chosen.json, value: chosen.value, repairs: cursor.repairs };
}

/** Reads a list or object that a string holds. Nothing but closing tokens may stand beside it. */
export function parseEmbedded(raw: string, path: JsonPath, context: TextContext): ParsedText {
  const cursor = new Cursor(withoutClosingTokens(raw), context);
  const { json, value } = read(cursor, path, () => readValue(cursor, path));
  if (/[^\s}\]]/.test(cursor.text.slice(cursor.at))) {
    throw cursor.malformed(path, 'More text follows the value');
  }
  dropText(cursor, path, cursor.at, raw.length);
  return { json, value, repairs: cursor.repairs };
}

function read(cursor: Cursor, path: JsonPath, consume: () => void): Reading {
  const [start, firstRepair] = [cursor.at, cursor.repairs.length];
  consume();
  repairStrings(cursor);
  const repairs = cursor.repairs.slice(firstRepair);
  const json = applyEdits(cursor.text, editsOf(repairs), start, cursor.at);
  const reading = { start, end: cursor.at, json, value: JSON.parse(json) as unknown, repairs };
  rejectMisplacedBrace(cursor, path, reading);
  rejectRivalReading(cursor, path, reading);
  return reading;
}
