import { addTo } from '../../util/groups';
import { getOwn, setOwn, type JsonObject } from '../../util/json';
import type { Key } from '../json-path';
import type { Shape } from '../schema/shape';
import type { ObjectRule } from './rule';

const FLAT_KEY = /^[^.[\]]+(?:\.[^.[\]]+|\[[^.[\]]+\]){1,20}$/;

/** A value under construction: branches by key, and sent values as leaves. */
type Tree = Map<Key, Tree> | { readonly leaf: unknown };

/** Nests `"range.start"` and `"edits[0].old"` as the schema does. */
export const unflattenKeys: ObjectRule = {
  kind: 'unflatten-keys',
  action: 'merge',
  repair({ object, shape, path }) {
    if (!shape.hasUnknownKey(object)) return undefined;
    const keysByField = new Map<string, string[]>();
    for (const key of Object.keys(object)) {
      if (shape.fields.has(key) || !FLAT_KEY.test(key)) continue;
      const [field = ''] = segmentsOf(key);
      const nests = (it: Shape): boolean => it.wants('object') || it.wants('array');
      if (!shape.fields.has(field) || !shape.field(field).shapes.some(nests)) continue;
      addTo(keysByField, field, key);
    }
    if (keysByField.size === 0) return undefined;

    const result = { ...object };
    const repairs = [];
    for (const [field, keys] of keysByField) {
      const expected = shape.field(field);
      const after = nest(object, keys, expected.shapes);
      if (after === undefined || getOwn(object, field) !== undefined) {
        return { conflict: { path: path.child(field), expected, keys } };
      }
      for (const key of keys) delete result[key];
      setOwn(result, field, after);
      const reason = 'Nested keys that were written as paths.';
      repairs.push({ path: path.child(field).text, reason, before: keys, after });
    }
    return { object: result, repairs };
  },
};

function segmentsOf(key: string): string[] {
  return key.replaceAll(']', '').split(/[.[]/);
}

/** Nests flat keys. Returns undefined if they clash, leave a gap in a list or miss the schema. */
function nest(object: JsonObject, keys: readonly string[], shapes: readonly Shape[]): unknown {
  const root = new Map<Key, Tree>();
  for (const key of keys) {
    const path = resolve(segmentsOf(key).slice(1), shapes);
    const last = path?.pop();
    if (!path || last === undefined) return undefined;
    let branch = root;
    for (const step of path) {
      const next = branch.get(step) ?? new Map<Key, Tree>();
      if (!(next instanceof Map)) return undefined;
      branch.set(step, next);
      branch = next;
    }
    if (branch.has(last)) return undefined;
    branch.set(last, { leaf: object[key] });
  }
  return build(root);
}

function resolve(segments: readonly string[], start: readonly Shape[]): Key[] | undefined {
  const path: Key[] = [];
  let shapes = start;
  for (const [position, segment] of segments.entries()) {
    const lists = /^(?:0|[1-9]\d*)$/.test(segment) ? shapes.filter((it) => it.wants('array')) : [];
    // In a free-form object the rest, such as "app.kubernetes.io", could be one key or several.
    const isLast = position === segments.length - 1;
    const objects = shapes.filter((it) => it.wants('object') && (isLast || it.fields.has(segment)));
    if (lists.length === 0 && (objects.length === 0 || /["']/.test(segment))) return undefined;
    path.push(lists.length > 0 ? Number(segment) : segment);
    shapes =
      lists.length > 0
        ? lists.flatMap((list) => list.item(Number(segment)).shapes)
        : objects.flatMap((it) => it.field(segment).shapes);
  }
  return path;
}

function build(tree: Tree | undefined): unknown {
  if (!(tree instanceof Map)) return tree?.leaf;
  const keys = [...tree.keys()];
  const isList = keys.some((key) => typeof key === 'number');
  const values = keys.map((key, index) => build(tree.get(isList ? index : key)));
  if (values.includes(undefined)) return undefined;
  return isList ? values : Object.fromEntries(keys.map((key, index) => [key, values[index]]));
}
