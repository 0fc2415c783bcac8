import { matchAt } from '../util/match';
import { parseJson } from '../util/json';
import type { Filler } from './fillers';
import type { Span, Unescaped } from './unescaped';

/**
 * Returns the source with its secrets overwritten. Its length and lines are kept, and JSON stays
 * valid.
 */
export function overwrite(view: Unescaped, spans: readonly Span[], fill: Filler): string {
  const { source, text, offsets, levels } = view;
  if (spans.length === 0) return source;
  const isJson = parseJson(source) !== undefined;
  const codes = Buffer.from(source, 'utf16le');
  let isInString = false;
  let at = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const isNumber = span.end > at && isBareNumber(text, span);
    for (; at < span.end; at++) {
      const char = text.charAt(at);
      const [from, to] = [offsets[at] ?? 0, offsets[at + 1] ?? 0];
      const isBareQuote = char === '"' && levels[at] === 0;
      if (isBareQuote) isInString = !isInString;
      if (at < span.start || isBareQuote || char < ' ') continue;
      const isOutside = isNumber || (isJson && !isInString);
      if (isOutside && !/\d/.test(char)) continue;
      const filler = isOutside ? '1' : fill(char);
      // A mark that is kept needs its escape.
      if (filler === char && /[^*\w]/.test(char)) continue;
      // A backslash that escapes nothing is a fault of the call, and a replay must find it.
      const end = char === '\\' && levels[at] === 0 ? to - ((to - from) % 2) : to;
      const code = filler.charCodeAt(0);
      for (let offset = from; offset < end; offset++) codes.writeUInt16LE(code, offset * 2);
    }
  }
  return codes.toString('utf16le');
}

/** Whether the span is a number of JSON, at any level of escaping. */
function isBareNumber(text: string, { start, end }: Span): boolean {
  return (
    /^-?\d+(?:\.\d+)?$/.test(text.slice(start, end)) &&
    /[:：,，[]\s*$/.test(text.slice(Math.max(0, start - 80), start)) &&
    matchAt(/\s{0,80}(?:[,，}\]]|$)/y, text, end) !== undefined
  );
}
