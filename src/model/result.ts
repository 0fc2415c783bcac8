import { jsonEqual } from '../util/json';
import { compareTexts } from '../util/text';
import type { EditEvidence } from './edit-evidence';

/**
 * What became of a call. This differs from the engine's outcome: an agent can reject a valid call,
 * and a valid call is withheld when another in its round is refused. Some sources mistake a failed
 * call for one that ran, or a declined call for a failed one, so a fate may be corrected to a later
 * one in this list, but never to an earlier one.
 */
export const FATES = [
  'forwarded',
  'unknown',
  'ran',
  'failed',
  'rejected',
  'declined',
  'withheld',
] as const;
export type Fate = (typeof FATES)[number];

/** Why a tool failed, the vaguest first. */
const FAILURE_CAUSES = [
  'other',
  'command-failed',
  'no-match',
  'script-error',
  'check-failed',
  'git-state',
  'service',
  'permission',
  'program-missing',
  'shell-syntax',
  'wrong-usage',
  'script-missing',
  'wrong-directory',
  'timeout',
  'too-large',
  'is-directory',
  'edit-not-found',
  'edit-not-unique',
  'edit-no-change',
  'not-read-first',
  'changed-since-read',
  'path-not-found',
  'path-not-absolute',
  'already-exists',
] as const;
export type FailureCause = (typeof FAILURE_CAUSES)[number];

/** Why Toolmend held a call back, other than for its verdict. */
const HOLD_CAUSES = [
  // The same call had failed twice.
  'repeated',
  // The model was asked about a warning.
  'suspect',
  // The call was in the reply's text, and may only have been quoted.
  'maybe-quoted',
  // The server or the connection lost the call, or the server stopped its reply.
  'lost',
] as const;

const REJECTION_CAUSES = ['invalid-call', 'unknown-tool'] as const;

export const CAUSES = [...FAILURE_CAUSES, ...REJECTION_CAUSES, 'declined', ...HOLD_CAUSES] as const;
export type Cause = (typeof CAUSES)[number];

/** Each fate, with the causes that it can have. */
export type Ending =
  | { readonly fate: 'forwarded' | 'unknown' | 'ran'; readonly cause: undefined }
  /** A likely failure: the status is unknown, but the result reads like an error. */
  | { readonly fate: 'unknown'; readonly cause: FailureCause }
  /** A failure. With `ran`, the command exited successfully although a program in it failed. */
  | { readonly fate: 'failed' | 'ran'; readonly cause: FailureCause }
  /** The agent or the tool's server did not accept the arguments, or has no such tool. */
  | { readonly fate: 'rejected'; readonly cause: (typeof REJECTION_CAUSES)[number] }
  /** The user, a rule or a hook declined the call. This is not a failure. */
  | { readonly fate: 'declined'; readonly cause: 'declined' }
  /** Toolmend held the call back. With no cause, it was refused or held with another call. */
  | { readonly fate: 'withheld'; readonly cause: (typeof HOLD_CAUSES)[number] | undefined };

export interface ReplyCost {
  /** The tokens of the whole prompt, including cached ones. */
  readonly inputTokens?: number | undefined;
  /** The part of the prompt that was read from a cache. */
  readonly cachedTokens?: number | undefined;
  readonly outputTokens?: number | undefined;
  /** The time from the request to the end of the reply. */
  readonly milliseconds?: number | undefined;
  /** The price, if the log gives one. */
  readonly dollars?: number | undefined;
}

/**
 * Details of a failure. They are recomputed on every read, so that old records benefit from better
 * rules.
 */
export interface Diagnosis {
  /** The line of the result that gives the cause. */
  readonly errorLine?: string | undefined;
  /** True if the exit code reports success but the output shows a failure. */
  readonly hidden?: true | undefined;
  /** What the error names: a program, a module, a script, a flag, a path or a status. */
  readonly subject?: string | undefined;
  /** Distinguishes failures that share a cause but need different advice. */
  readonly topic?: string | undefined;
}

/** Everything that a source can learn about a call after it was made. */
export type CallResult = Ending &
  Diagnosis & {
    /** What the model was told. A record has only an excerpt of a long text. */
    readonly result?: string | undefined;
    /** The length of the whole text, if the record has only an excerpt. */
    readonly resultLength?: number | undefined;
    /** The path at which the result violates its tool's `outputSchema`. Empty means the root. */
    readonly outputFault?: string | undefined;
    /** The command's exit code, if it was not 0. */
    readonly exitCode?: number | undefined;
    /** For an edit that failed: what the chat had seen of the texts that it looked for. */
    readonly evidence?: readonly EditEvidence[] | undefined;
    /** The sub-agent that the call started, where the log names it. */
    readonly started?: string | undefined;
    /** True if the agent ran the tool, even when the fate does not say whether it succeeded. */
    readonly wasRun?: boolean | undefined;
    /** When the result came, in ISO 8601. */
    readonly ended?: string | undefined;
    /** How long the tool took, in milliseconds. Only the MCP proxy and a few logs report this. */
    readonly duration?: number | undefined;
    /** The cost of the model's reply, if known. All calls of one reply carry the same cost. */
    readonly cost?: ReplyCost | undefined;
    readonly model?: string | undefined;
    /** The id of the agent that made the call, where known. */
    readonly agent?: string | undefined;
  };

/** The placeholder for a logged call whose result has not been read yet. */
export const NO_RESULT = { fate: 'unknown', cause: undefined } as const;

/** True until it is known whether the call worked. */
export function isOpen(fate: Fate): boolean {
  return fate === 'forwarded' || fate === 'unknown';
}

/** Whether a call's failure is only inferred from how its result reads. */
export function isLikely({ fate, cause }: { fate: Fate; cause: Cause | undefined }): boolean {
  return fate === 'unknown' && cause !== undefined;
}

/** Pairs a fate with the given cause if that is allowed, and otherwise with its default cause. */
export function endingOf(fate: Fate, cause?: Cause): Ending {
  if (fate === 'declined') return { fate, cause: 'declined' };
  if (fate === 'rejected')
    return { fate, cause: cause === 'unknown-tool' ? cause : 'invalid-call' };
  if (fate === 'failed')
    return { fate, cause: FAILURE_CAUSES.find((it) => it === cause) ?? 'other' };
  if (fate === 'withheld') return { fate, cause: HOLD_CAUSES.find((it) => it === cause) };
  return { fate, cause: undefined };
}

export function resultOf(fate: Fate, text: string, cause?: Cause): CallResult {
  return Object.assign(endingOf(fate, cause), { result: text });
}

function rankOf({ fate, cause }: Ending): number {
  return FATES.indexOf(fate) * 100 + (cause ? CAUSES.indexOf(cause) : -1);
}

/**
 * Returns a positive number if `a` knows more than `b`. Only equal results tie, so their order
 * never matters.
 */
export function compareResults(a: CallResult, b: CallResult): number {
  const [text, other] = [a.result ?? '', b.result ?? ''];
  return (
    rankOf(a) - rankOf(b) ||
    // Error lines are compared before the text, which a summary lacks, so that a summary picks the
    // same result as the whole call.
    compareTexts(a.errorLine, b.errorLine) ||
    text.length - other.length ||
    compareTexts(text, other)
  );
}

/** Returns the size of a cost. A log reports a cost in parts, so the larger one is more recent. */
function sizeOf({
  inputTokens = 0,
  cachedTokens = 0,
  outputTokens = 0,
  milliseconds = 0,
}: ReplyCost): number {
  return inputTokens + cachedTokens + outputTokens + milliseconds;
}

function least<T extends string | number>(a: T | undefined, b: T | undefined): T | undefined {
  return a === undefined || a === '' ? (b ?? a) : b === undefined || b === '' || a <= b ? a : b;
}

function fuller<T>(a: T, b: T): T {
  const [text, other] = [JSON.stringify(a), JSON.stringify(b)];
  return (text.length - other.length || compareTexts(text, other)) >= 0 ? a : b;
}

/** Combines two results of the same call. */
export function mergeResults(a: CallResult, b: CallResult): CallResult {
  const best = compareResults(a, b) >= 0 ? a : b;
  return {
    fate: best.fate,
    cause: best.cause,
    errorLine: best.errorLine,
    hidden: best.hidden,
    subject: best.subject,
    topic: best.topic,
    result: best.result,
    resultLength: least(a.resultLength, b.resultLength),
    outputFault: least(a.outputFault, b.outputFault),
    exitCode: least(a.exitCode, b.exitCode),
    evidence:
      a.evidence && b.evidence ? fuller(a.evidence, b.evidence) : (a.evidence ?? b.evidence),
    started: least(a.started, b.started),
    wasRun: a.wasRun ?? b.wasRun,
    // The gateway learns of a result later than the agent's log does.
    ended: least(a.ended, b.ended),
    duration: least(a.duration, b.duration),
    cost:
      a.cost && b.cost ? (sizeOf(a.cost) >= sizeOf(b.cost) ? a.cost : b.cost) : (a.cost ?? b.cost),
    model: least(a.model, b.model),
    agent: least(a.agent, b.agent),
  } as CallResult;
}

/** Whether `other` says anything that `known` does not. */
export function addsTo(known: CallResult, other: CallResult): boolean {
  return !jsonEqual(mergeResults(known, other), mergeResults(known, known));
}
