import { isObject, typeOf, type JsonObject } from '../../util/json';
import type { Shape } from '../schema/shape';
import { isRounded } from '../syntax/numbers';
import { looksLikeList } from './indexed-object';
import type { FieldRule, FieldSite } from './rule';

export const singleItemWrap: FieldRule = {
  kind: 'single-item-wrap',
  repair(site) {
    // In a list of lists, [1, 2] could be one row or two.
    if (!site.shape.wants('array') || site.path.isListItem || !isOneItem(site)) return undefined;
    return { value: [site.value], reason: 'Wrapped a single item in a list.' };
  },
};

function isOneItem({ value, shape, path, call }: FieldSite): boolean {
  const items = shape.item(0).shapes;
  if (isObject(value)) return !looksLikeList(value, shape) && items.some((it) => fits(value, it));
  // `false` more often means "none" than a list with one flag.
  if (typeof value === 'boolean') return items.some((item) => item.wants(typeOf(value)));
  if (typeof value !== 'number') return false;
  return Number.isSafeInteger(value) || !isRounded(value, call.numbers.of(value, path));
}

/**
 * Whether an object looks like an item. An all-optional schema alone would accept even a wrapper.
 */
function fits(object: JsonObject, item: Shape): boolean {
  const keys = Object.keys(object);
  if (item.fields.size > 0) return keys.some((key) => item.fieldsSpelledLike(key).length > 0);
  return keys.length > 1 || keys.some((key) => !Array.isArray(object[key]));
}
