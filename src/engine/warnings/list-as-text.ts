import { isList, parseJson } from '../../util/json';
import type { StringCheck } from './warning';

/** Where a string will do as well as a list, a list that was sent as a string passes for one item. */
export const listAsText: StringCheck = {
  kind: 'list-as-text',
  find({ text, shapes }) {
    if (!text.startsWith('[')) return undefined;
    const lists = shapes.filter((it) => it.wants('array'));
    // Python's quotes, where they cannot be anything else.
    const items =
      lists.length > 0 && parseJson(text.includes('"') ? text : text.replaceAll("'", '"'));
    const fits =
      isList(items) && lists.some((list) => items.every((it, at) => list.item(at).accepts(it)));
    return fits
      ? 'is a list in quotes, so the tool takes it for one string. For a list, leave the quotes out.'
      : undefined;
  },
};
