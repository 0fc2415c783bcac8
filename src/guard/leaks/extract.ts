import type { Tool } from '../../engine/types';
import { execAt, matchAt, skipSpace } from '../../util/match';
import type { SentCall } from '../reply';
import { readAttempt } from './attempt';
import type { Run } from './format';
import { LEAK_FORMATS } from './formats';
import { intentOf, type Intent, type Surroundings } from './intent';
import { ReplyPosition } from './position';
import { isEnd, NEXT_PLACE } from './scan';
import { findEnd } from './thoughts';
import { readWholeAnswer } from './unmarked';

/** MiniMax puts this before each tag. */
const NOISE = ']<]minimax[>[';
/** Each may search to the end of the text. More come only from a model that repeats itself. */
const MAX_FALSE_STARTS = 50;
/** Enough of the text after a call for its first sentence. */
const FOLLOWING_LENGTH = 200;
/** A tag that announces a call, and any more tags after it. */
const MARKERS =
  /(?!<[^<>]{0,25}[_▁]end\W)(?=[<[]{1,2}[^<>\s]{0,20}(?:call|function|python|action))(?:(?:<<?[^<>\s]{1,40}>>?|\[\w{1,40}\])\s*){1,20}/iy;
/** Some models write their marker straight after a sentence. */
const SENTENCE_END = /[.!:。！：]$/;
const WORD = /\p{L}/uy;

export interface Extracted {
  readonly calls: readonly SentCall[];
  /** Those that may only be quoted. They stay in the text. */
  readonly doubtful: readonly SentCall[];
  /** The text without the calls. */
  readonly rest: string;
  /** How many of the calls no more text follows. */
  readonly trailing: number;
  /** The text ends in a marker that no call follows. */
  readonly isDangling?: boolean;
}

/**
 * Takes out the calls that the model meant, and leaves those that it quoted or only considered.
 *
 * @param position After the text that has been shown already. It is moved to the end.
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
  let doubtful: SentCall[] = [];
  let [rest, trailing, falseStarts, callEnd] = ['', 0, 0, -1];
  let [isAnswerStart, mayThoughtEnd, followsQuote] = [shown === '', true, false];
  for (let at = shown.length; at < text.length;) {
    if (isAnswerStart && falseStarts++ < MAX_FALSE_STARTS) {
      const whole = readWholeAnswer(text.slice(at), tools);
      if (whole.length > 0) return { calls: whole, doubtful, rest, trailing: whole.length };
    }
    isAnswerStart = false;
    if (position.thought && mayThoughtEnd) {
      const end = findEnd(position.thought, text, at);
      [at, mayThoughtEnd] = [end ?? at, end !== undefined];
    }
    const tagLength = position.passThoughtEnd(text, at);
    if (tagLength > 0) {
      at += tagLength;
      [calls, doubtful, trailing, followsQuote] = [[], [], 0, false];
      [rest, isAnswerStart] = [text.slice(shown.length, at), true];
      continue;
    }
    const mayStart =
      falseStarts < MAX_FALSE_STARTS &&
      position.markdown.isInProse &&
      openers.some((it) => text.startsWith(it, at));
    const run = mayStart ? readCalls(text, at, position, tools) : undefined;
    const around = run?.calls.length ? surroundingsOf(run, text, position) : undefined;
    const intent: Intent | undefined = around && intentOf({ ...around, followsQuote });
    followsQuote ||= intent === 'quoted';
    if (run && intent === 'doubtful') doubtful = doubtful.concat(run.calls);
    if (run && intent === 'meant') {
      if (run.calls.some(({ leak }) => leak?.isUnreadable)) falseStarts++;
      for (const call of run.calls) calls.push(call);
      trailing += run.calls.length;
      at = callEnd = isEnd(text, run.end) ? text.length : run.end;
      position.passCalls();
      continue;
    }
    const markers = mayStart && !run ? matchAt(MARKERS, text, at) : undefined;
    if (markers && isEnd(text, at + markers.length) && (at === callEnd || announcesCall(position)))
      return { calls, doubtful, rest, trailing, isDangling: true };
    // Models also write the opening tag in place of the closing one.
    if (at === callEnd && markers?.endsWith('\n') && matchAt(WORD, text, at + markers.length)) {
      at += markers.length;
      continue;
    }
    if (mayStart) falseStarts++;
    // What stands inside a call that stays text is not a call either.
    const piece = text.slice(at, run?.end ?? execAt(NEXT_PLACE, text, at + 1)?.index);
    if (run) position.note(piece);
    else position.advance(piece);
    if (piece.trim() !== '') trailing = 0;
    rest += piece;
    at += piece.length;
  }
  return { calls, doubtful, rest: calls.length > 0 ? rest : source, trailing };
}

function firstRun(text: string, at: number, tools: readonly Tool[]): Run | undefined {
  for (const format of LEAK_FORMATS) {
    const run = format.readRun(text, at, tools);
    if (run) return run;
  }
  return undefined;
}

/** The calls that follow each other from here on, in whichever formats. */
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

function surroundingsOf(
  { end, overlap = 0 }: Run,
  text: string,
  { lead, markdown, thought }: ReplyPosition,
): Surroundings {
  const after = end + (matchAt(MARKERS, text, end)?.length ?? 0);
  const start = skipSpace(text, after);
  return {
    lead: lead.slice(0, Math.max(0, lead.length - overlap)),
    following: isEnd(text, after) ? '' : text.slice(start, start + FOLLOWING_LENGTH),
    standsApart: markdown.isAtLineStart && !thought,
  };
}

/** Whether a marker here was to open a call, and is not a word in a sentence about it. */
function announcesCall({ lead, markdown }: ReplyPosition): boolean {
  return (
    (markdown.isAtLineStart || SENTENCE_END.test(lead.trimEnd())) &&
    intentOf({ lead, following: '', standsApart: true }) === 'meant'
  );
}
