import type { History } from '../history/history';
import type { Summary } from '../model/summary';
import { filterCalls, withNamedCause, type Filter } from './filter';

/** Returns the calls that match the side bar's filter, oldest first. */
export async function findCalls(history: History, filter: Filter): Promise<Summary[]> {
  const calls = filterCalls(history.calls, filter);
  const { text } = filter;
  if (!text) return calls;
  const found = withNamedCause(await history.search(calls, text), calls, text);
  return calls.filter((it) => found.has(it));
}
