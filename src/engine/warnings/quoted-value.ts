import { holdsCommand, holdsOldText, holdsPattern } from '../policy';
import type { ListCheck, StringCheck } from './warning';

/** Matches a double-quoted name. Other quotes may be intended, as in a phrase or a CSP keyword. */
const QUOTED = /^"[\w./:@-]{1,200}"$/;
const ID = /^ids?$|_ids?$|[a-z]I[dD]s?$/;
/** Matches the fields in which quotes have a meaning, such as searches, commands and code. */
const TAKES_QUOTES =
  /^(?:q|new.*|replace.*|arg[sv]?)$|term|keyword|phrase|quote|line|text|content|code|value|expr/i;

/** `"\"tbl_41\""` is not the id `tbl_41`. */
export const quotedId: StringCheck = {
  kind: 'quoted-value',
  find: ({ text, path, owner }) =>
    ID.test(path.field) && owner.object[path.field] === text && QUOTED.test(text)
      ? 'has quotes inside its text, which would become part of the id.'
      : undefined,
};

export const quotedItems: ListCheck = {
  kind: 'quoted-value',
  find(items, { field }) {
    if (
      holdsPattern(field) ||
      holdsCommand(field) ||
      holdsOldText(field) ||
      TAKES_QUOTES.test(field)
    )
      return undefined;
    const areQuoted = items.every((it) => typeof it === 'string' && QUOTED.test(it));
    return items.length > 0 && areQuoted
      ? 'has quotes inside each item, which would become part of it.'
      : undefined;
  },
};
