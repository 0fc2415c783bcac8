import { execAt } from '../../util/match';

export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Limits quoted tags, since an unbounded search would take quadratic time on a looping model. */
const MAX_QUOTED = 100;

const END = /(?:\s|<[|｜][\w▁]{1,30}[|｜]>|<turn\|>|<end_of_turn>|<\/s>|<\/tool_call>)*$/y;

/** Whether only whitespace and the tokens that end a turn or a call follow. */
export function isEnd(text: string, at: number): boolean {
  return execAt(END, text, at) !== undefined;
}

/**
 * Yields each `close` after `at` that could end the element just opened. It skips one that pairs
 * with a later `open`, because a value may quote the markup that it is written in.
 */
export function* ownEnds(text: string, at: number, open: RegExp, close: RegExp): Generator<Span> {
  const tags = new RegExp(`(${close.source})|${open.source}`, 'g');
  tags.lastIndex = at;
  let [depth, quoted] = [0, 0];
  for (const { 0: tag, 1: closing, index } of text.matchAll(tags)) {
    if (closing === undefined && ++quoted > MAX_QUOTED) return;
    if (closing === undefined) depth++;
    else if (depth > 0) depth--;
    else yield { from: index, to: index + tag.length };
  }
}

/** Where a call could start: at a bracket, or at a line's first character. */
export const NEXT_PLACE = /[<[\]]|(?<=(?:^|\n) {0,3})[^ \n]/g;

/**
 * The source of a pattern for a fence that may hold a call. Any other language makes it a program.
 */
export const FENCE = '```(?:json|python|py|plaintext|text|tool_\\w+)?';
