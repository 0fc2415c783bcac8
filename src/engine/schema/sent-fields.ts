import { getOwn, isList, isObject, type JsonObject } from '../../util/json';
import { childPath } from '../json-path';
import { SchemaLimit, startWork } from '../work';
import { shapesOf } from './cache';
import { shapesBelow, type Shape } from './shape';

/** One field of a call, with what a schema says about it. */
export interface SentField {
  /** The field's path, with `[]` for any index. */
  readonly path: string;
  readonly key: string;
  readonly value: unknown;
  readonly object: JsonObject;
  /** The schema alternatives that the enclosing object can match. */
  readonly owners: readonly Shape[];
  /** How the schema treats the key. `data` means a key of a map, which a schema need not name. */
  readonly standing: 'declared' | 'data' | 'unknown';
  readonly shapes: readonly Shape[];
}

/** The fields of a call's input, as deep as the schema describes it. */
export function sentFields(schema: unknown, input: unknown, strict = false): SentField[] {
  const fields: SentField[] = [];
  function visit(value: unknown, shapes: readonly Shape[], path: string): void {
    startWork(0);
    const fitting = shapes.filter((it) => it.admits(value));
    const owners = fitting.length > 1 ? fitting.filter((it) => fitsTags(it, value)) : fitting;
    if (owners.length === 0) return;
    if (isList(value))
      value.forEach((item, at) =>
        visit(
          item,
          shapesBelow(owners, (it) => it.item(at).shapes),
          `${path}[]`,
        ),
      );
    if (!isObject(value)) return;
    for (const [key, child] of Object.entries(value)) {
      const declaring = owners.filter((it) => it.fields.has(key));
      const isData = owners.some((it) => takesAnyKey(it, path === ''));
      const field: SentField = {
        path: childPath(path, key),
        key,
        value: child,
        object: value,
        owners,
        standing: declaring.length > 0 ? 'declared' : isData ? 'data' : 'unknown',
        shapes: shapesBelow(
          declaring.length > 0 ? declaring : owners,
          (it) => it.field(key).shapes,
        ),
      };
      fields.push(field);
      if (field.standing !== 'unknown') visit(child, field.shapes, field.path);
    }
  }
  try {
    visit(input, shapesOf(schema, strict), '');
  } catch (error) {
    if (!(error instanceof SchemaLimit)) throw error;
  }
  return fields;
}

/**
 * Whether a value agrees with a shape's tags, the fields that tell a union's alternatives apart.
 */
function fitsTags(shape: Shape, value: unknown): boolean {
  return (
    !isObject(value) ||
    shape.tags.every(([key, tag]) => !Object.hasOwn(value, key) || tag.admits(getOwn(value, key)))
  );
}

/**
 * Whether a shape is a map or a free-form object, rather than one that just tolerates extra keys.
 */
export function takesAnyKey({ parts, fields }: Shape, isRoot: boolean): boolean {
  if (parts.some((it) => it.patternProperties)) return true;
  const rest = parts.map((it) => it.additionalProperties).filter(isObject);
  if (fields.size > 0) return rest.some((it) => Object.keys(it).length > 0);
  return rest.length > 0 || (!isRoot && !parts.some((it) => it.properties));
}
