import type { CallRecord } from './call';
import type { Cause } from './result';

/** Why a call did not work: its cause, or that Toolmend refused it. */
export type Reason = Cause | 'refused';

/** In the order in which they deserve attention. */
export const KINDS = ['mistake', 'environment', 'unknown', 'work'] as const;
export type Kind = (typeof KINDS)[number];

/** Any other is a mistake. */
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

/** A call that was declined or only quoted did not run, and a search that found nothing has answered. */
export function isFailure(reason: Reason | undefined): reason is Reason {
  return (
    reason !== undefined &&
    reason !== 'declined' &&
    reason !== 'maybe-quoted' &&
    reason !== 'no-match'
  );
}

/** Nothing for a call that worked, or of which that is not known. */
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
