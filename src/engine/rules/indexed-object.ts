import { getOwn, isList, isObject, type JsonObject } from '../../util/json';
import type { Shape } from '../schema/shape';
import type { FieldRule } from './rule';

/** Restores a list that PHP, a spread or an XML converter turned into an object. */
export const indexedObject: FieldRule = {
  kind: 'indexed-object',
  decodes: true,
  repair({ value, shape }) {
    if (!isObject(value) || !shape.wants('array') || !looksLikeList(value, shape)) return undefined;
    const keys = Object.keys(value);
    const [first = ''] = keys;
    if (!/^\d/.test(first)) {
      const item = value[first];
      const reason = `Took the list out of "${first}".`;
      if (isList(item)) return { value: item, reason };
      return item === '' || item === null ? undefined : { value: [item], reason };
    }
    const items = keys.map((_, index) => getOwn(value, String(index)));
    if (items.includes(undefined)) return undefined;
    return { value: items, reason: 'Read an object with the keys 0, 1, … as a list.' };
  },
};

/** Whether the keys are indexes or a lone "item", and not fields of the list's items. */
export function looksLikeList(object: JsonObject, list: Shape): boolean {
  const keys = Object.keys(object);
  const isField = (key: string): boolean => list.item(0).shapes.some((it) => it.fields.has(key));
  const isMarker = (key: string): boolean =>
    /^\d+$/.test(key) || (keys.length === 1 && /^items?$/.test(key));
  return keys.some((key) => isMarker(key) && !isField(key));
}
