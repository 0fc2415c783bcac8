import { execAt, matchAt } from '../../util/match';
import type { Reading, WrittenCall } from './literal-calls';
import { readBracketed, WITH_COMMENTS, type Bracketed } from './literals';
import { rewriteLiteral, withoutTuples } from './python-values';
import { isEnd } from './scan';

/** Some models escape underscores as if they wrote Markdown. */
const HEAD = /([A-Za-z_](?:[\w.-]|\\_){0,200})\(/y;
const KEYWORD = /^((?:[\p{L}\p{N}_-]|\\_){1,100})\s*=(?!=)\s*/u;
/** Matches the gap between the calls of a list. */
const GAP = /[\s,]*(?:# [^\n]*[\s,]*){0,20}/y;
const QUOTE = /["']/y;
const CUT_NAME = /["']?[\w.\\-]{0,200}$/y;
/** Read as one string with unescaped quotes, `'-' * 3, b='c'` would swallow the next value. */
const EXPRESSION = /["']\s*[*%]\s*[\w(][^"']{0,200},|,\s*\w{1,100}\s*=\s*["']/;
const REST_OF_VALUE = /[ \t]*[)+]|\.\w{1,100}\(|,\s*\w{1,100}\s*=/y;

/** `N(K="V")`, or a list of such calls, each of which may be in quotes. */
export function readPythonCalls(text: string, at: number): Reading | undefined {
  if (text[at] === '[') return readList(text, at + 1);
  const reading = readCall(text, at);
  // If the prompt ends with the opening bracket, the model writes only the closing one.
  return reading && 'end' in reading && text[reading.end] === ']'
    ? { ...reading, end: reading.end + 1 }
    : reading;
}

function readList(text: string, from: number): Reading | undefined {
  const calls: WrittenCall[] = [];
  for (let [at, hasComment] = [from, false]; ;) {
    const gap = matchAt(GAP, text, at) ?? '';
    at += gap.length;
    hasComment ||= gap.includes('#');
    if (hasComment && calls[0]) calls[0] = { ...calls[0], hasComment };
    const [first] = calls;
    if (first && text[at] === ']') return { calls, end: at + 1 };
    // A list without its closing bracket is complete unless it ends in a comma.
    if (first && isEnd(text, at) && !gap.includes(',')) return { calls, end: at };
    const quote = matchAt(QUOTE, text, at) ?? '';
    const reading = readCall(text, at + quote.length);
    if (!reading) return first && execAt(CUT_NAME, text, at) && { attempt: first.name };
    if ('attempt' in reading) return { attempt: first?.name ?? reading.attempt };
    // In a quoted call, a backslash may belong to either level of quoting.
    const isAmbiguous = quote !== '' && text.slice(at, reading.end).includes('\\');
    for (const call of reading.calls) calls.push(isAmbiguous ? { ...call, args: undefined } : call);
    at = reading.end + (quote === '' ? 0 : (matchAt(QUOTE, text, reading.end)?.length ?? 0));
  }
}

function readCall(text: string, at: number): Reading | undefined {
  const [head, written] = execAt(HEAD, text, at) ?? [];
  if (head === undefined || written === undefined) return undefined;
  const name = unescapeUnderscores(written);
  const inner = readBracketed(text, at + head.length - 1, WITH_COMMENTS);
  if (!inner || text[inner.end - 1] !== ')' || endsTooEarly(text, inner)) return { attempt: name };
  const isEscaped =
    name !== written || inner.items.some((it) => KEYWORD.exec(it)?.[1]?.includes('\\'));
  const items = isEscaped ? inner.items.map(unescapeUnderscores) : inner.items;
  return {
    calls: [{ name, args: argumentsOf(items), hasComment: inner.hasComment }],
    end: inner.end,
  };
}

/** Whether a call was closed too early, as with an expression such as `'{}'.format('a')`. */
function endsTooEarly(text: string, { items, end }: Bracketed): boolean {
  return (
    execAt(REST_OF_VALUE, text, end) !== undefined &&
    items.some((item) => {
      const value = item.replace(KEYWORD, '');
      return /^["']/.test(value) && rewriteLiteral(value) === undefined;
    })
  );
}

function unescapeUnderscores(text: string): string {
  return text.replace(/\\[^]/g, (it) => (it === '\\_' ? '_' : it));
}

function argumentsOf(items: readonly string[]): string | undefined {
  const [only = ''] = items;
  if (items.length === 1 && only.startsWith('{')) return withoutTuples(only);
  const members = new Map<string, string>();
  for (const item of items) {
    const [start, key] = KEYWORD.exec(item) ?? [];
    // Gives up on a positional or repeated argument, since reading either would be a guess.
    if (start === undefined || key === undefined) return undefined;
    const value = item.slice(start.length);
    const literal = rewriteLiteral(value);
    if (literal === undefined && EXPRESSION.test(value)) return undefined;
    const member = `"${key}": ${literal ?? value}`;
    if ((members.get(key) ?? member) !== member) return undefined;
    members.set(key, member);
  }
  return `{${[...members.values()].join(', ')}}`;
}
