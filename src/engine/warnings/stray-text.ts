import { countOf, shorten } from '../../util/text';
import type { KeyCheck } from './warning';

/** Matches a plausible key name: a few words, without the punctuation of prose or code. */
const NAME = /^[\p{L}\d_$@#.:/[\]-]{1,60}(?: [\p{L}\d_-]{1,30}){0,2}$/u;

/** A bare quote can end a string early and still leave JSON, with the rest of the text as keys. */
export const strayText: KeyCheck = {
  kind: 'stray-text',
  find(unknownKey, { object, shapes }) {
    const keys = Object.keys(object);
    const key = keys
      .slice(0, keys.indexOf(unknownKey))
      .findLast((it) => shapes.some(({ fields }) => fields.has(it)));
    const text = key === undefined ? undefined : object[key];
    if (key === undefined || typeof text !== 'string') return undefined;
    const isLeftOpen = countOf(text, '"') % 2 === 1 && countOf(text, '{') > countOf(text, '}');
    if (NAME.test(unknownKey) && !isLeftOpen) return undefined;
    const rest = shorten(JSON.stringify(unknownKey), 60);
    return {
      key,
      message: `seems to end early, at a quote that is not escaped: the text ${rest} after it has become a key.`,
    };
  },
};
