import { MessagesReader } from './anthropic/reader';
import { messagesBody } from './anthropic/request';
import type { Dialect } from './chat-request';
import type { Endpoint } from './endpoint';
import { ChatReader } from './openai/reader';
import { chatBody } from './openai/request';

export const DIALECTS: Record<Endpoint['api'], Dialect> = {
  openai: { route: '/chat/completions', body: chatBody, createReader: () => new ChatReader() },
  anthropic: { route: '/messages', body: messagesBody, createReader: () => new MessagesReader() },
};
