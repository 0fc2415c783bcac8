import { checkToolCall } from '../engine/check';
import { jsonEqual } from '../engine/json';
import type { CheckOptions, Outcome } from '../engine/types';
import { withRepairs } from '../engine/verdict';
import { inputOf, type Judged } from './findings';
import { isReplayable, verdictFields, type CallRecord } from './record';

export const SHIFTS = [
  'now refused',
  'now repaired',
  'repaired differently',
  'now unchecked',
  'now valid',
  'unchanged',
] as const;
export type Shift = (typeof SHIFTS)[number];

const SEVERITY: Record<Outcome, number> = { valid: 0, unchecked: 0, repaired: 1, refused: 2 };

export interface Replayed {
  readonly now: Judged;
  readonly shift: Shift;
  readonly isWorse: boolean;
}

/** Checks a recorded call again. Nothing is run. */
export function replay(
  record: CallRecord,
  schema: object | undefined,
  options: CheckOptions,
): Replayed {
  const { tool, raw, outcome } = record;
  // Nothing is left to check, or still no tool of that name to check against.
  if (!isReplayable(record) || (!schema && record.problems?.[0]?.kind === 'unknown-tool')) {
    const { repairs, problems, retryMessage, reason } = record;
    return {
      now: { tool, raw, outcome, repairs, problems, retryMessage, reason },
      shift: 'unchanged',
      isWorse: false,
    };
  }
  const settings = record.options?.cutOff ? { ...options, cutOff: true } : options;
  // These were made before the arguments were looked at, and no schema changes them.
  const earlier = record.repairs.filter(
    ({ kind }) => kind === 'tool-name' || kind === 'leaked-call',
  );
  const verdict = withRepairs(
    checkToolCall({ name: tool, inputSchema: schema }, raw, settings),
    earlier,
  );
  const now = { tool, raw, options: settings, ...verdictFields(verdict) };
  return { now, shift: shiftOf(record, now), isWorse: SEVERITY[now.outcome] > SEVERITY[outcome] };
}

function shiftOf(was: CallRecord, now: Judged): Shift {
  if (was.outcome !== now.outcome) return `now ${now.outcome}`;
  return now.outcome === 'repaired' && !jsonEqual(inputOf(was), inputOf(now))
    ? 'repaired differently'
    : 'unchanged';
}

/** Such as "31 unchanged, 7 now valid, 2 now refused". */
export function describeShifts(shifts: readonly Shift[]): string {
  return SHIFTS.toReversed()
    .map((shift) => ({ shift, count: shifts.filter((it) => it === shift).length }))
    .filter(({ count }) => count > 0)
    .map(({ shift, count }) => `${count.toLocaleString('en-US')} ${shift}`)
    .join(', ');
}
