import { findProblems } from '../diagnose/problems';
import { groupStops, type StopGroup } from '../diagnose/stops';
import type { ChatStop } from '../model/note';
import type { Summary } from '../model/summary';
import { addTo } from '../util/groups';
import { filterCalls, type Filter } from './filter';
import { problemViewOf, type ProblemView } from './problem-view';
import { ALL_STATUSES, hasStatus, type Status } from './status';

const MAX_FIELDS = 15;

/** A number, and the filter that shows the calls behind it. */
export interface Figure {
  readonly name: string;
  readonly count: number;
  readonly filter: Filter;
}

export interface Breakdown extends Figure {
  readonly counts: Readonly<Record<Status, number>>;
}

export interface Statistics {
  readonly isDemo: boolean;
  readonly total: Breakdown;
  readonly problems: readonly (ProblemView & { readonly filter: Filter })[];
  readonly stops: readonly StopGroup[];
  /** Calls that ran after Toolmend had repaired them, or had asked the model again. */
  readonly saved: Figure;
  readonly sources: readonly Breakdown[];
  readonly endpoints: readonly Breakdown[];
  readonly models: readonly Breakdown[];
  readonly tools: readonly Breakdown[];
  /** A repaired call counts once for each kind that it needed. */
  readonly repairs: readonly Figure[];
  /** A refused call counts once. */
  readonly refusals: readonly Figure[];
  /** A call counts once for each kind of warning that it has. */
  readonly warnings: readonly Figure[];
  readonly fields: readonly Figure[];
  /** Calls sent in place of a refused one, and how many of those were accepted. */
  readonly retries: Figure & { readonly succeeded: number; readonly succeededFilter: Filter };
}

/** Of the demo's calls or of the real ones, never of both. */
export function statisticsOf(
  all: readonly Summary[],
  isDemo: boolean,
  stops: readonly ChatStop[] = [],
): Statistics {
  const calls = filterCalls(all, { isDemo });
  const base: Filter = all.length === calls.length ? {} : { isDemo };
  const withOutcome = (outcome: Status): Summary[] => calls.filter((it) => it.outcome === outcome);
  const breakdownBy = (key: 'model' | 'tool' | 'source' | 'endpoint'): Breakdown[] =>
    tally(calls, (it) => (it[key] === undefined ? [] : [it[key]])).map(([name, group]) =>
      breakdown(name, group, { ...base, [key]: name }),
    );
  const kindsOf = (status: Status): Figure[] =>
    tally(withOutcome(status), (it) => it.kinds).map(([kind, { length }]) => ({
      name: kind,
      count: length,
      filter: { ...base, status, kind },
    }));

  const fields = tally(calls, (it) => [it.tool]).flatMap(([tool, group]) =>
    tally(group, (it) => it.fields).map(([field, { length }]) => ({
      name: `${tool}: ${field}`,
      count: length,
      filter: { ...base, tool, field },
    })),
  );
  const retries = { ...base, isRetry: true };
  const succeeded = { ...retries, isAccepted: true };
  const saved = { ...base, isSaved: true };
  return {
    isDemo,
    total: breakdown('All calls', calls, base),
    problems: findProblems(calls).map((it) => ({
      ...problemViewOf(it),
      filter: { ...base, reason: it.reason, problem: it.id },
    })),
    stops: isDemo ? [] : groupStops(stops),
    saved: { name: 'Saved', count: filterCalls(all, saved).length, filter: saved },
    sources: breakdownBy('source'),
    endpoints: breakdownBy('endpoint'),
    models: breakdownBy('model'),
    tools: breakdownBy('tool'),
    repairs: kindsOf('repaired'),
    refusals: kindsOf('refused'),
    warnings: tally(calls, (it) => it.warnings ?? []).map(([warning, { length }]) => ({
      name: warning,
      count: length,
      filter: { ...base, warning },
    })),
    fields: fields.toSorted((a, b) => b.count - a.count).slice(0, MAX_FIELDS),
    retries: {
      name: 'Retries',
      count: filterCalls(all, retries).length,
      succeeded: filterCalls(all, succeeded).length,
      filter: retries,
      succeededFilter: succeeded,
    },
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

/** Groups calls under each of their keys, largest group first. */
export function tally(
  calls: readonly Summary[],
  keysOf: (call: Summary) => readonly string[],
): [string, Summary[]][] {
  const groups = new Map<string, Summary[]>();
  for (const call of calls) {
    for (const key of keysOf(call)) addTo(groups, key, call);
  }
  return [...groups].toSorted(([, a], [, b]) => b.length - a.length);
}
