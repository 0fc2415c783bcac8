import type { History } from '../history/history';
import type { Summary } from '../model/summary';
import { filterCalls, type Filter } from './filter';

/** Returns the calls that match the side bar's filter, oldest first. */
export async function findCalls(history: History, filter: Filter): Promise<Summary[]> {
  const calls = filterCalls(history.calls, filter);
  return filter.text ? history.search(calls, filter.text) : calls;
}
