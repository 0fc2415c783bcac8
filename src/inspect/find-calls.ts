import type { History } from '../history/history';
import type { Summary } from '../model/summary';
import { filterCalls, type Filter } from './filter';

/** Oldest first. */
export async function findCalls(history: History, filter: Filter): Promise<Summary[]> {
  let calls = filterCalls(history.calls, filter);
  if (filter.problem !== undefined) {
    // It needs all that is known of programs, which the editor's activation does not.
    const { problemIdOf } = await import('../diagnose/problem-id');
    calls = calls.filter((it) => problemIdOf(it) === filter.problem);
  }
  return filter.text ? history.search(calls, filter.text) : calls;
}
