import { isList, typeOf, type JsonType } from '../../util/json';
import type { Shape } from '../schema/shape';
import { listOf, plural, shorten } from '../../util/text';

const MAX_CHOICES = 30;
const MAX_ALTERNATIVES = 8;
/** The most fields to describe, which is more than a retry message could hold. */
const MAX_FIELDS = 60;
const NOUNS: Record<JsonType, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'a boolean',
  null: 'null',
  array: 'a list',
  object: 'an object',
};

/** What was sent, such as `a string: "5"`. */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return 'null';
  if (value === '') return 'an empty string';
  const noun = NOUNS[typeof value === 'number' ? 'number' : typeOf(value)];
  const sample = isList(value) ? value.slice(0, 50) : value;
  return `${noun}: ${shorten(JSON.stringify(sample), 80)}`;
}

/** What is expected, such as "a list of strings or null". Objects are spelled out `depth` deep. */
export function describeShapes(shapes: readonly Shape[], depth: number): string {
  if (shapes.length > 1 && shapes.every(({ choices }) => choices))
    return describeChoices([...new Set(shapes.flatMap(({ choices = [] }) => choices))]);
  const phrases: string[] = [];
  // A union may have thousands of alternatives, and so may each of their fields.
  for (const shape of shapes.slice(0, MAX_CHOICES)) {
    if (phrases.length > MAX_ALTERNATIVES) break;
    for (const phrase of phrasesOf(shape, depth))
      if (!phrases.includes(phrase)) phrases.push(phrase);
  }
  if (phrases.length > MAX_ALTERNATIVES) phrases.splice(MAX_ALTERNATIVES, Infinity, 'another form');
  return phrases.length > 0 ? listOf(phrases, 'or') : 'what the schema describes';
}

/** Such as "path (string, required), limit (integer)". */
export function describeFields(shape: Shape, depth: number): string {
  const isRequired = (name: string): boolean => shape.required.includes(name);
  return [...shape.fields]
    .toSorted((a, b) => Number(isRequired(b)) - Number(isRequired(a)))
    .slice(0, MAX_FIELDS)
    .map((name) => {
      const expected = describeShapes(shape.field(name).shapes, depth).replace(/^an? /, '');
      const separator = expected.includes(',') ? ';' : ',';
      return `${name} (${expected}${isRequired(name) ? `${separator} required` : ''})`;
    })
    .join(', ');
}

function phrasesOf(shape: Shape, depth: number): string[] {
  if (shape.choices) return [describeChoices(shape.choices)];
  const types = shape.types ?? (shape.fields.size > 0 ? ['object'] : undefined);
  if (!types) return ['any value'];
  return types
    .filter((type) => type !== 'integer' || !shape.wants('number'))
    .map((type) => {
      if (type === 'array') return describeList(shape, depth);
      if (type !== 'object' || depth <= 0 || shape.fields.size === 0) return NOUNS[type];
      return `an object {${describeFields(shape, depth - 1)}}`;
    });
}

/** Lists choices without quotes, which weak models would copy into the value. */
function describeChoices(choices: readonly unknown[]): string {
  const names = choices
    .slice(0, MAX_CHOICES)
    .map((choice) => (typeof choice === 'string' && choice ? choice : JSON.stringify(choice)));
  if (choices.length > MAX_CHOICES) names.push(`and ${choices.length - MAX_CHOICES} more`);
  return names.length === 1 ? `exactly ${names[0]}` : `one of: ${names.join(', ')}`;
}

function describeList(shape: Shape, depth: number): string {
  const size = shape.minItems > 0 ? ` with at least ${plural(shape.minItems, 'item')}` : '';
  if (depth < 0) return `a list${size}`;
  // A list costs half a level, so its objects show their fields but a recursive list still ends.
  const describeItem = (index: number): string =>
    describeShapes(shape.item(index).shapes, depth - 0.5);
  if (shape.tupleLength > 0) {
    return `a list [${Array.from({ length: shape.tupleLength }, (_, at) => describeItem(at)).join(', ')}]`;
  }
  const item = describeItem(0);
  if (item === 'any value') return `a list${size}`;
  const noun = /^an? (\w+)( \{.*\})?$/s.exec(item);
  return noun
    ? `a list of ${noun[1]}s${noun[2] ?? ''}${size}`
    : `a list${size} in which each item is ${item}`;
}
