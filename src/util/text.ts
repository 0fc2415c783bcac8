/** `file_path`, `filePath` and `File-Path` all give `filepath`. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** Cuts text to at most `length` UTF-16 units without splitting a surrogate pair. */
export function cutAt(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${cutAt(text, length - 1)}…`;
}

/** Shortens a text in the middle, keeping the end, which is where a program's errors are. */
export function shortenMiddle(text: string, length: number, middle = '\n…\n'): string {
  if (text.length <= length) return text;
  // The end starts at a line or word, so that no secret is separated from its name or prefix.
  const end = text.slice(3 - length / 2).replace(/^(?:.{0,400}\n(?=.)|\S{0,200})/, '');
  return cutAt(text, length / 2) + middle + end;
}

/** Copies a slice of a string, which would otherwise keep the whole string in memory. */
export function copyOf(slice: string): string {
  return Buffer.from(slice).toString();
}

/** Joins items as "a", "a or b" or "a, b or c". */
export function listOf(items: readonly string[], conjunction: 'and' | 'or'): string {
  if (items.length < 2) return items.join('');
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

export function formatCount(count: number): string {
  // The first use of a locale loads its data, which would add 15 ms to activation.
  return count < 1000 ? String(count) : count.toLocaleString('en-US');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The share of letter pairs that two names have in common, from 0 to 1. */
export function similarity(a: string, b: string): number {
  const [first, second] = [letterPairs(a), letterPairs(b)];
  const shared = [...first].filter((pair) => second.has(pair)).length;
  return (2 * shared) / (first.size + second.size);
}

function letterPairs(name: string): Set<string> {
  const padded = ` ${foldName(name.slice(0, 100))} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** A character as JSON's `\uXXXX` escapes, which make it visible without changing a JSON value. */
export function unicodeEscape(char: string): string {
  return char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/**
 * Quotes a server's error as code, since the chat renders Markdown and the error may quote a model.
 */
export function quoteComplaint(complaint: string | undefined): string {
  return complaint ? ` It said: \`${complaint.replaceAll('`', "'")}\`` : '';
}

export function countOf(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

/** Compares by code unit, so that the order is the same in every locale. */
export function compareTexts(a = '', b = ''): number {
  return Number(a > b) - Number(a < b);
}
