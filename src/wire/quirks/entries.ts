// Helpers for a request's raw history. The three APIs' shapes are distinct, so one reader serves
// all.
import { asObject, asObjects, asText } from '../../util/fields';
import { isList, isObject, type JsonObject } from '../../util/json';
import type { ProtocolName } from '../protocol';
import { isCall } from '../responses/items';

/** Returns a copy of a history, changed so that a server accepts it. */
export type HistoryMend = (entries: readonly JsonObject[], api: ProtocolName) => JsonObject[];

export interface CallFields {
  readonly id: string;
  readonly name: string;
  /** The arguments, or undefined for a call that has no JSON arguments. */
  readonly args: unknown;
}

export function isResult({ role, type }: JsonObject): boolean {
  return role === 'tool' || type === 'tool_result' || asText(type).endsWith('_call_output');
}

export function resultIdOf(result: JsonObject): string {
  return asText(result[resultIdKey(result)]);
}

function resultIdKey({ role, type }: JsonObject): string {
  return role === 'tool' ? 'tool_call_id' : type === 'tool_result' ? 'tool_use_id' : 'call_id';
}

/** Returns the entry with `change` applied to each of its calls. */
export function mapCalls(
  entry: JsonObject,
  change: (call: CallFields) => Partial<CallFields>,
): JsonObject {
  const changed = (id: unknown, name: unknown, args: unknown): CallFields => {
    const call = { id: asText(id), name: asText(name), args };
    return { ...call, ...change(call) };
  };
  if (isCall(entry)) {
    const hasText = entry.type === 'function_call';
    const sent = hasText ? (entry.arguments ?? '') : undefined;
    const { id, name, args } = changed(entry.call_id, entry.name ?? entry.type, sent);
    return {
      ...entry,
      call_id: id,
      ...('name' in entry && { name }),
      ...(hasText && { arguments: args }),
    };
  }
  if (isList(entry.tool_calls)) {
    const calls = asObjects(entry.tool_calls).map((call) => {
      const sent = asObject(call.function);
      const { id, name, args } = changed(call.id, sent.name, sent.arguments ?? '');
      return { ...call, id, function: { ...sent, name, arguments: args } };
    });
    return { ...entry, tool_calls: calls };
  }
  return mapBlocks(entry, 'tool_use', (block) => {
    const { id, name, args } = changed(block.id, block.name, block.input ?? {});
    return { ...block, id, name, input: isObject(args) ? args : {} };
  });
}

export function callIdsIn(entry: JsonObject): string[] {
  const ids: string[] = [];
  mapCalls(entry, ({ id }) => (ids.push(id), {}));
  return ids;
}

/** Returns the entry with `change` applied to the id of each of its results. */
export function mapResultIds(entry: JsonObject, change: (id: string) => string): JsonObject {
  const changed = (it: JsonObject): JsonObject => ({
    ...it,
    [resultIdKey(it)]: change(resultIdOf(it)),
  });
  return isResult(entry) ? changed(entry) : mapBlocks(entry, 'tool_result', changed);
}

function mapBlocks(
  entry: JsonObject,
  type: string,
  change: (block: JsonObject) => JsonObject,
): JsonObject {
  const blocks = asObjects(entry.content);
  if (!blocks.some((it) => it.type === type)) return entry;
  return { ...entry, content: blocks.map((it) => (it.type === type ? change(it) : it)) };
}

/** Returns a message's content as a list of parts, even if it is a plain string. */
export function partsOf(content: unknown, api: ProtocolName, role: unknown = 'user'): JsonObject[] {
  if (typeof content !== 'string') return asObjects(content);
  const type = api !== 'responses' ? 'text' : role === 'assistant' ? 'output_text' : 'input_text';
  return content === '' ? [] : [{ type, text: content }];
}

export function textIn(content: unknown): string {
  return typeof content === 'string'
    ? content
    : asObjects(content)
        .map(({ text }) => asText(text))
        .filter(Boolean)
        .join('\n\n');
}

export function messageOn(api: ProtocolName, role: string, text: string): JsonObject {
  return api === 'responses'
    ? { type: 'message', role, content: partsOf(text, api, role) }
    : { role, content: text };
}
