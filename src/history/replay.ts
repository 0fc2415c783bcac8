import { checkToolCall } from '../engine/check';
import { jsonEqual } from '../engine/json';
import type { CheckOptions, Outcome } from '../engine/types';
import { inputOf, type Judged } from './findings';
import { verdictFields, type CallRecord } from './record';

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

/** A log that lost or cut a call's text has left nothing to check. */
export function isReplayable({ rawState }: CallRecord): boolean {
  return rawState !== 'lost' && rawState !== 'cut';
}

/** Checks a recorded call again. Nothing is run. */
export function replay(
  record: CallRecord,
  schema: object | undefined,
  options: CheckOptions,
): Replayed {
  const { tool, raw, outcome } = record;
  const settings = record.options?.cutOff ? { ...options, cutOff: true } : options;
  const verdict = checkToolCall({ name: tool, inputSchema: schema }, raw, settings);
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
