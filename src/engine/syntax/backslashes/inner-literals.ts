import { execAt } from '../../../util/match';

/** A literal in the code or prose inside a string, without its delimiters. */
export interface InnerLiteral {
  readonly kind: 'quoted' | 'template' | 'pattern' | 'formula';
  readonly from: number;
  readonly text: string;
  /**
   * True if it seems to span lines, so it is a long literal or lies between two stray delimiters.
   */
  readonly spansLines: boolean;
}

/** Builds a pattern for text up to `stop`. Two backslashes may be one that escapes what follows. */
const upTo = (stop: string): string =>
  String.raw`(?:\\\\(?:\\[^\n]|[^\\\n])|\\[^${stop}\\\n]|[^${stop}\\\n]){0,300}`;
/**
 * Matches where a quote can open. After a word it is an apostrophe or inch mark, except in `r'…'`.
 */
const AT_START = String.raw`(?<=^|[^\w\\]|(?<!\\)\\[nt]|\b[rbfuLE][rbf]?)`;

const LITERAL = new RegExp(
  [
    // Triple quotes and fences hold real lines, so their text is read like any other.
    String.raw`(?:\\?"){3}|(?:\\?'){3}|\x60{3}`,
    String.raw`${AT_START}\\?"(${upTo('"')})\\?"`,
    String.raw`${AT_START}\\?'(${upTo("'")})\\?'(?![a-z]{2}|[st]\b)`,
    String.raw`\x60(${upTo('\\x60')})\x60`,
    String.raw`(?<=(?:[(=,:[!&|?~]|return|default) ?|(?:\b|\\t)[sm])\/(?![/*> ])((?:\[[^\]\n]{0,60}\]|\\[^\n]|[^/\\\n[]){1,200})\/`,
    String.raw`(?<![\w$])\$\$?(?![\s{(])([^$\n"';]{1,200})(?<![\s(])\$(?![\w{(])`,
  ].join('|'),
  'y',
);
const DELIMITER = /\\?["']|[`/$]/g;
/** The kind of each group above. */
const KINDS = ['quoted', 'quoted', 'template', 'pattern', 'formula'] as const;
const NEW_LINE = /\\n(?: |\t|\\t.|(?:\\n)+[^\\]|[#$A-Z].*\\n)/;

/**
 * Yields the literals that contain a backslash. `\n` counts as two characters, not as a line end.
 */
export function* literalsIn(body: string): Generator<InnerLiteral, undefined> {
  let at = 0;
  for (let start; (start = execAt(DELIMITER, body, at));) {
    const match = execAt(LITERAL, body, start.index);
    at = start.index + (match?.[0].length ?? 1);
    if (!match?.[0].includes('\\')) continue;
    const group = match.findLastIndex((it) => it !== undefined);
    const [whole, text, kind] = [match[0], match[group], KINDS[group - 1]];
    if (!kind || !text?.includes('\\')) continue;
    const from = match.index + whole.lastIndexOf(text, whole.length - text.length - 1);
    yield { kind, from, text, spansLines: NEW_LINE.test(text) };
  }
}
