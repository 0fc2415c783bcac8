import type { History } from '../history/history';
import { reasonOf } from '../model/reason';
import type { Summary } from '../model/summary';
import { tally, type Figure } from './checks';
import { filterCalls, type Filter } from './filter';
import { findCalls } from './find-calls';
import { RESULT_WORDS, resultWordOf, type ResultWord } from './results';
import { hasStatus, type Status } from './status';

export interface FilterChoices {
  readonly result: readonly (Figure & { readonly name: ResultWord })[];
  readonly status: readonly (Figure & { readonly name: Status })[];
  readonly reason: readonly Figure[];
  readonly warning: readonly Figure[];
  readonly source: readonly Figure[];
  readonly endpoint: readonly Figure[];
  readonly tool: readonly Figure[];
  readonly model: readonly Figure[];
}

/** `repaired` is missing here because it is offered among the results. */
const SCHEMA_STATUSES = ['valid', 'refused', 'unchecked', 'suspect'] as const;

type NamedPart = Exclude<keyof FilterChoices, 'status' | 'result'>;

/**
 * Lists the values for each part of a filter, with how many calls each leaves given the other
 * parts.
 */
export async function filterChoices(history: History, current: Filter): Promise<FilterChoices> {
  const all = history.calls;
  const found = current.text
    ? new Set(await findCalls(history, { text: current.text }))
    : undefined;
  const without = (part: keyof FilterChoices): Summary[] =>
    filterCalls(all, { ...current, [part]: undefined }).filter((it) => found?.has(it) ?? true);
  const choicesFor = (part: NamedPart): Figure[] => {
    const groups = new Map(tally(without(part), (call) => valuesOf(call, part)));
    // The current value stays in the list even without calls, so that it can be unset.
    const set = current[part];
    if (set !== undefined && !groups.has(set)) groups.set(set, []);
    return [...groups].map(([name, { length }]) => ({
      name,
      count: length,
      filter: { ...current, [part]: name },
    }));
  };
  const [ofAnyResult, ofAnyStatus] = [without('result'), without('status')];
  return {
    result: RESULT_WORDS.map((result) => ({
      name: result,
      count: ofAnyResult.filter((it) => resultWordOf(it) === result).length,
      filter: { ...current, result },
    })),
    status: SCHEMA_STATUSES.map((status) => ({
      name: status,
      count: ofAnyStatus.filter((it) => hasStatus(it, status)).length,
      filter: { ...current, status },
    })),
    reason: choicesFor('reason'),
    warning: choicesFor('warning'),
    source: choicesFor('source'),
    endpoint: choicesFor('endpoint'),
    tool: choicesFor('tool'),
    model: choicesFor('model'),
  };
}

function valuesOf(call: Summary, part: NamedPart): readonly string[] {
  if (part === 'warning') return call.warnings ?? [];
  const value = part === 'reason' ? reasonOf(call) : call[part];
  return value === undefined ? [] : [value];
}
