import { isList, isObject, type JsonObject } from '../../util/json';
import { FORMATS } from './formats';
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
  // Ajv ignores `skippedPattern`, which is kept so that two schemas can be compared.
  if (typeof source.pattern === 'string')
    schema[isCheckablePattern(source.pattern) ? 'pattern' : 'skippedPattern'] = source.pattern;
  if (typeof source.format === 'string') schema.format = source.format;
  if (source.uniqueItems === true) schema.uniqueItems = true;
  return schema;
}

/** Whether the schema itself has a pattern or a format that is skipped. */
export function hasUncheckableKeyword({ pattern, patternProperties, format }: JsonObject): boolean {
  const patterns = [
    pattern,
    ...(isObject(patternProperties) ? Object.keys(patternProperties) : []),
  ];
  return (
    patterns.some((it) => typeof it === 'string' && !isCheckablePattern(it)) ||
    (typeof format === 'string' && !Object.hasOwn(FORMATS, format))
  );
}
