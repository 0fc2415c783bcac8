import type { CallProblem } from '../diagnose/problems';
import type { Fix } from '../diagnose/recovery/recovery';
import type { Summary } from '../model/summary';
import { mostCommon } from '../util/groups';
import { adviceFor } from './advice';

const MAX_TARGETS = 3;

/** A problem as plain data, for a page or a report. Its texts are neither masked nor shortened. */
export interface ProblemView extends Omit<CallProblem, 'failures' | 'latest' | 'fixed' | 'weight'> {
  /** The id of the newest call. */
  readonly example: string;
  readonly errorLine: string | undefined;
  /** The most common commands or paths. */
  readonly targets: readonly { readonly text: string; readonly count: number }[];
  readonly otherTargets: number;
  readonly fix: Fix | undefined;
  /** The median number of calls from a failure to its recovery, where 1 is the next call. */
  readonly recoveredAfter: number | undefined;
  readonly advice: string;
}

export function problemViewOf(
  { failures, latest, fixed, weight: _weight, ...figures }: CallProblem,
  textOf: (call: Summary) => string | undefined,
): ProblemView {
  const targets = mostCommon(
    failures.flatMap(({ call }) => textOf(call) ?? []).toReversed(),
    (it) => it,
  );
  const distances = failures
    .flatMap(({ recovery }) => (recovery ? recovery.between.length + 1 : []))
    .sort((a, b) => a - b);
  const isOneSubject = failures.every(({ call }) => call.subject === latest.subject);
  const afterRead = failures.filter(({ call }) => call.wasJustRead).length;
  return {
    ...figures,
    example: latest.id,
    errorLine: latest.errorLine,
    targets: targets.slice(0, MAX_TARGETS).map(({ first, count }) => ({ text: first, count })),
    otherTargets: Math.max(0, targets.length - MAX_TARGETS),
    fix: fixed?.recovery?.fix,
    recoveredAfter: distances[Math.floor(distances.length / 2)],
    advice: adviceFor(figures.reason, {
      subject: isOneSubject ? latest.subject : undefined,
      topic: latest.topic,
      refusal: latest.kinds[0],
      wasJustRead:
        afterRead === failures.length ||
        ((latest.wasJustRead ?? afterRead > failures.length / 2) && 'sometimes'),
    }),
  };
}
