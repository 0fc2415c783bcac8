import { expect, test } from 'vitest';
import { QuirkMemory } from './memory';
import { QUIRKS } from './quirks';

const user = { role: 'user', content: 'Go.' };
const system = { role: 'system', content: 'Late.' };
const reply = { role: 'assistant', content: 'Done.' };
const result = { role: 'tool', tool_call_id: 'abcdefghi', content: 'text' };
const call = (args = '{}') => ({
  role: 'assistant',
  tool_calls: [{ id: 'abcdefghi', type: 'function', function: { name: 'read', arguments: args } }],
});

/** Returns the request as it is sent after each of these rejections in turn. */
function mended(body, ...complaints) {
  const request = new QuirkMemory(QUIRKS).begin(body, 'chat');
  for (const complaint of complaints) expect(request.learnFrom(complaint)).toBe(true);
  return request.body;
}
const rolesAfter = (messages, ...complaints) =>
  mended({ messages }, ...complaints)
    .messages.map(({ role }) => role)
    .join(' ');

function schemaAfter(value, complaint) {
  const parameters = { type: 'object', properties: { value } };
  const { tools } = mended({ tools: [{ function: { name: 'read', parameters } }] }, complaint);
  return tools[0].function.parameters.properties.value;
}

test.each([
  ['Ollama', '{"a', 'invalid tool call arguments'],
  ['SGLang', '{"a', 'Assistant tool call function.arguments must be valid JSON.'],
  ['SGLang', '[]', 'Assistant tool call function.arguments must be a JSON object.'],
  ['LiteLLM', '{"a', "Failed to parse tool call arguments for tool 'read'"],
  ['vLLM', '{"a":"\\u00', 'Invalid \\uXXXX escape: line 1 column 8 (char 7)'],
  ['vLLM', '{"a":1,}', 'Illegal trailing comma before end of object: line 1 column 7 (char 6)'],
  ["GLM's template", '"a"', "'str object' has no attribute 'items'"],
])('%s rejects the old arguments %s', (_source, args, complaint) => {
  const { messages } = mended({ messages: [user, call(args), result] }, complaint);
  expect(messages).toEqual([user, call(), result]);
});

test.each([
  ['vLLM', 'No call message found for abcdefghi'],
  ['SGLang', 'No tool calls but found tool output'],
  ['SGLang', "Invalid messages at 2: {'role': 'user', 'content': 'Go.'}"],
  ['LiteLLM', 'Missing corresponding tool call for tool response message.'],
  ['mistral-common', 'Not the same number of function calls and responses'],
  [
    'Kimi K3',
    'Kimi K3 tool messages need a resolvable tool name: carry `tool`/`name`, or match a preceding assistant tool_call by order.',
  ],
  [
    "gpt-oss's template",
    'Message has tool role, but there was no previous assistant message with a tool call!',
  ],
])('%s rejects a result without its call: %s', (_source, complaint) => {
  expect(rolesAfter([user, reply, result], complaint)).toBe('user assistant user');
});

test.each([
  "Unexpected role 'system' after role 'assistant'",
  'Only user, assistant and tool roles are supported, got system.',
  'Only user and assistant roles are supported, with the exception of an initial optional system message!',
])('Mistral rejects a late system message: %s', (complaint) => {
  expect(rolesAfter([user, reply, system, user], complaint)).toBe('user assistant user');
});

test.each([
  [
    'Not the same number of function calls and responses',
    "Unexpected role 'user' after role 'tool'",
  ],
  [
    'After the optional system message, conversation roles must alternate user and assistant roles except for tool calls and results.',
  ],
])('Mistral gets a result and a reply after an unanswered call: %s', (...complaints) => {
  expect(rolesAfter([user, call(), user], ...complaints)).toBe(
    'user assistant tool assistant user',
  );
});

test("SGLang rejects a reply of DeepSeek's without its reasoning", () => {
  const complaint =
    "ThinkingMode: thinking, invalid message without reasoning_content/tool_calls `{'role': 'assistant'}` after last user message";
  const { messages } = mended({ messages: [user, reply, call(), result] }, complaint);
  expect(messages[1].reasoning_content).toBe(' ');
});

test.each([
  ['vLLM', 'The provided JSON schema contains features not supported by xgrammar.'],
  ['vLLM', 'Failed to transform json schema into a grammar: no'],
  ['vLLM', 'Invalid structural tag specification.'],
  ['SGLang', 'Failed to compile json grammar: no'],
  ['SGLang', 'Failed to compile structural_tag grammar: no'],
  ['SGLang', "Tool 0 function has invalid 'parameters' schema: True is not of type 'array'"],
  ['SGLang', "Tool 0 function 'parameters' schema is too deeply nested or contains a cycle."],
  ['mistral-common', "Invalid tool schema: True is not of type 'array'"],
  [
    'Ollama',
    'json: cannot unmarshal bool into Go struct field ToolProperty.required of type []string',
  ],
])('%s rejects a schema: %s', (_source, complaint) => {
  const schema = { type: 'integer', multipleOf: 2, required: true };
  expect(schemaAfter(schema, complaint)).toEqual({ type: 'integer' });
});

test.each([
  [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, ['string', 'null']],
  [{ enum: ['a'] }, 'string'],
  [{}, ['string', 'number', 'boolean', 'object', 'array', 'null']],
])("Ollama's template for gpt-oss gets a type for the parameter %j", (schema, type) => {
  const complaint =
    'template: :108:130: executing "" at <index $prop.Type 0>: error calling index: reflect: slice index out of range';
  expect(schemaAfter(schema, complaint).type).toEqual(type);
});
