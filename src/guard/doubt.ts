import type { Message } from '../model/conversation';
import { exchange } from './follow-up';
import type { Reply } from './read-reply';
import { toldAbout, type RoundCall } from './round-call';
import { hasLostCall, isBlocked } from './stops';
import { answerIn } from './text-calls/thoughts';

// No list of words can tell whether a model meant a call that stands in its text, so the model is
// asked.

export const QUESTION =
  'Your reply has a tool call in its text, and it is not plain whether you meant it to run, or only quoted or considered it. Nothing was run. If every call in that text is to run, answer with the one word RUN. If only some are, send those as proper tool calls, with no other text. If none is, answer NO.';
const MARKER_QUESTION =
  'Your reply ends in what looks like a tool call, but no call could be read from it, and nothing was run. If you meant to call a tool, send that call now as a proper tool call, by the exact name of a tool on offer and with no other text. If not, answer NO.';
const WORD_QUESTION =
  'That is still not plain, and nothing was run. Answer with one word alone: RUN if the call is to run, or NO if it is not.';
/** Matches "RUN" as the first word, or "Run" or "run" as the only word. */
const RUN = /^[\s*_`"'#]*(?:RUN(?![\p{L}\d]|_+[\p{L}\d]|\?)|[Rr]un[\s*_`"'.!]*$)/u;

/**
 * The model's answer. `calls` means that it sent the calls it intends, and `unclear` that it wrote
 * a call into its text again.
 */
export type Answer = 'run' | 'calls' | 'unclear' | 'no';

/** Builds the question as plain text, since tool calls in the history would suggest the answer. */
export function questionAbout({ written, end }: Reply, found: readonly RoundCall[]): Message[] {
  if (found.length === 0) return exchange(written, end.state, MARKER_QUESTION);
  const faults = found.flatMap(
    (call) => (call.verdict.outcome === 'refused' && toldAbout(call)) || [],
  );
  const advice = faults.length > 0 ? ['If you do mean a call, mind this:', ...faults] : [];
  return exchange(written, end.state, [QUESTION, ...advice].join('\n\n'));
}

export function secondQuestion({ written, end }: Reply, wasRead: boolean): Message[] {
  return exchange(written, end.state, wasRead ? WORD_QUESTION : MARKER_QUESTION);
}

export function readAnswer({ written, end }: Reply): Answer {
  if (isBlocked(end)) return 'no';
  if (end.calls.length > 0 && !hasLostCall(end)) return 'calls';
  if (RUN.test(answerIn(written))) return 'run';
  return end.doubt || hasLostCall(end) ? 'unclear' : 'no';
}
