import { randomUUID } from 'node:crypto';
import { asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import type { OutgoingCall } from '../relay';
import { asDeclared } from './declared-tools';

const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export const TEXT_PART = { type: 'output_text', text: '', annotations: [] };

export function newMessage(): JsonObject {
  return { type: 'message', id: newId('msg'), role: 'assistant', status: 'completed', content: [] };
}

export function itemOf({ id, name, json, fields, isChanged, declared }: OutgoingCall): JsonObject {
  if ((fields.type ?? 'function_call') !== 'function_call')
    return fields.call_id === undefined ? fields : { ...fields, call_id: id };
  const item = {
    ...fields,
    type: 'function_call',
    // A server that repeats a call's id repeats its item's too.
    id: ((fields.call_id ?? id) === id && asText(fields.id)) || newId('fc'),
    call_id: id,
    name: fields.namespace ? fields.name : name,
    arguments: json,
    status: isChanged || fields.status === 'in_progress' ? 'completed' : fields.status,
  };
  if (!declared || !isChanged) return item;
  return { id: newId('ctc'), ...asDeclared(item, declared) };
}

/** Sets a response's output. An `incomplete` status is corrected if a call was repaired. */
export function withOutput(
  response: JsonObject,
  output: readonly JsonObject[],
  calls: readonly OutgoingCall[],
): JsonObject {
  const isRepaired = response.status === 'incomplete' && calls.some(({ isChanged }) => isChanged);
  return {
    ...response,
    output,
    ...(isRepaired && { status: 'completed', incomplete_details: null }),
  };
}
