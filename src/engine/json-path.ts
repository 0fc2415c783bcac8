import { getOwn, isList, isObject } from '../util/json';

export type Key = string | number;

const PLAIN_KEY = /^[\p{L}_$-][\p{L}\d_$-]*$/u;

/** Extends a path such as `edits[0]` by one key. Odd keys are quoted, so paths are unambiguous. */
export function childPath(path: string, key: Key): string {
  if (typeof key === 'number') return `${path}[${key}]`;
  if (!PLAIN_KEY.test(key)) return `${path}[${JSON.stringify(key)}]`;
  return path === '' ? key : `${path}.${key}`;
}

/** Where a value sits in the arguments. The path is spelled out only when something is reported. */
export class JsonPath {
  static readonly root = new JsonPath(undefined, '');

  readonly depth: number;
  private spelled: string | undefined;

  private constructor(
    readonly parent: JsonPath | undefined,
    readonly key: Key,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  child(key: Key): JsonPath {
    return new JsonPath(this, key);
  }

  get text(): string {
    this.spelled ??= this.parent ? childPath(this.parent.text, this.key) : '';
    return this.spelled;
  }

  /** The name of the field that holds this value, directly or as a list item. */
  get field(): string {
    return typeof this.key === 'string' ? this.key : (this.parent?.field ?? '');
  }

  get isListItem(): boolean {
    return typeof this.key === 'number';
  }
}

/** Replaces every index with `[]`, so that the items of a list count as one place. */
export function generalPath(path: string): string {
  return path.replace(/\[\d+\]/g, '[]');
}

/** Splits a path that `childPath` built back into its keys. */
export function keysOf(path: string): Key[] {
  return [...path.matchAll(/\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]|([^.[]+)/g)].map(
    ([, index, quoted, plain = '']) =>
      index ? Number(index) : quoted ? (JSON.parse(quoted) as string) : plain,
  );
}

export function valueAt(input: unknown, path: string): unknown {
  return keysOf(path).reduce<unknown>(
    (parent, key) =>
      isList(parent)
        ? parent[Number(key)]
        : isObject(parent)
          ? getOwn(parent, String(key))
          : undefined,
    input,
  );
}
