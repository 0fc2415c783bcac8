import { asObject, asObjects } from '../../engine/fields';
import type { JsonObject } from '../../engine/types';
import { textOf, type Content, type Message } from '../../guard/conversation';
import { CACHE_BREAKPOINT, extraFields, schemaOf, type ChatRequest } from '../chat-request';
import type { Endpoint, ModelInfo } from '../endpoint';
import { quirksOf } from '../quirks';

/** The API demands a limit. This one fits a large file. */
const DEFAULT_MAX_TOKENS = 16_384;

interface Turn {
  readonly role: 'user' | 'assistant';
  content: JsonObject[];
}

export function messagesBody(request: ChatRequest, endpoint: Endpoint): JsonObject {
  const { model, messages, tools, toolRequired } = request;
  const { stop, ...extras } = extraFields(request, endpoint);
  const system = blocksOf(
    messages.flatMap((it) =>
      it.role === 'system' ? [{ type: 'text' as const, text: textOf(it.content) }] : [],
    ),
  );
  const turns = turnsOf(messages);
  if (endpoint.promptCache ?? true) {
    // Tools come before the system prompt, so its breakpoint covers them too.
    const ends = turns
      .filter(({ role }) => role === 'user')
      .slice(-2)
      .map(({ content }) => content);
    for (const blocks of [system, ...ends]) Object.assign(blocks.at(-1) ?? {}, CACHE_BREAKPOINT);
  }
  // The API rejects a forced call while thinking is on.
  const isThinking = (asObject(extras.thinking).type ?? 'disabled') !== 'disabled';
  const mayForce = !isThinking && !quirksOf(endpoint, model).has('no-forced-call');
  return {
    max_tokens: outputLimit(model),
    ...(stop !== undefined && { stop_sequences: [stop].flat() }),
    ...extras,
    model: model.id,
    ...(system.length > 0 && { system }),
    messages: turns,
    stream: true,
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({
        name: tool.name,
        description: tool.description,
        input_schema: schemaOf(tool),
      })),
      ...(toolRequired && mayForce && { tool_choice: { type: 'any' } }),
    }),
  };
}

/** The editor may fill three quarters of the window, and servers reject a sum that exceeds it. */
function outputLimit({ maxOutputTokens, contextWindow = Infinity }: ModelInfo): number {
  return Math.min(maxOutputTokens ?? DEFAULT_MAX_TOKENS, Math.floor(contextWindow / 4));
}

/** Roles must alternate, and a turn's tool results must come first in it. */
function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = message.role === 'system' ? [] : contentOf(message);
    if (content.length === 0) continue;
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else turns.push({ role, content });
  }
  const rank = (block: JsonObject): number => (block.type === 'tool_result' ? 0 : 1);
  for (const turn of turns) turn.content.sort((a, b) => rank(a) - rank(b));
  return turns;
}

function contentOf(message: Message): JsonObject[] {
  if (message.role === 'tool') {
    const content = blocksOf(message.content);
    return [
      {
        type: 'tool_result',
        tool_use_id: idOf(message.callId),
        ...(content.length > 0 && { content }),
      },
    ];
  }
  if (message.role !== 'assistant') return blocksOf(message.content);
  return [
    ...asObjects(message.state?.thinkingBlocks),
    ...blocksOf([{ type: 'text', text: message.text }]),
    ...message.calls.map(({ id, name, input }) => ({
      type: 'tool_use',
      id: idOf(id),
      name,
      input: asObject(input),
    })),
  ];
}

/** Without blank text, which the API rejects. */
function blocksOf(content: readonly Content[]): JsonObject[] {
  return content.flatMap((part): JsonObject[] => {
    if (part.type === 'text')
      return part.text.trim() === '' ? [] : [{ type: 'text', text: part.text }];
    return [
      {
        type: 'image',
        source: {
          type: 'base64',
          media_type: part.mimeType,
          data: Buffer.from(part.data).toString('base64'),
        },
      },
    ];
  });
}

/** Another model's ids, such as `functions.read:0`, may be in the history. */
function idOf(id: string): string {
  return id.replace(/[^\w-]/g, '_');
}
