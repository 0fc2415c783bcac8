import { textOf, type Message } from '../../model/conversation';
import { asObject, asObjects } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import type { Protocol } from '../protocol';
import { withText } from '../relay';
import { isCall } from './items';
import { itemOf, newMessage, TEXT_PART, withOutput } from './output';
import { ResponsesReader } from './reader';
import { ResponsesRelay } from './relay';

/** OpenAI's Responses API. */
export const responses: Protocol = {
  name: 'responses',
  route: '/responses',
  historyField: 'input',
  // A server that stores the conversation would continue from calls that the client never got.
  understands: (request) =>
    !request.previous_response_id && !request.conversation && !request.background,
  // OpenAI stores by default, and most other servers never do. LiteLLM says that it has stored any
  // reply, but a client that asks for none will not refer to one.
  isStored: (first, request) =>
    request.store !== false && (asObject(first.response ?? first).store ?? request.store) === true,
  followUp: (messages) => messages.flatMap(itemsOf),
  createReader: () => new ResponsesReader(),
  createRelay: (write) => new ResponsesRelay(write),
  writeWhole({ last, text, calls }) {
    const kept = asObjects(last.output).filter((item) => !isCall(item));
    const output = [...(text === undefined ? kept : withMessage(kept, text)), ...calls.map(itemOf)];
    return JSON.stringify(withOutput({ ...last, output_text: undefined }, output, calls));
  },
};

function withMessage(items: readonly JsonObject[], text: string): JsonObject[] {
  const others = items.filter(({ type }) => type !== 'message');
  const message = items.find(({ type }) => type === 'message') ?? {
    ...newMessage(),
    content: [TEXT_PART],
  };
  const content = withText(asObjects(message.content), 'output_text', text);
  return content.length > 0 ? [...others, { ...message, content }] : others;
}

/**
 * Converts a message to items. All calls become plain function calls, since the exchange only has
 * to tell the model what happened.
 */
function itemsOf(message: Message): JsonObject[] {
  if (message.role === 'tool')
    return [
      { type: 'function_call_output', call_id: message.callId, output: textOf(message.content) },
    ];
  if (message.role !== 'assistant')
    return [
      {
        type: 'message',
        role: message.role,
        content: [{ type: 'input_text', text: textOf(message.content) }],
      },
    ];
  const { text, calls, state } = message;
  const said =
    text.trim() === ''
      ? []
      : [{ type: 'message', role: 'assistant', content: [{ ...TEXT_PART, text }] }];
  const made = calls.map(({ id, name, input }) => ({
    type: 'function_call',
    call_id: id,
    name,
    arguments: JSON.stringify(input),
  }));
  // Each reasoning item stays before the item that it led to, and is dropped if that item is.
  const items: JsonObject[] = [];
  let reasoning: JsonObject[] = [];
  for (const item of asObjects(state?.items)) {
    if (item.type !== 'reasoning') {
      const own = item.type === 'message' ? said.shift() : isCall(item) && made.shift();
      if (own) items.push(...reasoning, own);
      reasoning = [];
    }
    // Reasoning that has only an id cannot be looked up by a server that stores nothing.
    else if (item.encrypted_content || asObjects(item.content).length > 0) reasoning.push(item);
  }
  const rest = [...said, ...made];
  return rest.length > 0 ? [...items, ...reasoning, ...rest] : items;
}
