import { foldName } from '../../util/text';
import type { FieldRule } from './rule';
import { scalarFromString } from './scalar-from-string';

const NOTHING = /^(?:null|none|nil|undefined|n\/a|false)?$/i;
/** Matches the start or end of a list, object, tuple, tag, fence or bullet that failed to parse. */
const NOTATION = /^(?:[[<`]|\{\s*(?:["'}]|\w+\s*:|$)|\(\s*["')]|["'].*["']$|[-*] )|["']\s*\]$/s;
const ARGUMENT_VECTOR = /^(?:exec|entrypoint|options)$|(?:command|cmd|args|argv|arguments|flags)$/;
/** Lists of names, in which a space more likely stands between two items than inside one. */
const NAMES =
  /^(?:to|b?cc)$|(?:packages|modules|dependencies|deps|libraries|crates|plugins|extensions|ids|assignees|reviewers|users|usernames|logins|members|people|attendees|recipients|hosts|domains|branches|repos|repositories|services|columns|fields|keys|symbols|tickers|scopes|languages|tools)$/;
const ABSOLUTE_PATH = /^(?:~?\/|[a-z]:[\\/])/i;
const URL_START = /[a-z]:\/\//gi;

/** Wraps one item that came without its brackets. Text that may hold several is left alone. */
export const bareStringWrap: FieldRule = {
  kind: 'bare-string-wrap',
  repair(site) {
    const { value, shape, path } = site;
    // In a list of lists, ["a", "b"] could be one row or two.
    if (typeof value !== 'string' || !shape.wants('array') || path.isListItem) return undefined;
    const items = shape.item(0).shapes;
    // If the field takes a number or a list of numbers, "3" means 3.
    if (!items.some((it) => it.wants('string')) && scalarFromString.repair(site)) return undefined;
    const text = value.trim();
    const isChoice = items.some((item) => item.choices && item.admits(value));
    if (!isChoice || text === '') {
      const field = foldName(path.field);
      if (NOTHING.test(text) || NOTATION.test(text) || mayHoldSeveral(text, field))
        return undefined;
      if (/\s/.test(text) && ARGUMENT_VECTOR.test(field)) return undefined;
    }
    return { value: [value], reason: 'Wrapped a single item in a list.' };
  },
};

function mayHoldSeveral(text: string, field: string): boolean {
  if (/[\n\r]/.test(text)) return true;
  // Spaces and semicolons are part of a command line.
  if (field.endsWith('commands')) return text.includes(',');
  const words = text.split(/\s+/, 50);
  if ((words.length > 1 || text.includes('|')) && NAMES.test(field)) return true;
  const named = words.filter((word) => !/^(?:and|or|&|\+|\|)$/.test(word));
  if (named.length > 1 && named.every((word) => /[./\\*@#]/.test(word)) && !isOnePath(words))
    return true;
  // `src lib` is two paths. Text with a space can be one relative path only if it has a slash.
  if (
    words.length > 1 &&
    /(?:paths|files|dirs|directories|folders)$/.test(field) &&
    (named.length < words.length || !/[/\\]/.test(text))
  )
    return true;
  const isOneUrl = words.length === 1 && text.match(URL_START)?.length === 1;
  // The commas of a glob's {a,b} separate nothing.
  return !isOneUrl && /[,;，；、]/.test(text.replace(/\{[^{}\s]{0,200}\}/g, ''));
}

/** Whether words form one path with spaces, such as `/home/me/My Docs/a.txt`. */
function isOnePath([first = '', ...rest]: readonly string[]): boolean {
  if (!ABSOLUTE_PATH.test(first) || /\.\w{1,5}$|[/\\*]$/.test(first)) return false;
  return rest.every((word) => /^\p{Lu}/u.test(word) && !ABSOLUTE_PATH.test(word));
}
