/** A range from `start` up to `end`, counted in the characters of an `Unescaped`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A text with every level of JSON escaping undone, so that one search serves them all. */
export interface Unescaped {
  readonly source: string;
  readonly text: string;
  /** Where each character starts in `source`, and after them the length of `source`. */
  readonly offsets: Uint32Array;
  /** How many times each character was escaped. */
  readonly levels: Uint8Array;
  /** 1 for a quote that seems to close a string, counting from the start of its line. */
  readonly closing: Uint8Array;
}

const LETTERS = 'nrtbf/';
const MEANINGS = '\n\r\t\b\f/';

export function unescaped(source: string): Unescaped {
  const offsets = new Uint32Array(source.length + 1);
  const levels = new Uint8Array(source.length);
  const codes = new Uint16Array(source.length);
  let length = 0;
  function add(code: number, offset: number, level = 0): void {
    offsets[length] = offset;
    levels[length] = level;
    codes[length++] = code;
  }
  for (let at = 0; at < source.length;) {
    if (source[at] !== '\\') {
      add(source.charCodeAt(at), at++);
      continue;
    }
    let end = at;
    while (source[end] === '\\') end++;
    const escape = escapeAt(source, end, end - at);
    const start = end - (escape?.backslashes ?? 0);
    // Leftover backslashes count as one, since their level of escaping cannot be determined.
    if (start > at) add(0x5c, at);
    if (escape) add(escape.code, start, escape.level);
    at = end + (escape?.length ?? 0);
  }
  offsets[length] = source.length;
  const text = length === source.length ? source : textOf(codes.subarray(0, length));
  return { source, text, offsets, levels, closing: closingQuotes(text, levels) };
}

interface Escape {
  readonly code: number;
  readonly level: number;
  readonly backslashes: number;
  /** The length of what follows the backslashes. */
  readonly length: number;
}

/**
 * Decodes an escape. Successive levels give a quote 1, 3, 7… backslashes, and a letter 1, 2, 4….
 */
function escapeAt(source: string, at: number, run: number): Escape | undefined {
  const char = source.charAt(at);
  if (char === '"') {
    const power = (run + 1) & -(run + 1);
    return { code: 0x22, level: Math.log2(power), backslashes: power - 1, length: 1 };
  }
  const backslashes = run & -run;
  const level = Math.log2(backslashes) + 1;
  // In `{'a':'b\\'}`, the backslash is what is escaped.
  if (char === "'" && level > 1 && /^\s?[,}\]]/.test(source.slice(at + 1, at + 3)))
    return undefined;
  if (char === "'") return { code: 0x27, level, backslashes, length: 1 };
  if (char === 'u' && /^[\da-f]{4}$/i.test(source.slice(at + 1, at + 5)))
    return { code: parseInt(source.slice(at + 1, at + 5), 16), level, backslashes, length: 5 };
  const index = char === '' ? -1 : LETTERS.indexOf(char);
  // `\\b` and `\\f` are nearly always a backslash and a letter.
  if (index < 0 || (level > 1 && (char === 'b' || char === 'f'))) return undefined;
  return { code: MEANINGS.charCodeAt(index), level, backslashes, length: 1 };
}

function textOf(codes: Uint16Array): string {
  return Buffer.from(codes.buffer, 0, codes.byteLength).toString('utf16le');
}

export function closingQuotes(text: string, levels: Uint8Array): Uint8Array {
  const closing = new Uint8Array(text.length);
  // One bit for each level at which a double quote is open.
  let doubles = 0;
  let other = '';
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '\n' || char === '"') {
      const bit = 1 << (levels[at] ?? 0);
      const isOpen = (doubles & bit) !== 0;
      doubles &= bit - 1;
      other = '';
      if (char === '"' && isOpen) closing[at] = 1;
      else if (char === '"') doubles |= bit;
    } else if ((char === "'" && levels[at] === 0) || char === '`') {
      if (other === char) closing[at] = 1;
      other = other === char ? '' : other || char;
    }
  }
  return closing;
}
