import { chatIdOf, knownTime } from '../model/call';
import { isFailure, kindOf, reasonOf, type Kind, type Reason } from '../model/reason';
import { isLikely } from '../model/result';
import type { Summary } from '../model/summary';
import { addTo, mostCommon } from '../util/groups';
import type { Costs, Cost } from './cost';
import type { Recovery } from './recovery/recovery';

const PLACE_OF_KIND: Record<Kind, number> = { mistake: 0, environment: 0, unknown: 1, work: 2 };

export interface Failure {
  readonly call: Summary;
  readonly reason: Reason;
  /** The id of the failure's problem. */
  readonly problem: string;
  readonly recovery: Recovery | undefined;
}

/** The failures that one change would cure. */
export interface CallProblem extends Cost {
  readonly id: string;
  readonly reason: Reason;
  readonly kind: Kind;
  /** The tool that most of the failed calls used. */
  readonly tool: string;
  /** The failures, oldest first. */
  readonly failures: readonly Failure[];
  readonly latest: Summary;
  readonly count: number;
  readonly chats: number;
  /** How many ended without an error, and are known only from their output. */
  readonly hidden: number;
  /** How many have no error flag, and are only inferred from how their results read. */
  readonly likely: number;
  /** The first and last times, in milliseconds since 1970. */
  readonly firstSeen: number | undefined;
  readonly lastSeen: number | undefined;
  readonly recovered: number;
  /** The number of successful calls between the failures and their recoveries. */
  readonly recoveryCalls: number;
  /** The problem's whole cost as one number, for ranking. */
  readonly weight: number;
  /** The failure with the most common fix, if any had one. */
  readonly fixed: Failure | undefined;
}

/**
 * Groups failures into problems. Mistakes and environment problems come first and ordinary work
 * last, each sorted with the most expensive first.
 */
export function groupFailures(failures: readonly Failure[], costs: Costs): CallProblem[] {
  const groups = new Map<string, Failure[]>();
  for (const failure of failures) addTo(groups, failure.problem, failure);
  return Array.from(groups, ([id, group]) => problemOf(id, group, costs)).sort(
    (a, b) => PLACE_OF_KIND[a.kind] - PLACE_OF_KIND[b.kind] || b.weight - a.weight,
  );
}

/**
 * Returns the successful calls between failures and their recoveries. A failed one counts with its
 * own problem.
 */
export function spentOnRecovering(failures: readonly Failure[]): Summary[] {
  return [...new Set(failures.flatMap(({ recovery }) => recovery?.between ?? []))].filter(
    (it) => !isFailure(reasonOf(it)),
  );
}

function problemOf(id: string, failures: Failure[], costs: Costs): CallProblem {
  failures.sort((a, b) => a.call.time - b.call.time);
  const { call: latest, reason } = failures.at(-1) as Failure;
  const calls = failures.map(({ call }) => call);
  const spent = spentOnRecovering(failures);
  const fixes = failures.filter(({ recovery }) => recovery?.fix).toReversed();
  return {
    id,
    reason,
    kind: kindOf(reason),
    tool: mostCommon(calls, ({ tool }) => tool)[0]?.first.tool ?? latest.tool,
    failures,
    latest,
    count: calls.length,
    chats: new Set(calls.map(chatIdOf)).size,
    hidden: calls.filter(({ hidden }) => hidden).length,
    likely: calls.filter(isLikely).length,
    firstSeen: calls.find(({ time }) => knownTime(time))?.time,
    lastSeen: knownTime(latest.time),
    recovered: failures.filter(({ recovery }) => recovery).length,
    recoveryCalls: spent.length,
    fixed: mostCommon(fixes, changeIn)[0]?.first,
    ...costs.of(calls),
    weight: costs.weightOf([...calls, ...spent]),
  };
}

/**
 * Returns the words that a fix added, so `python a.py` and `python b.py` can share the fix
 * `python3`.
 */
function changeIn({ recovery }: Failure): string {
  const { failed = '', worked = '' } = recovery?.fix ?? {};
  const before = new Set(failed.split(/\s+/));
  return worked
    .split(/\s+/)
    .filter((it) => !before.has(it))
    .join(' ');
}
