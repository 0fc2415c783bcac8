import { isObject } from '../../util/json';
import type { JsonPath } from '../json-path';
import type { Cursor } from './cursor';
import { isSameJson } from './repeated-keys';
import type { Repair } from '../types';

/** One object found in the text, and the repairs that made JSON of it. */
export interface Reading {
  readonly start: number;
  readonly end: number;
  readonly json: string;
  readonly value: unknown;
  readonly repairs: readonly Repair[];
}

const isPlaceholder = ({ value }: Reading): boolean =>
  isObject(value) && Object.keys(value).length === 0;

/**
 * Picks the real object, since streams may add a `{}` or a copy. Different objects are separate
 * calls.
 */
export function chooseObject(
  cursor: Cursor,
  path: JsonPath,
  readings: readonly Reading[],
): Reading {
  const chosen = readings.find((reading) => !isPlaceholder(reading)) ?? readings[0];
  if (!chosen) throw cursor.malformed(path, 'The text holds no JSON object', 0);
  const others = readings.filter((reading) => reading !== chosen);
  if (others.length === 0) return chosen;

  const superseded = new Set(others.flatMap((reading) => reading.repairs));
  const kept = cursor.repairs.splice(0).filter((repair) => !superseded.has(repair));
  for (const repair of kept) cursor.repairs.push(repair);
  for (const other of others) {
    const { start, end } = other;
    const isEmpty = isPlaceholder(other);
    if (!isEmpty && !isSameJson(other.json, chosen.json)) {
      const complaint = 'One call takes one object, but a second, different object follows';
      throw cursor.malformed(path, complaint, start);
    }
    const reason = `Removed ${isEmpty ? 'an empty placeholder' : 'a second copy of the arguments'}.`;
    cursor.record('repeated-object', path, reason, { start, end, text: '' });
  }
  return chosen;
}
