import type { Message } from '../guard/conversation';
import type { ChatRequest } from './chat-request';

const TOKENS_PER_MESSAGE = 4;
const TOKENS_PER_IMAGE = 1200;
const ASCII_PER_TOKEN = 3.6;

/**
 * No tokenizer fits every model, so this errs a little high: code runs at under four characters
 * a token, and each byte beyond a character's first costs about half a token.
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
  return parts.reduce((sum, count) => sum + count, TOKENS_PER_MESSAGE);
}

export function estimateRequest({ messages, tools }: ChatRequest): number {
  return messages.reduce(
    (sum, message) => sum + estimateMessage(message),
    estimateText(JSON.stringify(tools)),
  );
}
