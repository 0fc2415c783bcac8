import { readToolInput } from '../../agents/claude-code/tool-input';
import { textOf } from '../../agents/log-fields';
import type { LoggedCall } from '../../agents/log-format';
import { callInItem, isOutputItem, type ItemCall } from '../../agents/response-items';
import { asFlag, asObject, asObjects, asText } from '../../util/fields';
import { isObject, type JsonObject } from '../../util/json';

// Reads a message in any of three forms: Chat Completions, Responses and Anthropic's Messages.

const ROLES: readonly unknown[] = ['system', 'developer', 'user', 'assistant', 'tool', 'function'];
const FIELDS = ['content', 'tool_calls', 'function_call'];

export type RequestCall = ItemCall & Pick<LoggedCall, 'rawState'>;

export interface RequestResult {
  /** The call's id. Empty if the form has none, in which case results are in call order. */
  readonly callId: string;
  readonly text: string;
  readonly isError: boolean | undefined;
  /** True if the form has an error flag, though a program need not set it. */
  readonly couldFlag?: true;
}

export function isMessage(entry: JsonObject): boolean {
  if (ROLES.includes(entry.role)) return FIELDS.some((field) => field in entry);
  return 'call_id' in entry && (isOutputItem(entry) || callInItem(entry) !== undefined);
}

export function callsIn(message: JsonObject): RequestCall[] {
  if (message.role !== 'assistant') return [callInItem(message) ?? []].flat();
  const { content, tool_calls: listed, function_call: single } = message;
  const blocks = asObjects(content).filter(({ type }) => type === 'tool_use');
  return [...blocks, ...asObjects(listed), ...asObjects([single])].map((call) => {
    const { custom } = call;
    const sent = asObject(call.function ?? custom ?? call);
    const args = isObject(custom)
      ? { input: asText(custom.input) }
      : (sent.arguments ?? sent.input ?? sent.args);
    return { callId: asText(call.id), tool: asText(sent.name), ...readToolInput(args) };
  });
}

export function resultsIn(message: JsonObject): RequestResult[] {
  if (message.role === 'tool' || message.role === 'function' || isOutputItem(message)) {
    const { tool_call_id: id = message.call_id, content = message.output, status } = message;
    // No API has these flags, but frameworks add them to the messages that they keep.
    const byStatus = status === 'error' || status === 'success' ? status === 'error' : undefined;
    const isError = asFlag(message.is_error ?? message.isError) ?? byStatus;
    const text = isObject(content) ? JSON.stringify(content) : textOf(content);
    return [{ callId: asText(id), text, isError }];
  }
  return asObjects(message.content)
    .filter(({ type }) => type === 'tool_result')
    .map(({ tool_use_id: id, content, is_error: isError }) => ({
      callId: asText(id),
      text: textOf(content),
      isError: asFlag(isError),
      couldFlag: true,
    }));
}
