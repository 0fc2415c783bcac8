import { holdsOldText, holdsPattern } from '../policy';
import type { StringCheck } from './warning';

const REPLACEMENT = '\uFFFD';
/** Matches U+FFFD alone in quotes or brackets, as in code that is about the character. */
const NAMED = /["'`/[(]\uFFFD+[+*]?["'`/\])]/g;

/** A server that splits a character between two tokens sends U+FFFD for each half. */
export const brokenCharacters: StringCheck = {
  kind: 'broken-characters',
  find({ text, path: { field }, owner }) {
    if (!text.includes(REPLACEMENT) || holdsOldText(field) || holdsPattern(field)) return undefined;
    if (/FFFD|replacement char/i.test(text) || !text.replace(NAMED, '').includes(REPLACEMENT))
      return undefined;
    const isKept = Object.entries(owner.object).some(
      ([name, it]) => holdsOldText(name) && typeof it === 'string' && it.includes(REPLACEMENT),
    );
    return isKept
      ? undefined
      : 'has the character U+FFFD, which stands for one that was lost on the way.';
  },
};
