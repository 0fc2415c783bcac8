import { execAt } from '../../util/match';

// Finds where values end in JSON or Python that may be broken. The engine parses their contents.

interface Syntax {
  /** Matches the next token. A `<` outside a string is markup, so the literal was never closed. */
  readonly token: RegExp;
  /** A quote ends a string only before punctuation, so that `'it's'` is one string. */
  readonly stringEnds: Readonly<Record<string, RegExp>>;
}

const PLAIN: Syntax = {
  token: /"""|'''|["'()[\]{}<,]/g,
  stringEnds: {
    '"': /\\[^]|"(?=\s*(?:[,:)\]}]|$))/g,
    "'": /\\[^]|'(?=\s*(?:[,:)\]}]|$))/g,
    '"""': /\\[^]|"""/g,
    "'''": /\\[^]|'''/g,
  },
};

/** A syntax that leaves Python comments out of the items. */
export const WITH_COMMENTS: Syntax = {
  token: new RegExp(String.raw`${PLAIN.token.source}|(?<=\s)# [^\n]*`, 'g'),
  stringEnds: {
    ...PLAIN.stringEnds,
    '"': /\\[^]|"(?=\s*(?:[,:)\]}]|$)| +# [^\n"]*\n)/g,
    "'": /\\[^]|'(?=\s*(?:[,:)\]}]|$)| +# [^\n']*\n)/g,
  },
};

export interface Bracketed {
  /** The comma-separated items, trimmed. */
  readonly items: readonly string[];
  readonly end: number;
  readonly hasComment: boolean;
}

/** Reads from the opening bracket at `start` to its match. */
export function readBracketed(text: string, start: number, syntax = PLAIN): Bracketed | undefined {
  const items: string[] = [];
  let [at, itemStart, depth] = [start + 1, start + 1, 1];
  let [beforeComment, hasComment] = ['', false];
  for (let token; (token = execAt(syntax.token, text, at));) {
    const [char] = token;
    const stringEnd = syntax.stringEnds[char];
    at = token.index + char.length;
    if (stringEnd) at = endOfString(stringEnd, text, at);
    else if (char.startsWith('#')) {
      beforeComment += text.slice(itemStart, token.index);
      [itemStart, hasComment] = [at, true];
    } else if (char === '<') return undefined;
    else if ('([{'.includes(char)) depth++;
    else if (char !== ',') depth--;
    if (depth === 0 || (depth === 1 && char === ',')) {
      const item = (beforeComment + text.slice(itemStart, token.index)).trim();
      if (item !== '' || depth > 0) items.push(item);
      if (depth === 0) return { items, end: at, hasComment };
      [itemStart, beforeComment] = [at, ''];
    }
  }
  return undefined;
}

function endOfString(end: RegExp, text: string, from: number): number {
  for (let at = from, match; (match = execAt(end, text, at));) {
    at = match.index + match[0].length;
    if (!match[0].startsWith('\\')) return at;
  }
  return text.length;
}
