/** Whether the backslash at `at` starts an escape that JSON has. */
export function isLegalEscape(body: string, at: number): boolean {
  const letter = body.charAt(at + 1);
  if (letter === 'u') return /^[\da-f]{4}$/i.test(body.slice(at + 2, at + 6));
  return letter !== '' && '"\\/bfnrt'.includes(letter);
}

/** The position of each backslash that starts an escape, legal or not. */
export function* escapesIn(body: string): Generator<number> {
  for (let at = body.indexOf('\\'); at >= 0; at = body.indexOf('\\', at + 2)) yield at;
}

/** @param quote The string's delimiter, which may be escaped too. */
export function hasInvalidEscape(body: string, quote: string): boolean {
  for (const at of escapesIn(body))
    if (!isLegalEscape(body, at) && body[at + 1] !== quote) return true;
  return false;
}

/**
 * How to read backslashes. With `verbatim`, all are literal. With `escaped`, only those that start
 * no JSON escape are literal, and with `over-escaped` those are dropped.
 */
export type BackslashReading = 'verbatim' | 'escaped' | 'over-escaped';

// oxlint-disable-next-line no-control-regex -- these are what JSON forbids in a string
const NEEDS_A_LOOK = /[\\"\0-\x1f]/g;
const CONTROL_ESCAPES = Array.from({ length: 0x20 }, (_, code) =>
  JSON.stringify(String.fromCharCode(code)).slice(1, -1),
);

/** Makes a JSON string of `body` with the fewest changes, so that a diff shows only the faults. */
export function toJsonString(body: string, reading: BackslashReading, quote: string): string {
  let done = '"';
  let parts: string[] = [];
  let copied = 0;
  NEEDS_A_LOOK.lastIndex = 0;
  while (NEEDS_A_LOOK.test(body)) {
    const at = NEEDS_A_LOOK.lastIndex - 1;
    const char = body.charAt(at);
    let replacement = CONTROL_ESCAPES[body.charCodeAt(at)] ?? `\\${char}`;
    if (char === '\\' && reading !== 'verbatim') {
      if (isLegalEscape(body, at)) {
        NEEDS_A_LOOK.lastIndex++;
        continue;
      }
      if (body[at + 1] === quote || reading === 'over-escaped') replacement = '';
    }
    parts.push(body.slice(copied, at), replacement);
    copied = at + 1;
    // Millions of small pieces would cost far more memory than the text that they make.
    if (parts.length > 4096) [done, parts] = [done + parts.join(''), []];
  }
  return `${done}${parts.join('')}${body.slice(copied)}"`;
}

// oxlint-disable-next-line no-control-regex -- these are what JSON forbids in a string
const CONTROL_CHARACTER = /[\0-\x1f]/;

/** Whether a text contains a raw control character, such as a real line break or tab. */
export function hasControlCharacter(text: string): boolean {
  return CONTROL_CHARACTER.test(text);
}
