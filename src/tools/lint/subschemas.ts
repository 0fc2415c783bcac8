import type { Key } from '../../engine/json-path';
import { enforceSchemaSize } from '../../engine/limits';
import { TYPE_NAMES } from '../../engine/schema/normalize';
import { resolveRef } from '../../engine/schema/refs';
import { startWork } from '../../engine/work';
import { asObject, asText } from '../../util/fields';
import { isList, isObject, typeOf, type JsonObject } from '../../util/json';

export const MAP_KEYWORDS = new Set([
  'properties',
  'patternProperties',
  'dependencies',
  'dependentSchemas',
  '$defs',
  'definitions',
]);
/** These describe the same value as the schema that holds them. */
const IN_PLACE_KEYWORDS = new Set([
  'anyOf',
  'oneOf',
  'allOf',
  'not',
  'if',
  'then',
  'else',
  'dependencies',
  'dependentSchemas',
]);
const OTHER_KEYWORDS = new Set([
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
]);

export interface Subschema {
  readonly schema: JsonObject;
  /** The path from the root schema. */
  readonly keys: readonly Key[];
  /** The keywords among `keys`, without the names that the schema's author chose. */
  readonly keywords: readonly string[];
  readonly parent: Subschema | undefined;
  /** True if this describes the same value as its parent. */
  readonly isInPlace: boolean;
  /** What its `$ref` points to, if that is within the schema. */
  readonly target: unknown;
}

/** Every schema in a schema as it was written, the root first. Throws past the engine's limits. */
export function subschemasOf(root: JsonObject): Subschema[] {
  const all: Subschema[] = [];
  function visit(schema: unknown, steps: Key[], outer: JsonObject, parent?: Subschema): void {
    if (!isObject(schema)) return;
    const [keyword = ''] = steps.map(String);
    const keywords = parent ? [...parent.keywords, keyword] : [];
    const base = /^[^#]/.test(asText(schema.$id)) ? schema : outer;
    const subschema = {
      schema,
      keys: [...(parent?.keys ?? []), ...steps],
      keywords,
      parent,
      isInPlace: IN_PLACE_KEYWORDS.has(keyword),
      target: targetOf(schema.$ref, base, root),
    };
    enforceSchemaSize({ subschemas: all.push(subschema), depth: keywords.length, properties: 0 });
    for (const [key, value] of Object.entries(schema)) {
      if (MAP_KEYWORDS.has(key))
        for (const [name, it] of Object.entries(asObject(value)))
          visit(it, [key, name], base, subschema);
      else if (!IN_PLACE_KEYWORDS.has(key) && !OTHER_KEYWORDS.has(key)) continue;
      else if (isList(value)) value.forEach((it, at) => visit(it, [key, at], base, subschema));
      else visit(value, [key], base, subschema);
    }
  }
  visit(root, [], root);
  return all;
}

function targetOf(ref: unknown, base: JsonObject, root: JsonObject): unknown {
  try {
    startWork(0);
    return typeof ref === 'string' ? resolveRef(ref, base, root) : undefined;
  } catch {
    return undefined;
  }
}

export function typesOf({ type }: JsonObject): unknown[] {
  return type === undefined ? [] : [type].flat();
}

/** Returns how many objects and lists of the arguments enclose a subschema. */
export function levelOf({ keywords }: Subschema): number {
  return keywords.filter((it) => /properties$|items$/i.test(it)).length;
}

/** Whether a value has the schema's type. It is also true if the type is absent or unknown. */
export function fitsType(schema: JsonObject, value: unknown): boolean {
  const types = typesOf(schema).map((it) => TYPE_NAMES.get(asText(it).toLowerCase()));
  if (types.length === 0 || types.includes(undefined) || types.includes(typeOf(value))) return true;
  return typeof value === 'number'
    ? types.includes('number')
    : value === null && schema.nullable === true;
}
