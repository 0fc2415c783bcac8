import { chatInPrompt } from '../../agents/copilot-cli/prompt';
import { textOf } from '../../agents/log-fields';
import type { Content, Message, OfferedTool, ToolCall } from '../../model/conversation';
import { asObject, asObjects, asText } from '../../util/fields';
import { isObject, type JsonObject } from '../../util/json';
import type { ChatRequest } from '../../wire/chat-request';
import { FREE_FORM_SCHEMA } from '../../wire/responses/declared-tools';
import { toolCallsIn, workspaceIn } from '../client-request';

/** A request from the editor's chat to a model, however it arrived. */
export interface Question extends Omit<ChatRequest, 'model'> {
  readonly chat: string | undefined;
  /** The workspace, if it differs from the window's. */
  readonly workspace?: string | undefined;
}

/**
 * Looks up a reply's reasoning and signatures from the payloads and calls that came back with it.
 */
export type FindState = (
  payloads: readonly string[],
  calls: readonly ToolCall[],
) => JsonObject | undefined;

/**
 * Reads a chat-completions request from the editor. It drops the sampling options, which are the
 * same for every model and would override the endpoint's.
 */
export function readQuestion(body: JsonObject, findState: FindState): Question {
  const entries = asObjects(body.messages);
  const instructions = textOf(entries[0]?.content);
  return {
    messages: entries.flatMap((it) => readMessage(it, findState) ?? []),
    tools: body.tool_choice === 'none' ? [] : asObjects(body.tools).map(readTool),
    toolRequired: body.tool_choice === 'required',
    options: {},
    chat: chatInPrompt(instructions),
    workspace: workspaceIn(instructions),
  };
}

export function freeFormNamesIn({ tools }: JsonObject): string[] {
  return asObjects(tools).flatMap(({ custom }) => (isObject(custom) ? asText(custom.name) : []));
}

/** Few servers take a free-form tool, so it becomes a function, as it does in a desktop window. */
function readTool(tool: JsonObject): OfferedTool {
  const { name, description, parameters } = asObject(tool.function ?? tool.custom);
  return {
    name: asText(name),
    description: asText(description),
    inputSchema: tool.custom ? FREE_FORM_SCHEMA : isObject(parameters) ? parameters : undefined,
  };
}

function readMessage(entry: JsonObject, findState: FindState): Message | undefined {
  const { role } = entry;
  if (role === 'assistant') {
    const text = textOf(entry.content);
    const calls = toolCallsIn(entry);
    const payloads = asObjects(entry.tool_calls).map((it) =>
      asText(asObject(it.extra_content).toolmend),
    );
    return text === '' && calls.length === 0
      ? undefined
      : { role, text, calls, state: findState(payloads, calls) };
  }
  const content = readContent(entry.content);
  if (role === 'tool') return { role, callId: asText(entry.tool_call_id), content };
  return content.length > 0 ? { role: role === 'user' ? role : 'system', content } : undefined;
}

function readContent(content: unknown): Content[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return asObjects(content).map((part): Content => {
    if (typeof part.text === 'string') return { type: 'text', text: part.text };
    const url = asText(asObject(part.image_url).url);
    const [head, mimeType] = /^data:(image\/[\w.+-]+);base64,/.exec(url) ?? [];
    return head && mimeType
      ? { type: 'image', mimeType, data: Buffer.from(url.slice(head.length), 'base64') }
      : { type: 'text', text: '(An attachment that is neither text nor an image was left out.)' };
  });
}
