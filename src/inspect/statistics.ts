import { findProblems } from '../diagnose/failures';
import { subjectTextOf } from '../diagnose/recovery/recovery';
import { groupStops, type StopGroup } from '../diagnose/stops';
import type { ChatStop } from '../model/note';
import type { Summary } from '../model/summary';
import { checksOf, tally, type Checks, type Figure } from './checks';
import { filterCalls, type Filter } from './filter';
import { problemViewOf, type ProblemView } from './problem-view';
import { ALL_STATUSES, hasStatus, type Status } from './status';

export interface Breakdown extends Figure {
  readonly counts: Readonly<Record<Status, number>>;
}

export interface Statistics extends Checks {
  readonly isDemo: boolean;
  readonly total: Breakdown;
  readonly problems: readonly (ProblemView & { readonly filter: Filter })[];
  readonly stops: readonly StopGroup[];
  readonly sources: readonly Breakdown[];
  readonly endpoints: readonly Breakdown[];
  readonly models: readonly Breakdown[];
  readonly tools: readonly Breakdown[];
}

/** Returns the statistics for either the demo's calls or the real ones, never both. */
export function statisticsOf(
  all: readonly Summary[],
  isDemo: boolean,
  stops: readonly ChatStop[] = [],
): Statistics {
  const calls = filterCalls(all, { isDemo });
  const base: Filter = all.length === calls.length ? {} : { isDemo };
  const breakdownBy = (key: 'model' | 'tool' | 'source' | 'endpoint'): Breakdown[] =>
    tally(calls, (it) => (it[key] === undefined ? [] : [it[key]])).map(([name, group]) =>
      breakdown(name, group, { ...base, [key]: name }),
    );
  return {
    isDemo,
    total: breakdown('All calls', calls, base),
    problems: findProblems(calls).map((it) => ({
      ...problemViewOf(it, subjectTextOf),
      filter: { ...base, reason: it.reason, problem: it.id },
    })),
    stops: isDemo ? [] : groupStops(stops),
    sources: breakdownBy('source'),
    endpoints: breakdownBy('endpoint'),
    models: breakdownBy('model'),
    tools: breakdownBy('tool'),
    ...checksOf(all, base),
  };
}

function breakdown(name: string, calls: readonly Summary[], filter: Filter): Breakdown {
  const counts = ALL_STATUSES.map((status) => [
    status,
    calls.filter((it) => hasStatus(it, status)).length,
  ]);
  return {
    name,
    count: calls.length,
    filter,
    counts: Object.fromEntries(counts) as Record<Status, number>,
  };
}
