import { execAt, matchAt } from '../util/match';
import type { Span, Unescaped } from './unescaped';

export interface Literal extends Span {
  /**
   * True if this may be a variable or an ordinary word, so the same word elsewhere is left alone.
   */
  readonly isDoubtful?: boolean;
}

/** Matches an opening quote, with the string prefixes of Python, C, C#, Rust and SQL. */
const OPENING_QUOTE = /(?:[bruf]{1,2}|u8|[LNE@$]|r#)?(?:"""|'''|["'`“‘])/y;
const CLOSERS: Record<string, string> = { '“': '”', '‘': '’' };
/** What follows a string, as in `"password=" + typed`. */
const AFTER_STRING = /\s|[,:;)}\]]|[+.][\s$]|\+[\w.]+[+);]|\.\w+\(|$/y;
const MAX_BACKTICK_LENGTH = 4000;

/**
 * The content of the string that opens at a position. It may be cut off before its closing quote.
 */
export function quotedAt(view: Unescaped, at: number): Span | undefined {
  const { text, levels, closing } = view;
  const opening = matchAt(OPENING_QUOTE, text, at);
  if (!opening) return bracketedAt(text, at);
  const start = at + opening.length;
  const mark = opening.slice(-1);
  const isTriple = opening.endsWith(mark.repeat(3));
  const level = levels[start - 1] ?? 0;
  // A quote after a quoted key opens a value, even if a stray quote has upset the count.
  const key = at - (text[at - 1] === ' ' ? 3 : 2);
  const isValue = text.startsWith(`${mark}:`, key) && levels[key] === level;
  const isEnd = closing[start - 1] && matchAt(AFTER_STRING, text, start) !== undefined;
  if (isEnd && !isTriple && !isValue) return undefined;
  const closer = isTriple ? mark.repeat(3) : (CLOSERS[mark] ?? mark);
  const limit = mark in CLOSERS || mark === '`' ? start + MAX_BACKTICK_LENGTH : Infinity;
  // One bit for each level at which the string has had a double quote.
  let doubles = 0;
  let end = start;
  for (; end < text.length && end < limit; end++) {
    const char = text[end];
    const isOuter = (levels[end] ?? 0) <= level;
    if (isOuter && char === closer[0] && text.startsWith(closer, end)) return { start, end };
    if (char === opening.at(-1) && mark in CLOSERS) break;
    if (char === '\n' && !isTriple && (isOuter || mark !== '"')) break;
    if (char !== '"') continue;
    const bit = 1 << (levels[end] ?? 0);
    // The string that holds this one ends here.
    if (mark === '"' && (levels[end] ?? 0) < level) break;
    if (
      mark !== '"' &&
      closing[end] &&
      !(doubles & bit) &&
      matchAt(AFTER_STRING, text, end + 1) !== undefined
    )
      break;
    doubles |= bit;
  }
  return end === text.length || !/\s/.test(text.slice(start, end)) ? { start, end } : undefined;
}

/** The strings of Perl, Ruby, Elixir and Lua that have brackets or slashes for quotes. */
const BRACKETED =
  /(?:qq?|%[qQ]|~[sS])(?:\{([^\s{}"]{1,400})\}|\(([^\s()",]{1,400})\)(?![\w.(])|\[([^\s[\]"]{1,400})\])|(?:qq?|%[qQ]|~[sS])\/([^\s/"]{1,400})\/|\[\[([^\s[\]"',]{1,400})\]\]/dy;

function bracketedAt(text: string, at: number): Span | undefined {
  const [start, end] = execAt(BRACKETED, text, at)?.indices?.slice(1).find(Boolean) ?? [];
  return start && end ? { start, end } : undefined;
}

/** Reads an unquoted value with a sticky pattern, trimming its trailing punctuation. */
export function bareAt({ text }: Unescaped, at: number, pattern: RegExp): Span | undefined {
  let end = at + (matchAt(pattern, text, at)?.length ?? 0);
  while (end > at && ',;:)}]\\ '.includes(text.charAt(end - 1))) end--;
  return end > at ? { start: at, end } : undefined;
}

/** A word of a shell command. */
export const SHELL_WORD = /(?:[^\s"'`;|<>&]|&(?![\s&]|[\w.-]{1,40}=)){1,8000}/y;

const ITEM_GAP = /["'`]?\s{0,80},\s{0,80}/y;
const NUMBER = /\d+(?=\s{0,80}[,\]])/y;

/** The strings and numbers at the start of a list, from the position of its first item. */
export function itemsAt(view: Unescaped, first: number, most = Infinity): Span[] {
  const items: Span[] = [];
  for (let at = first; ;) {
    const item = quotedAt(view, at) ?? bareAt(view, at, NUMBER);
    if (!item) return items;
    items.push(item);
    const gap = matchAt(ITEM_GAP, view.text, item.end);
    if (!gap || items.length === most) return items;
    at = item.end + gap.length;
  }
}

/**
 * Matches the gap between two joined strings: an operator, a line continuation or only whitespace.
 */
const JOINT = /["'`](?:[\s\\]{0,80}(?:[+&~]|\.\.?|\|\||<>)[\s\\_]{0,80}|[\s\\]{1,80})(?=["'`])/y;
const MAX_PIECES = 100;

/** The further pieces of a string that is joined from several, as in `"ab" + "cd"`. */
export function piecesAfter(view: Unescaped, first: Span): Span[] {
  const pieces: Span[] = [];
  for (let { end } = first; pieces.length < MAX_PIECES;) {
    const joint = matchAt(JOINT, view.text, end);
    const piece = joint && quotedAt(view, end + joint.length);
    // A string followed by a colon is the next field's name after a missing comma.
    if (!piece || matchAt(/.:/y, view.text, piece.end)) break;
    pieces.push(piece);
    end = piece.end;
  }
  return pieces;
}

const LINE_START = /\r?\n[ \t]*/y;

/** The lines below a position that are indented by at least so much, as a YAML block has them. */
export function linesBelow(view: Unescaped, from: number, indent: number): Span[] {
  const { text, levels } = view;
  const level = levels[from] ?? 0;
  const lines: Span[] = [];
  for (let at = from; ;) {
    const gap = matchAt(LINE_START, text, at);
    if (!gap || gap.length - gap.indexOf('\n') - 1 < indent) return lines;
    const start = (at += gap.length);
    const isEnd = (): boolean => text[at] === '"' && (levels[at] ?? 0) < level;
    while (at < text.length && text[at] !== '\n' && text[at] !== '\r' && !isEnd()) at++;
    lines.push({ start, end: at });
  }
}
