import { OUTCOMES, type CallRecord } from '../model/call';
import { kindOf } from '../model/reason';
import { isLikely, isOpen, type Fate } from '../model/result';

/** The engine's findings, and the fates that a table has a column for. */
export const STATUSES = [...OUTCOMES, 'suspect', 'rejected', 'failed', 'declined'] as const;

/** What became of a call. Each call has exactly one, and `unknown` includes `forwarded`. */
const RESULTS = ['ran', 'failed', 'rejected', 'withheld', 'declined', 'unknown'] as const;

/** A `suspect` call is one with a warning, whatever its outcome and its result. */
export const ALL_STATUSES = [...RESULTS, ...OUTCOMES, 'suspect'] as const;

export type Status = (typeof ALL_STATUSES)[number];

export type CallState = Pick<CallRecord, 'outcome' | 'fate' | 'cause' | 'watched'> & {
  readonly warnings?: readonly unknown[] | undefined;
  readonly source?: CallRecord['source'];
};

export function isSuspect({ warnings }: Pick<CallState, 'warnings'>): boolean {
  return warnings !== undefined && warnings.length > 0;
}

export function hasStatus(call: CallState, status: Status): boolean {
  const [outcome, fate] = [call.outcome, shownFateOf(call)];
  if (status === 'suspect') return isSuspect(call);
  return outcome === status || fate === status || (status === 'unknown' && isOpen(fate));
}

/** Returns the fate to display, which follows the cause when a command's exit code disagrees. */
function shownFateOf({ fate, cause }: CallState): Fate {
  if (cause === 'no-match') return 'ran';
  return fate === 'ran' && cause ? 'failed' : fate;
}

/**
 * Picks the icon and the colour. Only `ran` is green: the call fit its schema, looked sound, and
 * worked.
 */
export function statusOf(call: CallState): Status {
  const { outcome, cause, watched } = call;
  const fate = shownFateOf(call);
  if (fate === 'rejected' || fate === 'failed' || fate === 'declined') return fate;
  if (cause === 'maybe-quoted') return 'withheld';
  if (cause === 'suspect' || (fate !== 'withheld' && isSuspect(call))) return 'suspect';
  if (fate === 'withheld') return outcome === 'refused' || cause || watched ? 'refused' : fate;
  if (fate !== 'ran') return outcome === 'valid' || outcome === 'unchecked' ? 'unknown' : outcome;
  if (outcome === 'valid') return 'ran';
  // What happened outranks what Toolmend would have done.
  return outcome === 'refused' ? 'unchecked' : outcome;
}

/** Whether a call is a problem. An unchecked call is not, but a valid one that was rejected is. */
export function isProblem(call: CallState): boolean {
  const [outcome, fate] = [call.outcome, shownFateOf(call)];
  if (fate === 'declined') return false;
  return (
    outcome === 'repaired' ||
    outcome === 'refused' ||
    fate === 'failed' ||
    isLikely(call) ||
    isSuspect(call) ||
    isAlarming(call)
  );
}

/**
 * Whether the badge counts a call. A failed build is everyday work, and a call that ran does not
 * count, whatever a guessed schema says.
 */
export function isAlarming(call: CallState): boolean {
  const status = statusOf(call);
  return status === 'failed'
    ? call.cause !== 'command-failed' && kindOf(call.cause ?? 'other') !== 'work'
    : status === 'rejected' || status === 'refused';
}

/**
 * Whether the side bar shows a call by default. Ordinary work, such as a failed test, is left out.
 */
export function needsAttention(call: CallState): boolean {
  return isProblem(call) && call.source !== 'doctor' && kindOf(call.cause ?? 'other') !== 'work';
}
