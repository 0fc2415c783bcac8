import { foldName, similarity } from '../../util/text';
import { differsInMeaning } from '../schema/spelling';
import type { KeyCheck } from './warning';

const MIN_SIMILARITY = 0.8;

/** Tools ignore a key that they do not know, so a misspelt `dry_run` does the real thing. */
export const misspeltKey: KeyCheck = {
  kind: 'misspelt-key',
  find(key, { object, shapes }) {
    if (key.length > 100) return undefined;
    const absent = shapes
      .flatMap(({ fields }) => [...fields])
      .filter((it) => !Object.hasOwn(object, it));
    const meant =
      absent.find((field) => stemOf(field) === stemOf(key)) ??
      absent.find((field) => isTypo(key, field));
    if (meant === undefined || differsInMeaning(key, meant)) return undefined;
    return {
      key,
      message: `is not in the tool's schema, and may be ignored. Did you mean "${meant}"?`,
    };
  },
};

function stemOf(name: string): string {
  return foldName(name).replace(/(?<=.{2})s$/, '');
}

/** Whether a key is a typo of a field. `line1` and `line2`, or `minSize` and `maxSize`, are not. */
function isTypo(key: string, field: string): boolean {
  const [a, b] = [foldName(key), foldName(field)];
  if (a.replace(/\D/g, '') !== b.replace(/\D/g, '') || a.slice(0, 2) !== b.slice(0, 2))
    return false;
  const isSwap = a.length > 3 && a.split('').sort().join() === b.split('').sort().join();
  return isSwap || similarity(a, b) >= MIN_SIMILARITY;
}
