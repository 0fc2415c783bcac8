import { isCutOnItsWay } from '../guard/stops';
import { argumentsValue } from '../model/reply';
import type { EndpointError } from '../upstream/errors';
import { isPowerOfTwo, SUSPICIOUS_SHARE } from '../upstream/prompt-truncation';
import { TOO_LONG } from '../upstream/server-errors';
import { canonicalJson, jsonEqual } from '../util/json';
import type { ChatRequest } from '../wire/chat-request';
import { estimateRequest } from '../wire/tokens';
import { differenceFrom } from './answers';
import type { CauseId } from './causes';
import { causeOfCut, type ReplyLimit } from './reply-limit';
import type { RawReply, StepResult } from './step-result';
import { LONG_TASK, type Step, type Task } from './tasks';

const COMPLAINTS: readonly (readonly [RegExp, CauseId])[] = [
  [/--jinja|enable-auto-tool-choice|tool-call-parser/i, 'tools-off'],
  [TOO_LONG, 'context-small'],
  [/reasoning|thinking|signature/i, 'reasoning'],
  [/template|roles must alternate|jinja/i, 'template'],
  [/failed to parse input/i, 'parser-failed'],
];

export function causeOfError({ facts }: EndpointError, { messages }: ChatRequest): CauseId {
  const { remedy, kind, status = 0, complaint, stop, isWrongAddress } = facts;
  if (remedy === 'choose-tool-model') return 'tools-off';
  if (remedy === 'set-context' || status === 413) return 'context-small';
  if (kind === 'unreachable') return 'silent';
  if (isWrongAddress || status === 405) return 'wrong-address';
  if ([401, 403, 404].includes(status)) return 'no-access';
  if ([402, 429].includes(status)) return 'limit';
  if ([503, 529].includes(status)) return 'unavailable';
  // In a first request there is no reasoning to reject, and "thinking" is part of the model's name.
  const hasHistory = messages.some(({ role }) => role === 'assistant');
  const [, cause] =
    COMPLAINTS.find(
      ([pattern, id]) => pattern.test(complaint ?? '') && (hasHistory || id !== 'reasoning'),
    ) ?? [];
  const isConnectionLost = stop === 'damaged' || (kind === 'transient' && complaint === undefined);
  return cause ?? (isConnectionLost ? 'dropped' : 'server-error');
}

/** Returns the likely cause of calls that Toolmend refused. */
export function causeOfRefusal({ attempts }: StepResult): CauseId {
  const calls = attempts.flatMap((it) => it.calls);
  const isUnknown = calls.some(
    ({ verdict }) =>
      verdict.outcome === 'refused' && verdict.problems.some(({ kind }) => kind === 'unknown-tool'),
  );
  if (isUnknown) return 'unknown-tool';
  const sent = calls.map((it) => it.sent.args);
  const isEmpty = sent.length > 0 && sent.every((args) => jsonEqual(argumentsValue(args), {}));
  return isEmpty ? 'no-arguments' : 'bad-arguments';
}

/**
 * Returns the cause of a bad ending, or undefined if the reply ended normally and was not empty.
 */
export function causeOfEnding(
  { stop, calls, isCallLost, text, usage, estimatedTokens }: RawReply,
  limit: ReplyLimit,
): CauseId | undefined {
  if (stop === 'length') return causeOfCut(limit, usage?.outputTokens, estimatedTokens);
  if (stop === 'context') return 'context-small';
  if (stop === 'refusal' || stop === 'filter') return 'blocked';
  if (stop === 'error') return 'server-error';
  if (isCutOnItsWay(stop)) return 'dropped';
  if (isCallLost) return 'parser-failed';
  if (calls.length === 0 && text.trim() === '') return 'empty';
  return stop === 'unfinished' ? 'dropped' : undefined;
}

/** Returns the likely cause of a reply that arrived complete but is wrong. */
export function causeOfAnswer(task: Task, step: Step, round: StepResult): CauseId {
  const { request, replies, result, attempts } = round;
  const calls = result?.calls ?? [];
  // A token count far below the estimate means that the server dropped part of the prompt.
  const counted = replies[0]?.usage?.inputTokens || undefined;
  const isShort =
    counted === undefined ? undefined : counted < estimateRequest(request) * SUSPICIOUS_SHARE;
  const distinct = [
    ...new Map(calls.map((it) => [canonicalJson([it.name, it.input]), it])).values(),
  ];
  if (distinct.length < calls.length && differenceFrom(step, distinct, '') === undefined)
    return 'doubled-calls';
  if (task.id === LONG_TASK) {
    // A server that truncates a prompt counts what is left, which equals its context size.
    const isFull =
      isPowerOfTwo(counted) || (counted ?? 0) >= (request.model.contextWindow ?? Infinity) * 0.9;
    return isShort === false && !isFull ? 'loses-track' : 'context-cut';
  }
  if (step.calls.length === 0) return 'wrong-answer';
  if (calls.length === 0 && attempts.some((it) => it.calls.length > 0))
    return causeOfRefusal(round);
  const earlier = request.messages.flatMap((it) => (it.role === 'assistant' ? it.calls : []));
  if (calls.some(({ input }) => earlier.some((it) => jsonEqual(it.input, input))))
    return 'result-ignored';
  if (calls.length === 0)
    return isShort ? 'tools-ignored' : earlier.length > 0 ? 'wrong-answer' : 'no-call';
  const isPart = step.calls.some((it) => differenceFrom({ calls: [it] }, calls, '') === undefined);
  return isPart ? 'one-call' : 'wrong-answer';
}
