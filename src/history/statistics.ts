import { addTo } from '../engine/groups';
import { hasStatus, STATUSES, type Filter, type Status } from './filter';
import type { Summary } from './summary';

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
  readonly models: readonly Breakdown[];
  readonly tools: readonly Breakdown[];
  /** A repaired call counts once for each kind that it needed. */
  readonly repairs: readonly Figure[];
  /** A refused call counts once. */
  readonly refusals: readonly Figure[];
  readonly fields: readonly Figure[];
  /** Calls sent in place of a refused one, and how many of those were accepted. */
  readonly retries: Figure & { readonly succeeded: number };
}

/** Of the demo's calls or of all the others, never of both. */
export function statisticsOf(all: readonly Summary[], isDemo: boolean): Statistics {
  const calls = all.filter(({ source }) => (source === 'demo') === isDemo);
  const base: Filter = all.length === calls.length ? {} : { isDemo };
  const withOutcome = (outcome: Status): Summary[] => calls.filter((it) => it.outcome === outcome);
  const breakdownBy = (key: 'model' | 'tool'): Breakdown[] =>
    tally(calls, (it) => [it[key]]).map(([name, group]) =>
      breakdown(name, group, { ...base, [key]: name }),
    );
  const kindsOf = (status: Status): Figure[] =>
    tally(withOutcome(status), (it) => it.kinds).map(([kind, { length }]) => ({
      name: kind,
      count: length,
      filter: { ...base, status, kind },
    }));

  const fields = tally(calls, (it) => it.fields.map((field) => `${it.tool}: ${field}`));
  const refused = new Set(withOutcome('refused').map(({ id }) => id));
  const retries = calls.filter(({ retryOf }) => retryOf !== undefined && refused.has(retryOf));
  return {
    isDemo,
    total: breakdown('All calls', calls, base),
    models: breakdownBy('model'),
    tools: breakdownBy('tool'),
    repairs: kindsOf('repaired'),
    refusals: kindsOf('refused'),
    fields: fields.slice(0, MAX_FIELDS).map(([name, group]) => {
      const tool = group[0]?.tool ?? '';
      return {
        name,
        count: group.length,
        filter: { ...base, tool, field: name.slice(tool.length + 2) },
      };
    }),
    retries: {
      name: 'Retries',
      count: retries.length,
      succeeded: retries.filter(({ outcome }) => outcome !== 'refused').length,
      filter: { ...base, isRetry: true },
    },
  };
}

function breakdown(name: string, calls: readonly Summary[], filter: Filter): Breakdown {
  const counts = STATUSES.map((status) => [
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
