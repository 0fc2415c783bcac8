import { visit } from 'jsonc-parser';
import { isList, isObject } from '../json';
import { childPath } from '../place';
import { outlineOf } from './outline';

/** The path of a key that `json` gives two values, of which parsing kept only the last. */
export function findRepeatedKey(json: string, parsed: unknown): string | undefined {
  if (!json.includes(':') || outlineOf(json).members === countMembers(parsed)) return undefined;
  const objects: Map<string, string | undefined>[] = [];
  let pendingKey: string | undefined;
  let found: string | undefined;
  const onValue = (literal: string | undefined, path: () => (string | number)[]): void => {
    const seen = objects.at(-1);
    if (pendingKey === undefined || !seen) return;
    if (seen.has(pendingKey) && (literal === undefined || seen.get(pendingKey) !== literal)) {
      found ??= path().reduce(childPath, '');
    }
    seen.set(pendingKey, literal);
    pendingKey = undefined;
  };
  visit(json, {
    onObjectProperty: (key) => void (pendingKey = key),
    onLiteralValue: (_value, at, length, _line, _column, path) =>
      onValue(json.slice(at, at + length), path),
    onArrayBegin: (_at, _length, _line, _column, path) => onValue(undefined, path),
    onObjectBegin(_at, _length, _line, _column, path) {
      onValue(undefined, path);
      objects.push(new Map());
    },
    onObjectEnd: () => void objects.pop(),
  });
  return found;
}

function countMembers(value: unknown): number {
  let count = 0;
  if (isList(value)) for (const item of value) count += countMembers(item);
  else if (isObject(value)) for (const key in value) count += 1 + countMembers(value[key]);
  return count;
}
