import { asObject, asObjects, asText } from '../../util/fields';
import { addTo } from '../../util/groups';
import type { JsonObject } from '../../util/json';

/** The field that holds a call's text, and the events that stream it. */
export const CALL_TEXTS = new Map([
  ['function_call', { key: 'arguments', events: 'response.function_call_arguments' }],
  ['custom_tool_call', { key: 'input', events: 'response.custom_tool_call_input' }],
]);

/** Whether an item is a call for the client to run. A server's own tools have no `call_id`. */
export function isCall({ type, call_id: id, execution }: JsonObject): boolean {
  return (
    CALL_TEXTS.has(asText(type)) ||
    (Boolean(id) && asText(type).endsWith('_call') && execution !== 'server')
  );
}

export function textOfItem({ type, content }: JsonObject): string {
  const parts = type === 'message' ? asObjects(content) : [];
  return parts.map((part) => (part.type === 'output_text' ? asText(part.text) : '')).join('');
}

/** Finds the item that an event is about, although servers leave out or change indexes and ids. */
export class ItemTable<T extends { isDone: boolean }> {
  readonly all: T[] = [];
  private readonly byKey = new Map<string, T>();
  private latestKind = '';

  add(event: JsonObject, entry: T): T {
    for (const key of keysOf(event)) this.byKey.set(key, entry);
    this.all.push(entry);
    this.latestKind = kindOf(asObject(event.item));
    return entry;
  }

  /** Returns an event's item, or undefined for an item that arrives whole and unannounced. */
  find(event: JsonObject): T | undefined {
    const keys = keysOf(event);
    const entries = keys.map((key) => this.byKey.get(key));
    const open = entries.find((it) => it && !it.isDone);
    if (open) return open;
    // The server sent this event twice.
    if (entries.length > 1 && entries.every((it) => it && it === entries[0])) return entries[0];
    const latest = this.all.at(-1);
    const mayBeLatest =
      !('output_index' in event) &&
      (!event.item || kindOf(asObject(event.item)) === this.latestKind);
    return mayBeLatest && !latest?.isDone ? latest : undefined;
  }
}

function kindOf({ type, name }: JsonObject): string {
  return `${asText(type)} ${asText(name)}`;
}

function keysOf({ item, item_id: itemId, output_index: index }: JsonObject): string[] {
  const { id = itemId, call_id: callId } = asObject(item);
  const ids = [id, callId].map(asText).filter(Boolean);
  return [...ids, ...(typeof index === 'number' ? [`#${index}`] : [])];
}

/**
 * Returns a lookup that pairs items by kind and order, as ids may change. Each is returned once.
 */
export function byKind<T>(pairs: readonly [JsonObject, T][]): (item: JsonObject) => T | undefined {
  const groups = new Map<string, T[]>();
  for (const [item, value] of pairs.toReversed()) addTo(groups, kindOf(item), value);
  return (item) => groups.get(kindOf(item))?.pop();
}
