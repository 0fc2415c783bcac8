import { isObject, parseIfText } from '../../util/json';
import { addTo } from '../../util/groups';
import { legalName } from '../../guard/legal-name';
import type { IdFormat } from '../call-ids';
import { isCall } from '../responses/items';
import { callIdsIn, mapCalls, mapResultIds, type HistoryMend } from './entries';

/**
 * Replaces arguments that are not a JSON object with `{}`. Repairing them would show the model a
 * call that it never made.
 */
export const withReadableArguments: HistoryMend = (entries) =>
  entries.map((entry) =>
    mapCalls(entry, ({ args }) => (isObject(parseIfText(args)) ? {} : { args: '{}' })),
  );

export const withLegalNames: HistoryMend = (entries) =>
  entries.map((entry) => mapCalls(entry, ({ name }) => ({ name: legalName(name) })));

/**
 * Gives each call a unique id and updates its result to match. An id depends only on earlier
 * entries, so prompt caches and signatures stay valid as the conversation grows.
 */
export function withCallIds(format: IdFormat): HistoryMend {
  return (entries) => {
    const used = new Set<string>();
    const attempts = new Map<string, number>();
    const unanswered = new Map<string, string[]>();

    function assign(id: string): string {
      let attempt = attempts.get(id) ?? 1;
      while (used.has(format(id, attempt))) attempt++;
      attempts.set(id, attempt);
      const assigned = format(id, attempt);
      used.add(assigned);
      addTo(unanswered, id, assigned);
      return assigned;
    }

    return entries.map((entry, at) => {
      // An earlier reply's call that was never answered must not take this one's result.
      if (!isCall(entries[at - 1] ?? {})) for (const id of callIdsIn(entry)) unanswered.delete(id);
      return mapResultIds(
        mapCalls(entry, ({ id }) => ({ id: assign(id) })),
        (id) => unanswered.get(id)?.shift() ?? format(id, attempts.get(id) ?? 1),
      );
    });
  };
}
