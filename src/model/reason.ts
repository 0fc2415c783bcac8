import type { CallRecord } from './call';
import type { Cause } from './result';

/** Why a call did not work: its cause, or that Toolmend refused it. */
export type Reason = Cause | 'refused';

/** The kinds of failure, the most important first. */
export const KINDS = ['mistake', 'environment', 'unknown', 'work'] as const;
export type Kind = (typeof KINDS)[number];

/** The kind of each reason that is not a mistake. */
const OTHER_KINDS: Partial<Record<Reason, Kind>> = {
  'program-missing': 'environment',
  permission: 'environment',
  service: 'environment',
  timeout: 'environment',
  lost: 'environment',
  'check-failed': 'work',
  'script-error': 'work',
  'git-state': 'work',
  'command-failed': 'unknown',
  other: 'unknown',
};

export function kindOf(reason: Reason): Kind {
  return OTHER_KINDS[reason] ?? 'mistake';
}

/** Whether a reason counts as a failure. Declined calls, quoted calls and empty searches do not. */
export function isFailure(reason: Reason | undefined): reason is Reason {
  return (
    reason !== undefined &&
    reason !== 'declined' &&
    reason !== 'maybe-quoted' &&
    reason !== 'no-match'
  );
}

/** Returns why a call did not work, or undefined if it worked or its result is unknown. */
export function reasonOf({
  cause,
  outcome,
  fate,
  watched,
}: Pick<CallRecord, 'cause' | 'outcome' | 'fate' | 'watched'>): Reason | undefined {
  return (
    cause ?? (fate === 'withheld' && (outcome === 'refused' || watched) ? 'refused' : undefined)
  );
}
