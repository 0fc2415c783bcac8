import { isList, isObject, parseIfText, type JsonObject } from '../../util/json';
import { messageOf } from '../../util/text';

interface Standard {
  readonly vendor?: unknown;
  readonly jsonSchema?: { input(options: object): unknown };
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isSchemaLike = (value: unknown): boolean => isObject(value) || typeof value === 'boolean';
/** Whether a value is a map of schemas, rather than the schema of a field named `properties`. */
const isSchemaMap = (value: unknown): boolean => isObject(value) && !isText(value.type);

/** The keywords of an object schema, each with a test for the form of its value. */
const KEYWORDS = Object.entries({
  type: (value: unknown) => isText(value) || isList(value),
  properties: isSchemaMap,
  patternProperties: isSchemaMap,
  additionalProperties: isSchemaLike,
  unevaluatedProperties: isSchemaLike,
  propertyNames: isSchemaLike,
  not: isSchemaLike,
  if: isSchemaLike,
  const: isObject,
  required: isList,
  enum: isList,
  anyOf: isList,
  oneOf: isList,
  allOf: isList,
  dependencies: isSchemaMap,
  dependentRequired: isObject,
  dependentSchemas: isSchemaMap,
  minProperties: Number.isInteger,
  maxProperties: Number.isInteger,
});

/** Whether an object has a keyword that makes it a schema for an object. */
export function hasSchemaKeyword(value: JsonObject): boolean {
  return (
    isText(value.$ref) ||
    isText(value.$schema) ||
    KEYWORDS.some(([keyword, fits]) => fits(value[keyword]))
  );
}

/**
 * Whether a value is a plain object. A class instance such as a `Map` may have no keys to check.
 */
function isPlainObject(value: object): boolean {
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

function isRemark([key, value]: [string, unknown]): boolean {
  return /^(?:title|description)$/.test(key) ? isText(value) : /^(?:\$|x-|definitions$)/.test(key);
}

/**
 * Returns the JSON Schema in the given value, or the reason why there is none. Any object would
 * compile, since JSON Schema ignores unknown keywords, and every call would then pass as valid.
 */
export function jsonSchemaIn(given: unknown): JsonObject | string {
  if (given === undefined || given === null) return 'The tool has no input schema.';
  try {
    const schema = unwrap(given);
    if (typeof schema === 'string') return schema;
    if (schema instanceof Promise) return 'The input schema is a promise. Await it first.';
    if (!isObject(schema)) return 'The input schema is not an object.';
    return hasSchemaKeyword(schema) ||
      (isPlainObject(schema) && Object.entries(schema).every(isRemark))
      ? schema
      : 'The input schema is not a JSON Schema: it has no "type" or "properties". A list of fields belongs under "properties", in a schema of type "object".';
  } catch (error) {
    return `The input schema cannot give its JSON Schema: ${messageOf(error).split('\n')[0]}.`;
  }
}

function unwrap(given: NonNullable<unknown>): unknown {
  if (typeof given === 'string') return false;
  // An ArkType schema is a function.
  const { '~standard': standard } = given as { '~standard'?: Standard };
  // The input schema makes fields with defaults optional. Without the option, zod throws on a date.
  if (standard?.jsonSchema)
    return standard.jsonSchema.input({
      target: 'draft-2020-12',
      libraryOptions: { unrepresentable: 'any' },
    });
  if (standard && !('properties' in given))
    return `The input schema is a ${String(standard.vendor)} schema that cannot give its JSON Schema. Convert it first.`;
  if (!isObject(given) || hasSchemaKeyword(given)) return given;
  // Unwraps the `ai` package's and Bedrock's wrappers. Bedrock's speech API has the schema as text.
  const inner = given.jsonSchema ?? (Object.keys(given).length === 1 ? given.json : undefined);
  const schema = parseIfText(inner);
  return isObject(schema) && !isOneField(schema) ? schema : given;
}

function isOneField({ type }: JsonObject): boolean {
  return typeof type === 'string' && type.toLowerCase() !== 'object';
}
