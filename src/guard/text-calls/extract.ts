import type { Tool } from '../../engine/types';
import { execAt, matchAt } from '../../util/match';
import type { SentCall } from '../../model/reply';
import { readAttempt } from './attempt';
import type { Run } from './format';
import { LEAK_FORMATS } from './formats';
import { ReplyPosition } from './position';
import { isEnd, NEXT_PLACE } from './scan';
import { findEnd } from './thoughts';
import { isCode, readWholeAnswer } from './unmarked';

/** MiniMax puts this before each tag. */
const NOISE = ']<]minimax[>[';
/** Limits false starts, as each may scan the whole text. Only a looping model produces more. */
const MAX_FALSE_STARTS = 50;
/** A tag that announces a call, and any more tags after it. */
const MARKERS =
  /(?!<[^<>]{0,25}[_▁]end\W)(?=[<[]{1,2}[^<>\s]{0,20}(?:call|function|python|action))(?:(?:<<?[^<>\s]{1,40}>>?|\[\w{1,40}\])\s*){1,20}/iy;
/** Some models write their marker straight after a sentence. */
const SENTENCE_END = /[.!:。！：]$/;
const WORD = /\p{L}/uy;

export interface Extracted {
  readonly calls: readonly SentCall[];
  /**
   * True if the calls are the whole answer, outside code and quotations, and so clearly intended.
   */
  readonly areAlone: boolean;
  /** The text without the calls. */
  readonly rest: string;
  /** The number of calls that come after the last text. */
  readonly trailing: number;
  /** True if the text ends in a marker that no call follows. */
  readonly isDangling?: boolean;
}

/**
 * Extracts the calls from an answer's prose, leaving those inside a finished thought. `position`
 * starts after the text already shown, and is advanced to the end.
 */
export function extractCalls(
  source: string,
  tools: readonly Tool[],
  openers: readonly string[],
  position = new ReplyPosition(),
): Extracted {
  const shown = position.before;
  const text = shown + source.replaceAll(NOISE, '');
  let calls: SentCall[] = [];
  let [rest, trailing, falseStarts, callEnd] = ['', 0, 0, -1];
  let [isAnswerStart, mayThoughtEnd] = [!position.hasWords, true];
  const result = (): Extracted => ({ calls, areAlone: !position.hasWords, rest, trailing });
  for (let at = shown.length; at < text.length;) {
    if (isAnswerStart && falseStarts++ < MAX_FALSE_STARTS) {
      const answer = text.slice(at);
      calls = [...readWholeAnswer(answer, tools)];
      if (calls.length > 0)
        return { calls, areAlone: !isCode(answer), rest, trailing: calls.length };
    }
    isAnswerStart = false;
    if (position.thought && mayThoughtEnd) {
      const end = findEnd(position.thought, text, at);
      [at, mayThoughtEnd] = [end ?? at, end !== undefined];
    }
    const tagLength = position.passThoughtEnd(text, at);
    if (tagLength > 0) {
      at += tagLength;
      [calls, trailing, rest, isAnswerStart] = [[], 0, text.slice(shown.length, at), true];
      continue;
    }
    const mayStart =
      falseStarts < MAX_FALSE_STARTS &&
      position.markdown.isInProse &&
      openers.some((it) => text.startsWith(it, at));
    const run = mayStart ? readCalls(text, at, position, tools) : undefined;
    if (run?.calls.length) {
      if (run.calls.some(({ leak }) => leak?.isUnreadable)) falseStarts++;
      for (const call of run.calls) calls.push(call);
      trailing += run.calls.length;
      at = callEnd = isEnd(text, run.end) ? text.length : run.end;
      position.passCalls();
      continue;
    }
    const markers = mayStart && !run ? matchAt(MARKERS, text, at) : undefined;
    if (markers && isEnd(text, at + markers.length) && (at === callEnd || announcesCall(position)))
      return { ...result(), isDangling: true };
    // Models also write the opening tag in place of the closing one.
    if (at === callEnd && markers?.endsWith('\n') && matchAt(WORD, text, at + markers.length)) {
      at += markers.length;
      continue;
    }
    if (mayStart) falseStarts++;
    // Anything inside a call that is left as text is not a call either.
    const piece = text.slice(at, run?.end ?? execAt(NEXT_PLACE, text, at + 1)?.index);
    if (run) position.note(piece);
    else position.advance(piece);
    if (piece.trim() !== '') trailing = 0;
    rest += piece;
    at += piece.length;
  }
  return { ...result(), rest: calls.length > 0 ? rest : source };
}

function firstRun(text: string, at: number, tools: readonly Tool[]): Run | undefined {
  for (const format of LEAK_FORMATS) {
    const run = format.readRun(text, at, tools);
    if (run) return run;
  }
  return undefined;
}

/** Reads the consecutive calls that start here, in any format. */
function readCalls(
  text: string,
  at: number,
  position: ReplyPosition,
  tools: readonly Tool[],
): Run | undefined {
  const first = firstRun(text, at, tools);
  if (!first?.calls.length)
    return (announcesCall(position) ? readAttempt(text, at, tools) : undefined) ?? first;
  const calls = [...first.calls];
  for (let { end } = first; ;) {
    const next = firstRun(text, end, tools);
    if (!next?.calls.length) return { ...first, calls, end };
    for (const call of next.calls) calls.push(call);
    end = next.end;
  }
}

/** Whether a marker here is meant to open a call, rather than being mentioned in a sentence. */
function announcesCall({ before, markdown }: ReplyPosition): boolean {
  return markdown.isAtLineStart || SENTENCE_END.test(before.trimEnd());
}
