import { asObject, asObjects } from '../util/fields';
import { getOwn, isObject } from '../util/json';
import { childPath, keysOf, type Key } from '../engine/json-path';
import type { Problem } from '../engine/types';
import { endOf, indexJson } from './json-index';
import type { Piece } from './pieces';

/** Parsing for positions is slow, and a page shows only excerpts of such a text anyway. */
const MAX_INDEXED_LENGTH = 2_000_000;

interface Mark {
  readonly start: number;
  readonly end: number;
  readonly problem: number;
}

/** Returns the raw text with each failing place marked. An empty mark shows something missing. */
export function markArguments(raw: string, problems: readonly Problem[]): Piece[] {
  const isIndexable =
    raw.length < MAX_INDEXED_LENGTH &&
    problems.every((it) => it.kind !== 'limit' && it.kind !== 'syntax');
  const index = indexJson(isIndexable ? raw : '');
  const marks = problems.flatMap(({ kind, path, offset }, problem): Mark[] => {
    if (offset !== undefined) {
      const width = /^\\?./su.exec(raw.slice(offset, offset + 3))?.[0].length ?? 0;
      return [{ start: offset, end: offset + width, problem }];
    }
    // A place inside a stringified or renamed value has no position, so its parent is marked.
    const keys = keysOf(path);
    for (let depth = keys.length; depth >= 0; depth--) {
      const node = index.get(keys.slice(0, depth).reduce(childPath, ''));
      if (!node) continue;
      if (kind === 'missing' && node.type === 'object') {
        return [{ start: endOf(node) - 1, end: endOf(node) - 1, problem }];
      }
      const marked =
        (kind === 'unknown-field' && depth === keys.length && node.parent?.children?.[0]) || node;
      return depth === 0 && node.type === 'object'
        ? []
        : [{ start: marked.offset, end: endOf(marked), problem }];
    }
    return [];
  });
  return split(raw, marks);
}

/** The schema as indented JSON, with the declaration of each failing field marked. */
export function markSchema(schema: object, problems: readonly Problem[]): Piece[] {
  const text = JSON.stringify(schema, undefined, 2);
  const index = indexJson(problems.length > 0 ? text : '');
  const marks = problems.flatMap(({ path }, problem): Mark[] => {
    const location = path === '' ? undefined : locate(schema, schema, '', keysOf(path), 0);
    const node = location === undefined ? undefined : index.get(location)?.parent;
    return node ? [{ start: node.offset, end: endOf(node), problem }] : [];
  });
  return split(text, marks);
}

/** Returns the path, within the schema, of the declaration for the value at `keys`. */
function locate(
  root: object,
  schema: unknown,
  at: string,
  keys: readonly Key[],
  hops: number,
): string | undefined {
  const [key, ...rest] = keys;
  if (!isObject(schema) || hops > 5) return undefined;
  if (key === undefined) return at;
  const steps = typeof key === 'number' ? ['items'] : ['properties', key];
  const child = steps.reduce<unknown>((value, step) => getOwn(asObject(value), step), schema);
  if (isObject(child)) return locate(root, child, steps.reduce(childPath, at), rest, 0);

  if (typeof schema.$ref === 'string' && schema.$ref.startsWith('#')) {
    const pointer = schema.$ref.split('/').slice(1);
    const target = pointer.reduce<unknown>((value, step) => getOwn(asObject(value), step), root);
    return locate(root, target, pointer.reduce(childPath, ''), keys, hops + 1);
  }
  for (const keyword of ['allOf', 'anyOf', 'oneOf']) {
    for (const [position, branch] of asObjects(schema[keyword]).entries()) {
      const found = locate(
        root,
        branch,
        childPath(childPath(at, keyword), position),
        keys,
        hops + 1,
      );
      if (found !== undefined) return found;
    }
  }
  return undefined;
}

function split(text: string, marks: readonly Mark[]): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  for (const { start, end, problem } of marks.toSorted((a, b) => a.start - b.start)) {
    if (start < at) continue;
    pieces.push({ text: text.slice(at, start) }, { text: text.slice(start, end), problem });
    at = end;
  }
  return [...pieces, { text: text.slice(at) }];
}
