import type { Summary } from '../model/summary';
import { addTo } from '../util/groups';
import { filterCalls, type Filter } from './filter';

const MAX_FIELDS = 15;

/** A number, and the filter that shows the calls behind it. */
export interface Figure {
  readonly name: string;
  readonly count: number;
  readonly filter: Filter;
}

/** What the checks against the tools' schemas have found. */
export interface Checks {
  /** Calls that ran after Toolmend had repaired them, or had asked the model again. */
  readonly saved: Figure;
  /** The repairs by kind. A call counts once for each kind that it needed. */
  readonly repairs: readonly Figure[];
  /** The refusals by reason. Each call counts once. */
  readonly refusals: readonly Figure[];
  /** The warnings by kind. A call counts once for each kind that it has. */
  readonly warnings: readonly Figure[];
  readonly fields: readonly Figure[];
  /** Calls sent in place of a refused one, and how many of those were accepted. */
  readonly retries: Figure & { readonly succeeded: number; readonly succeededFilter: Filter };
}

/** Returns the check figures for the calls that pass a filter. */
export function checksOf(all: readonly Summary[], base: Filter): Checks {
  const calls = filterCalls(all, base);
  const kindsOf = (status: 'repaired' | 'refused'): Figure[] =>
    tally(
      calls.filter((it) => it.outcome === status),
      (it) => it.kinds,
    ).map(([kind, { length }]) => ({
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
  const figure = (name: string, filter: Filter): Figure => ({
    name,
    count: filterCalls(all, { ...base, ...filter }).length,
    filter: { ...base, ...filter },
  });
  const succeeded = figure('', { isRetry: true, isAccepted: true });
  return {
    saved: figure('Saved', { isSaved: true }),
    repairs: kindsOf('repaired'),
    refusals: kindsOf('refused'),
    warnings: tally(calls, (it) => it.warnings ?? []).map(([warning, { length }]) => ({
      name: warning,
      count: length,
      filter: { ...base, warning },
    })),
    fields: fields.toSorted((a, b) => b.count - a.count).slice(0, MAX_FIELDS),
    retries: {
      ...figure('Retries', { isRetry: true }),
      succeeded: succeeded.count,
      succeededFilter: succeeded.filter,
    },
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
