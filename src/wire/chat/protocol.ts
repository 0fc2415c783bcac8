import { asObject, asObjects } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import type { EndpointProtocol } from '../protocol';
import { StaleThinking } from '../stale-thinking';
import { ChatReader } from './reader';
import { ChatRelay, toolCallOf, withContent, withFinish } from './relay';
import { chatBody, toMessage } from './request';

/** OpenAI's chat completions. */
export const chat: EndpointProtocol = {
  name: 'chat',
  route: '/chat/completions',
  nextPage: 'after',
  headers: (apiKey) => ({ ...(apiKey && { authorization: `Bearer ${apiKey}` }) }),
  body: chatBody,
  historyField: 'messages',
  understands: ({ n, tools }) =>
    (n ?? 1) === 1 && asObjects(tools).every(({ type }) => type !== 'custom'),
  followUp: (messages) => messages.map((it) => toMessage(it, new StaleThinking())),
  createReader: (options) => new ChatReader(options?.keepsFields),
  createRelay: (write) => new ChatRelay(write),
  writeWhole({ first, last, text, calls }) {
    const [choice = {}] = asObjects(last.choices);
    // Only the first reply's reasoning is signed for the conversation that the client has.
    const { reasoning_details, thinking_blocks } = asObject(asObjects(first.choices)[0]?.message);
    const sent: JsonObject = {
      ...asObject(choice.message),
      reasoning_details,
      thinking_blocks,
      function_call: undefined,
    };
    const said = text === undefined ? sent : withContent(sent, text);
    const message =
      calls.length === 0
        ? said
        : { ...said, content: said.content || null, tool_calls: calls.map(toolCallOf) };
    return JSON.stringify({ ...last, choices: [withFinish({ ...choice, message }, calls)] });
  },
};
