import type { CallRecord } from '../model/call';
import { addTo } from '../util/groups';

/**
 * Returns the id of the withheld call that each retried call replaces, matching by name and order.
 * A call to another tool is matched with a leftover refused call.
 */
export function replacedBy(
  names: readonly string[],
  withheld: readonly CallRecord[],
): (string | undefined)[] {
  const isRefused = (record: CallRecord): boolean =>
    record.outcome === 'refused' || record.cause !== undefined;
  const places = new Map<string, number[]>();
  const records = new Map<string, CallRecord[]>();
  for (const [place, name] of names.entries()) addTo(places, name, place);
  for (const record of withheld) addTo(records, record.tool, record);

  const ids = names.map((): string | undefined => undefined);
  for (const [name, resent] of places) {
    const sent = records.get(name) ?? [];
    // A model that resends only some calls of a tool resends the ones that it was told to fix.
    const ordered =
      resent.length < sent.length
        ? [...sent.filter(isRefused), ...sent.filter((it) => !isRefused(it))]
        : sent;
    for (const [at, place] of resent.entries()) ids[place] = ordered[at]?.id;
  }
  const taken = new Set(ids);
  const left = withheld.filter((it) => isRefused(it) && !taken.has(it.id)).reverse();
  return ids.map((id) => id ?? left.pop()?.id);
}
