import type { JsonObject } from '../../engine/types';
import { textOf, type Message } from '../../guard/conversation';
import type { ChatRequest } from '../chat-request';

export function chatBody({ model, messages, tools, toolRequired }: ChatRequest): JsonObject {
  return {
    model: model.id,
    messages: messages.map(toMessage),
    stream: true,
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        function: {
          name,
          description,
          parameters: inputSchema ?? { type: 'object', properties: {} },
        },
      })),
      ...(toolRequired && { tool_choice: 'required' }),
    }),
  };
}

function toMessage(message: Message): JsonObject {
  if (message.role === 'tool') {
    return { role: 'tool', tool_call_id: message.callId, content: textOf(message.content) };
  }
  if (message.role !== 'assistant') return { role: message.role, content: textOf(message.content) };
  if (message.calls.length === 0) return { role: 'assistant', content: message.text };
  return {
    role: 'assistant',
    content: message.text || null,
    tool_calls: message.calls.map(({ id, name, input }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  };
}
