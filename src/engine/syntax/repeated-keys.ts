import { visit } from 'jsonc-parser';
import { isList, isObject, jsonEqual, parseJson } from '../../util/json';
import { countOf } from '../../util/text';
import { childPath, type Key } from '../json-path';
import { outlineOf } from './outline';

/** A list or object that has not ended yet. */
interface Container {
  readonly start: number;
  /** The key of the value that is being read. */
  key: Key;
  /** The text of each key's value so far. */
  readonly values: Map<Key, string>;
}

/** The path of a key that `json` gives different values, of which parsing kept only the last. */
export function findRepeatedKey(json: string, parsed: unknown): string | undefined {
  const members = countMembers(parsed);
  // Each key has a colon, so counting colons rules out a repeat in most texts.
  if (countOf(json, ':') === members || outlineOf(json).members === members) return undefined;
  const open: Container[] = [];
  let found: string | undefined;
  const onValue = (start: number, end: number): void => {
    const container = open.at(-1);
    if (typeof container?.key === 'number') container.key++;
    else if (container) {
      const [text, earlier] = [json.slice(start, end), container.values.get(container.key)];
      if (earlier !== undefined && found === undefined && !isSameJson(earlier, text))
        found = open.map(({ key }) => key).reduce(childPath, '');
      container.values.set(container.key, text);
    }
  };
  const onEnd = (at: number): void => onValue(open.pop()?.start ?? 0, at + 1);
  visit(json, {
    onObjectBegin: (start) => void open.push({ start, key: '', values: new Map() }),
    onArrayBegin: (start) => void open.push({ start, key: 0, values: new Map() }),
    onObjectProperty: (key) => void Object.assign(open.at(-1) ?? {}, { key }),
    onLiteralValue: (_value, at, length) => onValue(at, at + length),
    onObjectEnd: onEnd,
    onArrayEnd: onEnd,
  });
  return found;
}

/**
 * Whether two JSON texts are equal, comparing long numbers by digits since parsing may merge them.
 */
export function isSameJson(a: string, b: string): boolean {
  const digits = (text: string): string | undefined => text.match(/\d{16,}/g)?.join();
  return a === b || (digits(a) === digits(b) && jsonEqual(parseJson(a), parseJson(b)));
}

function countMembers(value: unknown): number {
  let count = 0;
  if (isList(value)) for (const item of value) count += countMembers(item);
  else if (isObject(value)) for (const key in value) count += 1 + countMembers(value[key]);
  return count;
}
