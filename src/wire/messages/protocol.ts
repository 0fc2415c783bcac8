import { asObjects } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import type { EndpointProtocol } from '../protocol';
import { withText } from '../relay';
import { StaleThinking } from '../stale-thinking';
import { MessagesReader } from './reader';
import { MessagesRelay, toolUseOf, withStop } from './relay';
import { messagesBody, turnsOf } from './request';

/** Anthropic's Messages API. */
export const messages: EndpointProtocol = {
  name: 'messages',
  route: '/messages',
  nextPage: 'after_id',
  headers: (apiKey, hostname) => ({
    'anthropic-version': '2023-06-01',
    ...(apiKey && { 'x-api-key': apiKey }),
    // Other servers of this kind take one header or the other.
    ...(apiKey && hostname !== 'api.anthropic.com' && { authorization: `Bearer ${apiKey}` }),
  }),
  body: messagesBody,
  historyField: 'messages',
  understands: () => true,
  followUp: (messages) => turnsOf(messages, new StaleThinking()),
  createReader: (options) => new MessagesReader(options?.keepsFields),
  createRelay: (write) => new MessagesRelay(write),
  writeWhole({ first, last, text, calls }) {
    // Only the first reply's thinking is signed for the conversation that the client has.
    const kept = asObjects(first.content).filter(({ type }) => type !== 'tool_use');
    const blocks = [
      ...(text === undefined ? kept : withText(kept, 'text', text)).map((it) => JSON.stringify(it)),
      ...calls.map((call) => withJson(toolUseOf(call), 'input', call.json || '{}')),
    ];
    return withJson(
      { ...withStop(last, calls), content: undefined },
      'content',
      `[${blocks.join()}]`,
    );
  },
};

function withJson(object: JsonObject, key: string, json: string): string {
  return `${JSON.stringify(object).slice(0, -1)},"${key}":${json}}`;
}
