import { asObject } from '../util/fields';
import { isList, isObject, type JsonObject } from '../util/json';

const PROSE_KEYWORDS = new Set([
  'description',
  'title',
  'default',
  'example',
  'examples',
  '$comment',
]);
/** The keys under these keywords are the author's names, which may be `title` or `description`. */
const NAMING_KEYWORDS = new Set(['properties', 'patternProperties', '$defs', 'definitions']);

const isProse = (key: string): boolean =>
  PROSE_KEYWORDS.has(key) || /^x-|(?:Descriptions?|Message)$/.test(key);

/** A schema with only what decides a verdict. */
export function withoutProse(value: unknown, isFieldList = false): unknown {
  if (isList(value)) return value.map((item) => withoutProse(item));
  if (!isObject(value)) return value;
  const kept = Object.entries(isFieldList ? value : withoutFilledIn(value)).filter(
    ([key]) => isFieldList || !isProse(key),
  );
  return Object.fromEntries(
    kept.map(([key, child]) => [
      key,
      withoutProse(child, !isFieldList && NAMING_KEYWORDS.has(key)),
    ]),
  );
}

/**
 * Drops fields with a default from `required`, so that removing the default does not require them.
 */
function withoutFilledIn(schema: JsonObject): JsonObject {
  const { required, properties } = schema;
  if (!isList(required) || !isObject(properties)) return schema;
  const isFilledIn = (key: unknown): boolean => 'default' in asObject(properties[String(key)]);
  return { ...schema, required: required.filter((key) => !isFilledIn(key)) };
}

/** Returns every key and every string in a value. */
export function wordsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return isObject(value)
    ? Object.entries(value).flat().flatMap(wordsOf)
    : isList(value)
      ? value.flatMap(wordsOf)
      : [];
}
