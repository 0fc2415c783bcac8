import { textOf, type Content, type Message } from '../../model/conversation';
import { asObject, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import { wordId } from '../call-ids';
import {
  CACHE_BREAKPOINT,
  extraFields,
  schemaOf,
  type ChatRequest,
  type ServerOptions,
} from '../chat-request';
import { tokenLimitsOf } from '../model';
import { withCallIds } from '../quirks/calls';
import { isThinking, type StaleThinking } from '../stale-thinking';
import { orderedBlocks } from './block-order';

interface Turn extends JsonObject {
  readonly role: 'user' | 'assistant';
  content: JsonObject[];
}

export function messagesBody(request: ChatRequest, server: ServerOptions): JsonObject {
  const { model, messages, tools, toolRequired } = request;
  const { stop, ...extras } = extraFields(request, server);
  const system = blocksOf(
    messages.flatMap((it) =>
      it.role === 'system' ? [{ type: 'text' as const, text: textOf(it.content) }] : [],
    ),
  );
  const turns = turnsOf(messages, server.staleThinking);
  if (server.promptCache ?? true) {
    // Tools come before the system prompt, so its breakpoint covers them too.
    const ends = turns
      .filter(({ role }) => role === 'user')
      .slice(-2)
      .map(({ content }) => content);
    for (const blocks of [system, ...ends]) Object.assign(blocks.at(-1) ?? {}, CACHE_BREAKPOINT);
  }
  // The API rejects a forced call while thinking is on.
  const thinks = (asObject(extras.thinking).type ?? 'disabled') !== 'disabled';
  return {
    // The API demands a limit.
    max_tokens: tokenLimitsOf(model).maxOutputTokens,
    ...(stop !== undefined && { stop_sequences: [stop].flat() }),
    ...extras,
    model: model.id,
    ...(system.length > 0 && { system }),
    messages: withCallIds(wordId)(turns, 'messages'),
    stream: true,
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({
        name: tool.name,
        description: tool.description,
        input_schema: schemaOf(tool),
      })),
      ...(toolRequired && !thinks && { tool_choice: { type: 'any' } }),
    }),
  };
}

/** Groups messages into turns. Roles must alternate, and tool results must come first in a turn. */
export function turnsOf(messages: readonly Message[], stale: StaleThinking): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = message.role === 'system' ? [] : contentOf(message, stale);
    if (content.length === 0) continue;
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else turns.push({ role, content });
  }
  const rank = (block: JsonObject): number => (block.type === 'tool_result' ? 0 : 1);
  for (const turn of turns) turn.content.sort((a, b) => rank(a) - rank(b));
  return turns;
}

function contentOf(message: Message, stale: StaleThinking): JsonObject[] {
  if (message.role === 'tool') {
    const content = blocksOf(message.content);
    return [
      {
        type: 'tool_result',
        tool_use_id: message.callId,
        ...(content.length > 0 && { content }),
      },
    ];
  }
  if (message.role !== 'assistant') return blocksOf(message.content);
  return orderedBlocks(message).filter((block) =>
    block.type === 'text'
      ? asText(block.text).trim() !== ''
      : !(isThinking(block) && stale.has(block)),
  );
}

/** Converts content to blocks, leaving out blank text, which the API rejects. */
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
