import { isList, isObject, type JsonType } from '../json';
import type { Place } from '../place';
import { replacesState } from '../policy';
import type { Shape } from '../schema/shape';
import type { CheckOptions } from '../types';

// Each piece of advice is empty, or a sentence with a space before it.

const BLANK = /^(?:null|none|nil|undefined|n\/a)?$/i;

function wants(shapes: readonly Shape[], type: JsonType): boolean {
  return shapes.some((shape) => shape.wants(type) && !shape.choices);
}

/** How to write the value, where naming its type may not be enough. */
export function notationAdvice(value: unknown, shapes: readonly Shape[]): string {
  if (wants(shapes, 'boolean')) return ' Write true or false, without quotes.';
  if (wants(shapes, 'string') && (isObject(value) || isList(value))) {
    return ' Write it as one string, in double quotes.';
  }
  if (typeof value !== 'string' || isBlank(value)) return '';
  const opener = value.trimStart().charAt(0);
  if (wants(shapes, 'array')) {
    return opener === '['
      ? ' Write the whole list as JSON, without quotes around it.'
      : ' Write a JSON list, with each item on its own.';
  }
  if (opener === '{' && wants(shapes, 'object')) {
    return ' Write the whole object as JSON, without quotes around it.';
  }
  return wants(shapes, 'integer') ? ' Write a plain number, without quotes.' : '';
}

export function rootAdvice(value: unknown): string {
  if (isList(value) && value.length > 1) return ' Make a separate call for each object.';
  return typeof value === 'string' ? ' Write the whole object, without quotes around it.' : '';
}

export function stateAdvice(place: Place, shapes: readonly Shape[], options: CheckOptions): string {
  return !place.isListItem && wants(shapes, 'array') && replacesState(place.field, options)
    ? ' Send the real, complete list, not a placeholder.'
    : '';
}

/** For an optional field. */
export function omissionAdvice(value: unknown): string {
  const isEmpty = isObject(value) ? Object.keys(value).length === 0 : isBlank(value);
  return isEmpty ? ' If you have no value for it, leave the field out.' : '';
}

function isBlank(value: unknown): boolean {
  return value === null || (typeof value === 'string' && BLANK.test(value.trim()));
}
