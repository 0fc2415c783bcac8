import { isObject } from '../../util/json';
import type { Schema } from './schema';

/**
 * Loosens the keywords that refuse a value for matching a subschema, wherever that subschema has
 * lost a keyword and so matches too much. `parentsOf` gives the schemas that hold or refer to each.
 */
export function loosenAbove(
  incomplete: Set<Schema>,
  parentsOf: ReadonlyMap<Schema, readonly Schema[]>,
): void {
  // Iterating over a set also visits the items that are added along the way.
  for (const schema of incomplete) for (const it of parentsOf.get(schema) ?? []) incomplete.add(it);
  const isIncomplete = (child: unknown): boolean => isObject(child) && incomplete.has(child);
  for (const schema of incomplete) {
    if (isIncomplete(schema.not)) delete schema.not;
    if (isIncomplete(schema.contains)) delete schema.maxContains;
    if (isIncomplete(schema.if)) for (const key of ['if', 'then', 'else']) delete schema[key];
    for (const part of schema.allOf ?? []) {
      if (!part.oneOf?.some(isIncomplete)) continue;
      part.anyOf = part.oneOf;
      delete part.oneOf;
    }
    // What a lost keyword would have evaluated is not known.
    delete schema.unevaluatedProperties;
    delete schema.unevaluatedItems;
  }
}
