import { fullName } from '../tools/prefixed-names';
import { asObject, asText } from '../util/fields';
import type { JsonObject } from '../util/json';
import { argumentsOf } from './log-fields';

// The items of OpenAI's Responses API, which Codex's logs and request bodies both hold.

export interface ItemCall {
  readonly callId: string;
  readonly tool: string;
  readonly args: string | object;
}

export function callInItem(item: JsonObject): ItemCall | undefined {
  const callId = asText(item.call_id) || asText(item.id);
  switch (item.type) {
    case 'function_call':
      return {
        callId,
        tool: fullName(item.namespace, item.name),
        args: argumentsOf(item.arguments),
      };
    case 'custom_tool_call':
      // Free-form text is not JSON, so it is wrapped in one field to avoid looking like broken
      // arguments.
      return {
        callId,
        tool: fullName(item.namespace, item.name),
        args: { input: asText(item.input) },
      };
    case 'local_shell_call':
      return { callId, tool: 'local_shell', args: asObject(item.action) };
    default:
      return undefined;
  }
}

export function isOutputItem({ type }: JsonObject): boolean {
  return (
    type === 'function_call_output' ||
    type === 'custom_tool_call_output' ||
    type === 'local_shell_call_output'
  );
}
