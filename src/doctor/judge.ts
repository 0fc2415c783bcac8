import { checkReply } from '../guard/check-reply';
import type { GuardSettings } from '../guard/round';
import { explainLoss, explainStop, hasLostCall, isBlocked } from '../guard/stops';
import { EndpointError } from '../upstream/errors';
import { listOf } from '../util/text';
import { differenceFrom } from './answers';
import type { CauseId } from './causes';
import { causeOfAnswer, causeOfEnding, causeOfError, causeOfRefusal } from './diagnose';
import type { StepResult } from './step-result';
import { TOOLS, type Step, type Task } from './tasks';

interface Finding {
  /** What went wrong, or what Toolmend did. */
  readonly detail?: string | undefined;
  readonly cause?: CauseId | undefined;
}

export interface Judgement extends Finding {
  /** True if an agent without Toolmend would have got the right answer from the first reply. */
  readonly isRightAsSent: boolean;
  readonly isRight: boolean;
}

export function judge(
  task: Task,
  step: Step,
  round: StepResult,
  settings: GuardSettings,
): Judgement {
  const isRightAsSent = isFirstReplyRight(step, round, settings);
  const failure = failureIn(task, step, round);
  if (failure) return { isRightAsSent, isRight: false, ...failure };
  return { isRightAsSent, isRight: true, ...(!isRightAsSent && helpGiven(round)) };
}

/**
 * Judges the raw first reply, since the guard holds back some calls that an agent would have run.
 */
function isFirstReplyRight(
  step: Step,
  { replies: [first], resentAfter }: StepResult,
  { check }: GuardSettings,
): boolean {
  if (resentAfter || !first || hasLostCall(first) || isBlocked(first)) return false;
  if (first.calls.length === 0 && explainStop(first)) return false;
  const valid = checkReply(first, TOOLS, check, 'repair').flatMap(({ verdict, accepted }) =>
    verdict.outcome === 'valid' && accepted ? [accepted] : [],
  );
  return valid.length === first.calls.length && !differenceFrom(step, valid, first.text);
}

function failureIn(task: Task, step: Step, round: StepResult): Finding | undefined {
  const { request, replies, result, error } = round;
  if (error instanceof EndpointError)
    return { detail: describeError(error), cause: causeOfError(error, request) };
  const last = replies.at(-1);
  const cause = last && causeOfEnding(last, round.limit);
  const stop = last && explainStop(last);
  if (stop && (result ? result.calls.length === 0 : last.stop === 'length'))
    return { detail: firstSentence(stop), cause };
  // The guard's message is Markdown, for a chat.
  if (!result)
    return { detail: error?.message.replaceAll('`', '"'), cause: cause ?? causeOfRefusal(round) };
  const detail = differenceFrom(step, result.calls, last?.text ?? '');
  if (!detail) return undefined;
  const refusal = result.calls.length === 0 ? firstRefusal(round) : undefined;
  return {
    detail: refusal ? `Its call was refused, and it sent no other. ${refusal}` : detail,
    cause: causeOfAnswer(task, step, round),
  };
}

function firstRefusal({ attempts }: StepResult): string | undefined {
  return attempts
    .flatMap(({ calls }) => calls)
    .flatMap(({ verdict }) => (verdict.outcome === 'refused' ? verdict.problems : []))[0]?.message;
}

/** What Toolmend did to get the right answer, and the server's fault if it had one. */
function helpGiven(round: StepResult): Finding {
  const { request, limit, attempts, replies, resentAfter } = round;
  const [first] = replies;
  const calls = attempts.flatMap((it) => it.calls);
  const kinds = new Set(
    attempts.at(-1)?.calls.flatMap(({ verdict }) => verdict.repairs.map(({ kind }) => kind)),
  );
  const loss = first && hasLostCall(first) ? explainLoss(first) : undefined;
  const detail = [
    resentAfter && `Sent the request again: ${describeError(resentAfter)}`,
    replies.length > 1 && `Asked the model again. ${firstRefusal(round) ?? loss ?? ''}`.trim(),
    kinds.size > 0 && `Repaired: ${listOf([...kinds], 'and')}.`,
  ]
    .filter(Boolean)
    .join(' ');
  if (calls.some(({ sent }) => sent.leak)) return { detail, cause: 'unparsed' };
  if (resentAfter) return { detail, cause: causeOfError(resentAfter, request) };
  return {
    detail,
    cause: first && loss ? causeOfEnding({ ...first, text: '' }, limit) : undefined,
  };
}

/** Keeps only the first sentence. The rest is advice for a chat, and the diagnosis has its own. */
const firstSentence = (text: string): string => text.replace(/\. .*/, '.');

function describeError({ explanation, facts }: EndpointError): string {
  return new EndpointError(firstSentence(explanation), facts).message;
}
