import type { History } from '../history/history';
import type { Summary } from '../model/summary';
import { filterCalls, type Filter } from './filter';

/** Returns the calls that match a filter, oldest first. */
export async function findCalls(history: History, filter: Filter): Promise<Summary[]> {
  let calls = filterCalls(history.calls, filter);
  if (filter.problem !== undefined) {
    // This is imported lazily, since it loads every program family and would slow the editor's
    // start.
    const { problemIdOf } = await import('../diagnose/problem-id');
    calls = calls.filter((it) => problemIdOf(it) === filter.problem);
  }
  return filter.text ? history.search(calls, filter.text) : calls;
}
