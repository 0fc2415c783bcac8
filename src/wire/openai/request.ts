import { asObject, asText } from '../../engine/fields';
import { isList } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import {
  textOf,
  type AssistantMessage,
  type Content,
  type Message,
} from '../../guard/conversation';
import { CACHE_BREAKPOINT, extraFields, schemaOf, type ChatRequest } from '../chat-request';
import type { Endpoint, Quirk } from '../endpoint';
import { quirksOf } from '../quirks';

export function chatBody(request: ChatRequest, endpoint: Endpoint): JsonObject {
  const { model, tools, toolRequired } = request;
  const quirks = quirksOf(endpoint, model);
  const messages = arrange(request.messages).map((message) => toMessage(message, quirks));
  // OpenRouter passes breakpoints on to Anthropic's models, which cache nothing without them.
  if (endpoint.promptCache ?? model.id.startsWith('anthropic/')) addBreakpoints(messages);
  return {
    ...(!quirks.has('no-usage-option') && { stream_options: { include_usage: true } }),
    ...extraFields(request, endpoint),
    model: model.id,
    messages,
    stream: true,
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({
        type: 'function',
        function: { name: tool.name, description: tool.description, parameters: schemaOf(tool) },
      })),
      ...(toolRequired && !quirks.has('no-forced-call') && { tool_choice: 'required' }),
    }),
  };
}

/** Chat templates take one system message in a row, and no image in a tool's result. */
function arrange(messages: readonly Message[]): Message[] {
  const arranged: Message[] = [];
  let images: Content[] = [];
  for (const [index, message] of messages.entries()) {
    const last = arranged.at(-1);
    if (message.role === 'system' && last?.role === 'system') {
      arranged[arranged.length - 1] = {
        role: 'system',
        content: [...last.content, { type: 'text', text: '\n\n' }, ...message.content],
      };
    } else arranged.push(message);
    if (message.role !== 'tool') continue;
    images.push(...message.content.filter(({ type }) => type === 'image'));
    if (images.length === 0 || messages[index + 1]?.role === 'tool') continue;
    arranged.push({
      role: 'user',
      content: [{ type: 'text', text: 'The images of the results above:' }, ...images],
    });
    images = [];
  }
  return arranged;
}

function toMessage(message: Message, quirks: ReadonlySet<Quirk>): JsonObject {
  if (message.role === 'assistant') return toAssistantMessage(message, quirks);
  const text = textOf(message.content);
  if (message.role === 'tool')
    return { role: 'tool', tool_call_id: message.callId, content: text || '(no text)' };
  const isPlain = message.content.every(({ type }) => type === 'text');
  return { role: message.role, content: isPlain ? text : message.content.map(toPart) };
}

function toPart(part: Content): JsonObject {
  if (part.type === 'text') return { type: 'text', text: part.text };
  return {
    type: 'image_url',
    image_url: { url: `data:${part.mimeType};base64,${Buffer.from(part.data).toString('base64')}` },
  };
}

function toAssistantMessage(
  { text, calls, state = {} }: AssistantMessage,
  quirks: ReadonlySet<Quirk>,
): JsonObject {
  const thought = asText(state.inlineThinking);
  const content = (thought && `<think>${thought}</think>`) + text;
  const extras = isList(state.callExtras) ? state.callExtras : [];
  return {
    role: 'assistant',
    // Some gateways make an empty block of "", which Anthropic then rejects.
    content: calls.length > 0 && content.trim() === '' ? null : content,
    ...(quirks.has('needs-reasoning') && { reasoning_content: ' ' }),
    ...(!quirks.has('no-reasoning') && asObject(state.reasoning)),
    ...(calls.length > 0 && {
      tool_calls: calls.map(({ id, name, input }, index) => ({
        ...asObject(extras[index]),
        id,
        type: 'function',
        function: { name, arguments: JSON.stringify(input ?? {}) },
      })),
    }),
  };
}

/** After the system prompt, and at the end of the conversation so far. */
function addBreakpoints(messages: JsonObject[]): void {
  const ends = messages.filter(({ role }) => role === 'user' || role === 'tool').slice(-2);
  for (const message of [messages.find(({ role }) => role === 'system'), ...ends]) {
    if (!message?.content) continue;
    const parts = isList(message.content)
      ? message.content
      : [{ type: 'text', text: message.content }];
    message.content = [...parts.slice(0, -1), { ...asObject(parts.at(-1)), ...CACHE_BREAKPOINT }];
  }
}
