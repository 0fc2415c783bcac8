import type { Cost } from '../diagnose/cost';
import type { Reason } from '../model/reason';
import { formatDuration } from '../util/quantities';
import { formatCount, listOf, plural } from '../util/text';
import { LIKELY_NOTE, REASONS } from './causes';
import type { FailedEdit } from './edits/failed-edits';
import type { ProblemView } from './problem-view';

const LEAST_TIME_MS = 100;

type Counted = Pick<
  ProblemView,
  'count' | 'withTokens' | 'recovered' | 'recoveryCalls' | 'chats' | 'hidden' | 'likely'
>;

/** Describes a problem's cost. Returns an empty string if none is known. */
export function costText(problem: Cost & Counted): string {
  const { tokens = 0, cachedTokens, withTokens, count, dollars, recoveryCalls } = problem;
  const known = withTokens < count ? ` (known for ${plural(withTokens, 'call')})` : '';
  const spent = cachedTokens
    ? `${formatCount(tokens - cachedTokens)} fresh and ${plural(cachedTokens, 'cached token')}`
    : plural(tokens, 'token');
  const parts = [
    tokens && spent + known,
    dollars && `$${dollars.toFixed(dollars < 0.1 ? 4 : 2)}`,
    timeText(problem.milliseconds, 'model'),
    timeText(problem.toolMilliseconds, 'tool'),
    recoveryCalls && `${plural(recoveryCalls, 'call')} spent on recovering`,
  ];
  return parts.filter(Boolean).join(', ');
}

function timeText(milliseconds: number | undefined, whose: string): string | undefined {
  return milliseconds && milliseconds >= LEAST_TIME_MS
    ? `${formatDuration(milliseconds)} of the ${whose}'s time`
    : undefined;
}

export function distanceText(calls: number): string {
  return calls === 1 ? 'with the next call' : `${formatCount(calls)} calls later`;
}

export const NO_RECOVERY = 'No later call clearly did what this one was meant to do.';

export function recoveryText({
  count,
  recovered,
  recoveredAfter,
}: Counted & Pick<ProblemView, 'recoveredAfter'>): string {
  if (!recoveredAfter)
    return count === 1 ? NO_RECOVERY : 'No later call clearly did what these were meant to do.';
  const share = count === 1 ? '' : ` in ${formatCount(recovered)} of ${formatCount(count)}`;
  return `Recovered${share}, ${recovered > 1 ? 'typically ' : ''}${distanceText(recoveredAfter)}.`;
}

export function causeNameOf({
  reason,
  count,
  likely,
}: Pick<ProblemView, 'reason' | 'count' | 'likely'>): string {
  return (likely === count ? 'likely ' : '') + REASONS[reason].name;
}

/** Says which of a problem's failures are only inferred from their text. */
export function hiddenText(problem: Pick<Counted, 'count' | 'hidden' | 'likely'>): string {
  return `${maskedExitText(problem)} ${likelyText(problem)}`.trim();
}

function likelyText({ count, likely }: Pick<Counted, 'count' | 'likely'>): string {
  if (likely === 0) return '';
  if (count === 1) return LIKELY_NOTE;
  const which = likely === count ? 'these' : `${formatCount(likely)} of these`;
  return `For ${which}, failure is likely, not certain: the result reads like an error, but has no error flag.`;
}

function maskedExitText({ count, hidden }: Pick<Counted, 'count' | 'hidden'>): string {
  const which =
    count === 1
      ? 'The command'
      : hidden === count
        ? 'These commands'
        : `${formatCount(hidden)} of these`;
  return hidden > 0
    ? `${which} ended without an error, so the failure is read from the output.`
    : '';
}

/** Lists counts by reason, such as "check failed (120) and script crashed (1)". */
export function workText(
  problems: readonly { readonly reason: Reason; readonly count: number }[],
): string {
  const counts = new Map<Reason, number>();
  for (const { reason, count } of problems) counts.set(reason, (counts.get(reason) ?? 0) + count);
  const parts = [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([reason, count]) => `${REASONS[reason].name} (${formatCount(count)})`);
  return listOf(parts, 'and');
}

export function differencesText({
  differences,
  hasTooMany,
}: NonNullable<FailedEdit['nearest']>): string {
  if (hasTooMany) return 'There are too many differences to mark.';
  return differences.length > 0
    ? `Differs in: ${differences.join(', ')}.`
    : 'The part that was seen is the same.';
}
