import { asObjects } from '../../util/fields';
import { isList, isObject, parseJson, type JsonObject } from '../../util/json';
import { callsIn, isMessage } from './messages';

const MAX_DEPTH = 3;

/** Every list of messages in a record, as a request with whatever stands beside it, such as its tools. */
export function requestsWithin(record: JsonObject, depth = 0): JsonObject[] {
  return Object.values(record).flatMap((field): JsonObject[] => {
    // A table's export keeps a list as text.
    const value = typeof field === 'string' && /^\[\s*\{/.test(field) ? parseJson(field) : field;
    const items = isObject(value) ? [value] : asObjects(value);
    if (isList(value) && items.length > 1 && items.some(isMessage))
      return [{ ...record, messages: items }];
    return depth < MAX_DEPTH ? items.flatMap((it) => requestsWithin(it, depth + 1)) : [];
  });
}

export function hasCalls({ messages }: JsonObject): boolean {
  return asObjects(messages).some((it) => callsIn(it).length > 0);
}
