import { isList, parseJson } from '../../util/json';
import type { StringCheck } from './warning';

/**
 * Warns of a list sent as a string to a field that takes either, where it would pass as one item.
 */
export const listAsText: StringCheck = {
  kind: 'list-as-text',
  find({ text, shapes }) {
    if (!text.startsWith('[')) return undefined;
    const lists = shapes.filter((it) => it.wants('array'));
    // Single quotes are read as Python's only if the text has no double quotes.
    const items =
      lists.length > 0 && parseJson(text.includes('"') ? text : text.replaceAll("'", '"'));
    const fits =
      isList(items) && lists.some((list) => items.every((it, at) => list.item(at).accepts(it)));
    return fits
      ? 'is a list in quotes, so the tool takes it for one string. For a list, leave the quotes out.'
      : undefined;
  },
};
