import { foldName } from '../words';
import type { FieldRule } from './rule';

const NOTHING = /^(?:null|none|nil|undefined|n\/a|false)?$/i;
/** The start or end of a list, object, tuple, tag, fence or bullet that could not be read. */
const NOTATION = /^(?:[[<`]|\{\s*(?:["'}]|\w+\s*:|$)|\(\s*["')]|["'].*["']$|[-*] )|["']\s*\]$/s;
const ARGUMENT_VECTOR = /^(?:command|cmd|exec|entrypoint|options)$|(?:args|argv|arguments|flags)$/;
const URL_START = /[a-z]:\/\//gi;

/** Wraps one item that came without its brackets. Text that may hold several is left alone. */
export const bareStringWrap: FieldRule = {
  kind: 'bare-string-wrap',
  repair({ value, shape, place }) {
    // In a list of lists, ["a", "b"] could be one row or two.
    if (typeof value !== 'string' || !shape.wants('array') || place.isListItem) return undefined;
    const text = value.trim();
    const isChoice = shape.item(0).shapes.some((item) => item.choices?.includes(value));
    if (!isChoice || text === '') {
      if (NOTHING.test(text) || NOTATION.test(text) || mayHoldSeveral(text)) return undefined;
      if (/\s/.test(text) && ARGUMENT_VECTOR.test(foldName(place.field))) return undefined;
    }
    return { value: [value], reason: 'Wrapped a single item in a list.' };
  },
};

function mayHoldSeveral(text: string): boolean {
  if (/[\n\r]/.test(text)) return true;
  const words = text.split(/\s+/, 50);
  if (words.length > 1 && words.every((word) => /[./\\*@#]/.test(word))) return true;
  const isOneUrl = words.length === 1 && text.match(URL_START)?.length === 1;
  // The commas of a glob's {a,b} separate nothing.
  return !isOneUrl && /[,;，；、]/.test(text.replace(/\{[^{}\s]{0,200}\}/g, ''));
}
