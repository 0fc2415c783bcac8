import type { Message } from '../model/conversation';
import { asObject, asObjects, asText } from '../util/fields';
import type { JsonObject } from '../util/json';
import type { ChatRequest } from './chat-request';

const TOKENS_PER_MESSAGE = 4;
const TOKENS_PER_IMAGE = 1200;
const ASCII_PER_TOKEN = 3.6;

/**
 * Estimates a text's tokens, erring high since no tokenizer fits every model. Code has under four
 * characters a token, and each extra byte of a character costs about half a token.
 */
export function estimateText(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil(text.length / ASCII_PER_TOKEN + extraBytes * 0.4);
}

export function estimateMessage(message: Message): number {
  const parts =
    message.role === 'assistant'
      ? [message.text, ...message.calls.map(({ name, input }) => name + JSON.stringify(input))].map(
          estimateText,
        )
      : message.content.map((part) =>
          part.type === 'text' ? estimateText(part.text) : TOKENS_PER_IMAGE,
        );
  const reasoning = message.role === 'assistant' ? estimateReasoning(message.state ?? {}) : 0;
  return parts.reduce((sum, count) => sum + count, TOKENS_PER_MESSAGE + reasoning);
}

/** Estimates the reasoning's tokens. It counts once even if it is repeated under several fields. */
function estimateReasoning(state: JsonObject): number {
  const { reasoning, thinkingBlocks, thinkingPart, inlineThinking } = state;
  const copies = [...Object.values(asObject(reasoning)), thinkingBlocks, thinkingPart].map((copy) =>
    estimateText(asText(copy) || asObjects(copy).map(textOfBlock).join('')),
  );
  return Math.max(...copies) + estimateText(asText(inlineThinking));
}

/** Returns a block's text, or its encrypted form if the text is withheld. */
function textOfBlock({ thinking, text, summary, data, signature }: JsonObject): string {
  return [thinking, text, summary, data, signature].map(asText).find(Boolean) ?? '';
}

export function estimateRequest({ messages, tools }: ChatRequest): number {
  return messages.reduce(
    (sum, message) => sum + estimateMessage(message),
    estimateText(JSON.stringify(tools)),
  );
}
