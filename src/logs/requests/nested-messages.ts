import { asObjects } from '../../util/fields';
import { isList, isObject, parseJson, type JsonObject } from '../../util/json';
import { callsIn, isMessage } from './messages';

const MAX_DEPTH = 3;

/**
 * Finds every list of messages in a record, and returns each as a request with its sibling fields.
 */
export function requestsWithin(record: JsonObject, depth = 0): JsonObject[] {
  return Object.values(record).flatMap((field): JsonObject[] => {
    // A table export stores a list as a JSON string.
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
