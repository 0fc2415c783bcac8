import { knownTime } from '../model/call';
import { isFailure, kindOf, reasonOf, type Kind, type Reason } from '../model/reason';
import type { Summary } from '../model/summary';
import { addTo, mostCommon } from '../util/groups';
import { Costs, type Cost } from './cost';
import { problemIdOf } from './problem-id';
import { recoveryOf, threadsOf, type Recovery } from './recovery/recovery';

const PLACE_OF_KIND: Record<Kind, number> = { mistake: 0, environment: 0, unknown: 1, work: 2 };

export interface Failure {
  readonly call: Summary;
  readonly reason: Reason;
  readonly recovery: Recovery | undefined;
}

/** The failures that one change would cure. */
export interface CallProblem extends Cost {
  readonly id: string;
  readonly reason: Reason;
  readonly kind: Kind;
  /** The one that most of them were made with. */
  readonly tool: string;
  /** Oldest first. */
  readonly failures: readonly Failure[];
  readonly latest: Summary;
  readonly count: number;
  readonly chats: number;
  /** How many ended without an error, and are known only from their output. */
  readonly hidden: number;
  /** In milliseconds since 1970. */
  readonly firstSeen: number | undefined;
  readonly lastSeen: number | undefined;
  readonly recovered: number;
  /** The calls that worked between a failure and its recovery. */
  readonly recoveryCalls: number;
  /** All of its cost as one number, for putting problems in order. */
  readonly weight: number;
  /** The failure with the most common fix, if any had one. */
  readonly fixed: Failure | undefined;
}

/**
 * Mistakes and the environment first, ordinary work last, and within each the most expensive first.
 *
 * @param calls All calls, since a recovery or a share of a reply's cost may be another tool's.
 * @param isChosen Which failures to count.
 */
export function findProblems(
  calls: readonly Summary[],
  isChosen = (_call: Summary): boolean => true,
): CallProblem[] {
  const groups = new Map<string, Failure[]>();
  for (const thread of threadsOf(calls)) {
    for (const [at, call] of thread.entries()) {
      const reason = reasonOf(call);
      if (isFailure(reason) && isChosen(call))
        addTo(groups, problemIdOf(call) ?? '', { call, reason, recovery: recoveryOf(thread, at) });
    }
  }
  const costs = new Costs(calls);
  return Array.from(groups, ([id, failures]) => problemOf(id, failures, costs)).sort(
    (a, b) => PLACE_OF_KIND[a.kind] - PLACE_OF_KIND[b.kind] || b.weight - a.weight,
  );
}

function problemOf(id: string, failures: Failure[], costs: Costs): CallProblem {
  failures.sort((a, b) => a.call.time - b.call.time);
  const { call: latest, reason } = failures.at(-1) as Failure;
  const calls = failures.map(({ call }) => call);
  // Another failure on the way is counted with its own problem.
  const spent = [...new Set(failures.flatMap(({ recovery }) => recovery?.between ?? []))].filter(
    (it) => !isFailure(reasonOf(it)),
  );
  const fixes = failures.filter(({ recovery }) => recovery?.fix).toReversed();
  return {
    id,
    reason,
    kind: kindOf(reason),
    tool: mostCommon(calls, ({ tool }) => tool)[0]?.first.tool ?? latest.tool,
    failures,
    latest,
    count: calls.length,
    chats: new Set(calls.map(({ chat, log }) => chat ?? log?.file)).size,
    hidden: calls.filter(({ hidden }) => hidden).length,
    firstSeen: calls.find(({ time }) => knownTime(time))?.time,
    lastSeen: knownTime(latest.time),
    recovered: failures.filter(({ recovery }) => recovery).length,
    recoveryCalls: spent.length,
    fixed: mostCommon(fixes, changeIn)[0]?.first,
    ...costs.of(calls),
    weight: costs.weightOf([...calls, ...spent]),
  };
}

/** `python a.py` to `python3 a.py` is the same fix as `python b.py` to `python3 b.py`. */
function changeIn({ recovery }: Failure): string {
  const { failed = '', worked = '' } = recovery?.fix ?? {};
  const before = new Set(failed.split(/\s+/));
  return worked
    .split(/\s+/)
    .filter((it) => !before.has(it))
    .join(' ');
}
