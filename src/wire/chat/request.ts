import {
  textOf,
  type AssistantMessage,
  type Content,
  type Message,
} from '../../model/conversation';
import { asList, asObject, asText } from '../../util/fields';
import { isList, type JsonObject } from '../../util/json';
import { anyId } from '../call-ids';
import {
  CACHE_BREAKPOINT,
  extraFields,
  schemaOf,
  type ChatRequest,
  type ServerOptions,
} from '../chat-request';
import { withCallIds } from '../quirks/calls';
import { StaleThinking } from '../stale-thinking';
import { replayedReasoning } from './reasoning';

export function chatBody(request: ChatRequest, server: ServerOptions): JsonObject {
  const { model, tools, toolRequired } = request;
  const written = arrange(request.messages).map((it) => toMessage(it, server.staleThinking));
  const messages = withCallIds(anyId)(written, 'chat');
  // OpenRouter passes breakpoints on to Anthropic's models, which cache nothing without them.
  if (server.promptCache ?? model.id.startsWith('anthropic/')) addBreakpoints(messages);
  return {
    stream_options: { include_usage: true },
    ...extraFields(request, server),
    model: model.id,
    messages,
    stream: true,
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({
        type: 'function',
        function: {
          name: tool.name,
          description: tool.description,
          parameters: schemaOf(tool),
        },
      })),
      ...(toolRequired && { tool_choice: 'required' }),
    }),
  };
}

/**
 * Rearranges messages for chat templates, which reject consecutive system or user messages and
 * images in tool results.
 */
function arrange(messages: readonly Message[]): Message[] {
  const arranged: Message[] = [];
  /** The content of the last message that was arranged, if the next may join it. */
  let joined: Content[] = [];
  function add(message: Message): void {
    if (message.role === 'assistant' || message.role === 'tool') arranged.push(message);
    else if (arranged.at(-1)?.role === message.role)
      joined.push({ type: 'text', text: '\n\n' }, ...message.content);
    else arranged.push({ role: message.role, content: (joined = [...message.content]) });
  }
  let images: Content[] = [];
  for (const [index, message] of messages.entries()) {
    add(message);
    if (message.role !== 'tool') continue;
    images.push(...message.content.filter(({ type }) => type === 'image'));
    if (images.length === 0 || messages[index + 1]?.role === 'tool') continue;
    add({
      role: 'user',
      content: [{ type: 'text', text: 'The images of the results above:' }, ...images],
    });
    images = [];
  }
  return arranged;
}

export function toMessage(message: Message, stale: StaleThinking): JsonObject {
  if (message.role === 'assistant') return toAssistantMessage(message, stale);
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
  stale: StaleThinking,
): JsonObject {
  const thought = asText(state.inlineThinking);
  const content = (thought && `<think>${thought}</think>`) + text;
  const extras = asList(state.callExtras);
  const thinking = asText(state.thinkingPart);
  return {
    role: 'assistant',
    // Some gateways make an empty block of "", which Anthropic then rejects.
    content: calls.length > 0 && content.trim() === '' ? null : content,
    ...(thinking && { content: withThinkingPart(thinking, content) }),
    ...replayedReasoning(state.reasoning, stale),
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

function withThinkingPart(thinking: string, text: string): JsonObject[] {
  return [
    { type: 'thinking', thinking: [{ type: 'text', text: thinking }] },
    ...(text.trim() === '' ? [] : [{ type: 'text', text }]),
  ];
}

/** Adds cache breakpoints after the system prompt and at the end of the conversation. */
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
