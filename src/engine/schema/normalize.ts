import { isList, isObject, type JsonType } from '../json';
import type { JsonObject } from '../types';
import { isCheckablePattern } from './patterns';
import { resolveRef } from './refs';
import type { NormalizedSchema, Schema } from './schema';
import { strictKeywords } from './strict-keywords';

const TYPE_NAMES = new Map<string, JsonType>([
  ['string', 'string'],
  ['str', 'string'],
  ['number', 'number'],
  ['float', 'number'],
  ['integer', 'integer'],
  ['int', 'integer'],
  ['boolean', 'boolean'],
  ['bool', 'boolean'],
  ['null', 'null'],
  ['array', 'array'],
  ['list', 'array'],
  ['object', 'object'],
  ['dict', 'object'],
]);

type Convert = (source: unknown) => Schema;

/**
 * Rewrites a schema of any draft as a `Schema`. Without `strict` only the keywords that block are
 * kept, and the result accepts whatever the source does. Throws if the schema has no meaning.
 */
export function normalize(root: JsonObject, strict: boolean): NormalizedSchema {
  const definitions = new Map<string, Schema>();
  const names = new Map<unknown, string>();

  function define(target: unknown, base: JsonObject): string {
    let name = names.get(target);
    if (name === undefined) {
      name = `definition${names.size}`;
      names.set(target, name);
      definitions.set(name, convertWithin(base, target));
    }
    return name;
  }

  function convertWithin(outer: JsonObject, source: unknown): Schema {
    if (!isObject(source)) return strict && source === false ? { not: {} } : {};
    const base = typeof source.$id === 'string' && !source.$id.startsWith('#') ? source : outer;
    const convert: Convert = (child) => convertWithin(base, child);
    const ref = source.$ref ?? source.$dynamicRef ?? source.$recursiveRef;
    const schema: Schema = {
      ...(typeof ref === 'string' && { $ref: define(resolveRef(ref, base, root), base) }),
      ...valueKeywords(source),
      ...objectKeywords(source, convert),
      ...listKeywords(source, convert),
      ...combinators(source, convert, strict),
      ...(strict && strictKeywords(source, convert)),
    };
    return source.nullable === true ? { anyOf: [schema, { type: ['null'] }] } : schema;
  }

  return { root: convertWithin(root, root), definitions };
}

function valueKeywords(source: JsonObject): Schema {
  const type = typesOf(source.type);
  const values = 'const' in source ? [source.const] : source.enum;
  if (!isList(values) || values.length === 0) return { ...(type && { type }) };
  // People put a list's choices on the list itself, where no value could ever meet them.
  const misplaced = source.type === 'array' && !values.some(isList);
  return { ...(type && { type }), ...(!misplaced && { enum: values }) };
}

function typesOf(declared: unknown): JsonType[] | undefined {
  if (declared === undefined || declared === null || declared === 'any') return undefined;
  const types = (isList(declared) ? declared : [declared]).map((name) => {
    const type = TYPE_NAMES.get(String(name).toLowerCase());
    if (!type) throw new Error(`${JSON.stringify(name)} is not a JSON Schema type`);
    return type;
  });
  return types.length > 0 ? [...new Set(types)] : undefined;
}

function objectKeywords(source: JsonObject, convert: Convert): Schema {
  const schema: Schema = {};
  const entriesOf = (map: unknown): [string, unknown][] =>
    isObject(map) ? Object.entries(map) : [];
  const convertEach = (entries: [string, unknown][]): Record<string, Schema> =>
    Object.fromEntries(entries.map(([key, child]) => [key, convert(child)]));

  const properties = entriesOf(source.properties);
  if (isObject(source.properties)) schema.properties = convertEach(properties);

  const required = new Set([
    ...(isList(source.required) ? source.required.filter((key) => typeof key === 'string') : []),
    ...properties.filter(([, child]) => isObject(child) && child.required === true).map(([k]) => k),
  ]);
  if (required.size > 0) schema.required = [...required];

  const patterns = entriesOf(source.patternProperties);
  // Ajv passes over a property of this name, but not over a pattern for it.
  for (const [key, child] of properties)
    if (key === '__proto__') patterns.push([`^${key}$`, child]);
  const checkable = patterns.filter(([pattern]) => isCheckablePattern(pattern));
  if (checkable.length > 0) schema.patternProperties = convertEach(checkable);

  // With a pattern skipped, there is no telling which keys are the additional ones.
  if (checkable.length === patterns.length && isObject(source.additionalProperties)) {
    schema.additionalProperties = convert(source.additionalProperties);
  }
  return schema;
}

function listKeywords(source: JsonObject, convert: Convert): Schema {
  const [tuple, rest] = isList(source.items)
    ? [source.items, source.additionalItems]
    : [source.prefixItems, source.items];
  return {
    ...(isList(tuple) && tuple.length > 0 && { prefixItems: tuple.map(convert) }),
    ...(rest !== undefined && { items: convert(rest) }),
    ...(typeof source.minItems === 'number' && { minItems: source.minItems }),
  };
}

function combinators(source: JsonObject, convert: Convert, strict: boolean): Schema {
  const branchesOf = (list: unknown): Schema[] | undefined =>
    isList(list) && list.length > 0 ? list.map(convert) : undefined;
  const [anyOf, oneOf] = [branchesOf(source.anyOf), branchesOf(source.oneOf)];
  const allOf = branchesOf(source.allOf) ?? [];
  // Branches that lose their bounds can overlap, so "exactly one" has to become "at least one".
  if (oneOf) allOf.push(strict ? { oneOf } : { anyOf: oneOf });
  return { ...(anyOf && { anyOf }), ...(allOf.length > 0 && { allOf }) };
}
