import { isList, isObject } from '../json';
import type { JsonObject } from '../types';
import { isCheckablePattern } from './patterns';
import type { Schema } from './schema';

const NUMBER_KEYWORDS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'maxItems',
  'minContains',
  'maxContains',
  'minProperties',
  'maxProperties',
];
const SCHEMA_KEYWORDS = [
  'not',
  'if',
  'then',
  'else',
  'contains',
  'propertyNames',
  'unevaluatedItems',
  'unevaluatedProperties',
];
const DEPENDENCY_KEYWORDS = ['dependencies', 'dependentRequired', 'dependentSchemas'];

/** The keywords that block only with `strict`. One with a value of the wrong type is ignored. */
export function strictKeywords(source: JsonObject, convert: (child: unknown) => Schema): Schema {
  const schema: Schema = {};
  for (const keyword of NUMBER_KEYWORDS) {
    if (typeof source[keyword] === 'number') schema[keyword] = source[keyword];
  }
  // Draft-04 marks a bound as exclusive with a flag.
  if (source.exclusiveMinimum === true) schema.exclusiveMinimum = schema.minimum;
  if (source.exclusiveMaximum === true) schema.exclusiveMaximum = schema.maximum;

  for (const keyword of SCHEMA_KEYWORDS) {
    if (source[keyword] !== undefined) schema[keyword] = convert(source[keyword]);
  }
  if (source.unevaluatedProperties === false) schema.unevaluatedProperties = false;
  for (const keyword of DEPENDENCY_KEYWORDS) {
    const dependencies = source[keyword];
    if (!isObject(dependencies)) continue;
    schema[keyword] = Object.fromEntries(
      Object.entries(dependencies).map(([key, on]) => [key, isList(on) ? on : convert(on)]),
    );
  }

  const patterns = isObject(source.patternProperties) ? Object.keys(source.patternProperties) : [];
  const additional = source.additionalProperties;
  if (typeof additional === 'boolean' && patterns.every(isCheckablePattern)) {
    schema.additionalProperties = additional && {};
  }
  if (typeof source.pattern === 'string' && isCheckablePattern(source.pattern)) {
    schema.pattern = source.pattern;
  }
  if (typeof source.format === 'string') schema.format = source.format;
  if (source.uniqueItems === true) schema.uniqueItems = true;
  return schema;
}
