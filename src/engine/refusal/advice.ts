import { isList, isObject, type JsonType } from '../../util/json';
import type { JsonPath } from '../json-path';
import { replacesState } from '../policy';
import { declares, type Shape } from '../schema/shape';
import type { CheckOptions } from '../types';

// Each piece of advice is empty, or a sentence with a space before it.

const BLANK = /^(?:null|none|nil|undefined|n\/a)?$/i;

function wants(shapes: readonly Shape[], type: JsonType): boolean {
  return shapes.some((shape) => shape.wants(type) && !shape.choices);
}

/** Returns advice on how to write the value, for when naming its type may not be enough. */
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

export function rootAdvice(value: unknown, shapes: readonly Shape[]): string {
  if (isList(value) && value.length > 0) {
    // Separate calls could each replace the list, so they are advised only for whole sets of
    // arguments.
    const lists = shapes.flatMap((shape) =>
      [...shape.fields].filter((name) => wants(shape.field(name).shapes, 'array')),
    );
    const isCall = (item: unknown): boolean =>
      isObject(item) &&
      Object.keys(item).some((key) => declares(shapes, key)) &&
      shapes.some((shape) => shape.required.every((key) => key in item));
    if (
      value.length > 1 &&
      value.every(isCall) &&
      !lists.some((name) => value.some((item) => isObject(item) && name in item))
    )
      return ' Make a separate call for each object.';
    const [only] = lists;
    if (lists.length === 1)
      return ` If this is the value of "${only}", send the whole list in one call, as {"${only}": […]}.`;
    return lists.length > 1 ? ' Send the whole list in one call, under the name of its field.' : '';
  }
  return typeof value === 'string' ? ' Write the whole object, without quotes around it.' : '';
}

export function stateAdvice(
  path: JsonPath,
  shapes: readonly Shape[],
  options: CheckOptions,
): string {
  return !path.isListItem && wants(shapes, 'array') && replacesState(path.field, options)
    ? ' Send the real, complete list, not a placeholder.'
    : '';
}

/** Advises leaving out an optional field that was sent empty. */
export function omissionAdvice(value: unknown): string {
  const isEmpty = isObject(value) ? Object.keys(value).length === 0 : isBlank(value);
  return isEmpty ? ' If you have no value for it, leave the field out.' : '';
}

function isBlank(value: unknown): boolean {
  return value === null || (typeof value === 'string' && BLANK.test(value.trim()));
}
