import { chat } from './chat/protocol';
import { messages } from './messages/protocol';
import type { ProtocolName } from './protocol';
import { responses } from './responses/protocol';

export const PROTOCOLS = { chat, messages, responses };
export const PROTOCOL_NAMES = Object.keys(PROTOCOLS) as ProtocolName[];

/** The protocols that an endpoint can use, keyed by its `api` setting. */
export const APIS = { openai: chat, anthropic: messages };
export type Api = keyof typeof APIS;

export function isApi(name: unknown): name is Api {
  return typeof name === 'string' && Object.hasOwn(APIS, name);
}
