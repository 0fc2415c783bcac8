import { differsInMeaning } from '../schema/spelling';
import type { FieldRule } from './rule';
import { spellsNull } from './scalar-from-string';

export const enumSpelling: FieldRule = {
  kind: 'enum-spelling',
  repair({ value, shape }) {
    if (typeof value !== 'string' || !shape.choices || value.length > 1000) return undefined;
    if (spellsNull(value) && shape.admits(null)) return undefined;
    // A value that was encoded twice has kept its quotes.
    const unquoted = /^(["'])(.+)\1$/.exec(value)?.[2];
    const sent =
      unquoted !== undefined && shape.choicesSpelledLike(value).length === 0 ? unquoted : value;
    const matches = shape.admits(sent) ? [sent] : shape.choicesSpelledLike(sent);
    const [match] = matches;
    if (
      match === undefined ||
      matches.length > 1 ||
      sent.trim() === '' ||
      differsInMeaning(sent, match)
    )
      return undefined;
    return { value: match, reason: `Spelled the value as the schema does: ${match}.` };
  },
};
