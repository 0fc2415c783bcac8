import { jsonEqual } from '../util/json';
import { compareTexts } from '../util/text';
import type { EditEvidence } from './edit-evidence';

/**
 * What became of a call, which the engine's outcome does not tell: an agent can reject a call that is
 * valid here, and a valid call is withheld when another in its round is refused.
 *
 * A source that cannot see an error takes a call for one that ran, and one that sees only a flag takes
 * a declined call for a failed one. So a fate may be corrected to a later one in this list, and never back.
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
  // It stood in the reply's text, and may only have been quoted.
  'maybe-quoted',
  // The server or the connection lost it, or the server stopped the reply that held it.
  'lost',
] as const;

const REJECTION_CAUSES = ['invalid-call', 'unknown-tool'] as const;

export const CAUSES = [...FAILURE_CAUSES, ...REJECTION_CAUSES, 'declined', ...HOLD_CAUSES] as const;
export type Cause = (typeof CAUSES)[number];

/** Each fate, with the causes that it can have. */
export type Ending =
  | { readonly fate: 'forwarded' | 'unknown' | 'ran'; readonly cause: undefined }
  /** A likely failure: nothing says whether it worked, and its result reads like an error. */
  | { readonly fate: 'unknown'; readonly cause: FailureCause }
  /** With `ran`, a command ended well although a program in it had failed. */
  | { readonly fate: 'failed' | 'ran'; readonly cause: FailureCause }
  /** The agent or the tool's server did not accept the arguments, or has no such tool. */
  | { readonly fate: 'rejected'; readonly cause: (typeof REJECTION_CAUSES)[number] }
  /** By the user, a rule or a hook, which is no failure. */
  | { readonly fate: 'declined'; readonly cause: 'declined' }
  /** Without a cause, it was refused, or another call of its reply was held back. */
  | { readonly fate: 'withheld'; readonly cause: (typeof HOLD_CAUSES)[number] | undefined };

export interface ReplyCost {
  /** The whole prompt. */
  readonly inputTokens?: number | undefined;
  /** The part of the prompt that was read from a cache. */
  readonly cachedTokens?: number | undefined;
  readonly outputTokens?: number | undefined;
  /** From the request to the end of the reply. */
  readonly milliseconds?: number | undefined;
  /** Only where the log gives a price. */
  readonly dollars?: number | undefined;
}

/** What is worked out beside the cause each time that a failure is read, so that old records gain from better rules. */
export interface Diagnosis {
  /** The line of the result that gives the cause. */
  readonly errorLine?: string | undefined;
  /** The exit code says that the command worked, and its output that it did not. */
  readonly hidden?: true | undefined;
  /** What the error names: a program, a module, a script, a flag, a path or a status. */
  readonly subject?: string | undefined;
  /** Tells apart failures of one cause that need other advice. */
  readonly topic?: string | undefined;
}

/** All that a source may learn of a call after it was made. */
export type CallResult = Ending &
  Diagnosis & {
    /** What the model was told. A record has only an excerpt of a long text. */
    readonly result?: string | undefined;
    /** The length of the whole text, if the record has only an excerpt. */
    readonly resultLength?: number | undefined;
    /** Where the result breaks its tool's `outputSchema`. Empty for the result as a whole. */
    readonly outputFault?: string | undefined;
    /** A command's, if it was not 0. */
    readonly exitCode?: number | undefined;
    /** For an edit that failed: what the chat had seen of the texts that it looked for. */
    readonly evidence?: readonly EditEvidence[] | undefined;
    /** The agent ran the tool, though the fate may not say with what success. */
    readonly wasRun?: boolean | undefined;
    /** When the result came, in ISO 8601. */
    readonly ended?: string | undefined;
    /** How long the tool took, in milliseconds. The MCP proxy sees that, and a few logs say. */
    readonly duration?: number | undefined;
    /** What the model's reply cost, where the source says. All calls of one reply carry the same. */
    readonly cost?: ReplyCost | undefined;
    readonly model?: string | undefined;
    /** The id of the agent that made the call, where known. */
    readonly agent?: string | undefined;
  };

/** For a logged call whose result has not been read yet. */
export const NO_RESULT = { fate: 'unknown', cause: undefined } as const;

/** True until it is known whether the call worked. */
export function isOpen(fate: Fate): boolean {
  return fate === 'forwarded' || fate === 'unknown';
}

/** Whether a call's cause is only read from the look of its result. */
export function isLikely({ fate, cause }: { fate: Fate; cause: Cause | undefined }): boolean {
  return fate === 'unknown' && cause !== undefined;
}

/** A fate with this cause, if it can have it, and otherwise with its usual one. */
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

/** Positive if `a` is the better informed. Only equal results are a tie, so their order never matters. */
export function compareResults(a: CallResult, b: CallResult): number {
  const [text, other] = [a.result ?? '', b.result ?? ''];
  return (
    rankOf(a) - rankOf(b) ||
    // Before the text, which a summary lacks, so that it picks the same result as the whole call.
    compareTexts(a.errorLine, b.errorLine) ||
    text.length - other.length ||
    compareTexts(text, other)
  );
}

/** A log gives a reply's cost in parts, so the larger is the later. */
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

/** All that two results of one call say together. */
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
