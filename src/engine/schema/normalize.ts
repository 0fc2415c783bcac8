import { addTo } from '../../util/groups';
import {
  canonicalJson,
  isList,
  isObject,
  typeOf,
  type JsonObject,
  type JsonType,
} from '../../util/json';
import { enforceSchemaSize } from '../limits';
import { loosenAbove } from './loosen';
import { isCheckablePattern } from './patterns';
import { resolveRef } from './refs';
import type { NormalizedSchema, Schema } from './schema';
import { hasUncheckableKeyword, strictKeywords } from './strict-keywords';

export const TYPE_NAMES = new Map<string, JsonType>([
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
  const incomplete = new Set<Schema>();
  const parentsOf = new Map<Schema, Schema[]>();
  /** Targets are queued, since a chain of references can be longer than the stack is deep. */
  const pending: { name: string; target: unknown; base: JsonObject }[] = [];
  const references: Schema[] = [];
  let count = 0;
  let readsAnnotations = false;

  function define(target: unknown, base: JsonObject): string {
    let name = names.get(target);
    if (name === undefined) {
      names.set(target, (name = `definition${names.size}`));
      pending.push({ name, target, base });
    }
    return name;
  }

  function hasDefault(field: unknown, base: JsonObject): boolean {
    if (!isObject(field)) return false;
    const target = typeof field.$ref === 'string' ? resolveRef(field.$ref, base, root) : undefined;
    return 'default' in field || (isObject(target) && 'default' in target);
  }

  function convertWithin(outer: JsonObject, source: unknown, depth: number): Schema {
    if (!isObject(source)) return strict && source === false ? { not: {} } : {};
    const properties = isObject(source.properties) ? Object.keys(source.properties).length : 0;
    enforceSchemaSize({ subschemas: ++count, depth, properties });
    const base = typeof source.$id === 'string' && !source.$id.startsWith('#') ? source : outer;
    const schema: Schema = {};
    const convert: Convert = (it) => {
      const child = convertWithin(base, it, depth + 1);
      addTo(parentsOf, child, schema);
      return child;
    };
    const ref = source.$ref ?? source.$dynamicRef ?? source.$recursiveRef;
    if (typeof ref === 'string') {
      schema.$ref = define(resolveRef(ref, base, root), base);
      references.push(schema);
    }
    Object.assign(
      schema,
      valueKeywords(source),
      objectKeywords(source, convert, (field) => !strict && hasDefault(field, base)),
      listKeywords(source, convert),
      combinators(source, convert, strict),
      strict && strictKeywords(source, convert),
    );
    if (typeof source.description === 'string' && /\bnull\b/i.test(source.description))
      schema.describesNull = true;
    if (strict && hasUncheckableKeyword(source)) incomplete.add(schema);
    readsAnnotations ||= 'unevaluatedProperties' in schema || 'unevaluatedItems' in schema;
    if (source.nullable !== true) return schema;
    const nullable: Schema = { anyOf: [schema, { type: ['null'] }] };
    addTo(parentsOf, schema, nullable);
    return nullable;
  }

  const converted = convertWithin(root, root, 0);
  for (const { name, target, base } of pending)
    definitions.set(name, convertWithin(base, target, 0));
  for (const schema of references)
    addTo(parentsOf, definitions.get(schema.$ref ?? '') ?? {}, schema);
  loosenAbove(incomplete, parentsOf);
  return { root: converted, definitions, readsAnnotations };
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

function objectKeywords(
  source: JsonObject,
  convert: Convert,
  isFilledIn: (field: unknown) => boolean,
): Schema {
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
  // zod lists a field with a default as required, and the tool fills it in.
  for (const [key, child] of properties) if (isFilledIn(child)) required.delete(key);
  if (required.size > 0) schema.required = [...required];

  const patterns = entriesOf(source.patternProperties);
  // Ajv ignores a property named `__proto__`, but not a pattern that matches it.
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
  if (oneOf) allOf.push(asEnum(oneOf, strict) ?? (strict ? { oneOf } : { anyOf: oneOf }));
  const choices = anyOf && asEnum(anyOf, false);
  if (choices) allOf.push(choices);
  return { ...(anyOf && !choices && { anyOf }), ...(allOf.length > 0 && { allOf }) };
}

/** A union of constants, as written to give each a title, is an `enum`. */
function asEnum(branches: readonly Schema[], mustBeDistinct: boolean): Schema | undefined {
  const isConstant = ({ enum: values, type, describesNull: _, ...rest }: Schema): boolean =>
    values !== undefined &&
    Object.keys(rest).length === 0 &&
    values.every(
      (it) =>
        !type || type.includes(typeOf(it)) || (typeof it === 'number' && type.includes('number')),
    );
  if (!branches.every(isConstant)) return undefined;
  const values = branches.flatMap((it) => it.enum ?? []);
  const overlaps = mustBeDistinct && new Set(values.map(canonicalJson)).size < values.length;
  return overlaps ? undefined : { enum: values };
}
