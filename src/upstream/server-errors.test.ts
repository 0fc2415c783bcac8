import { expect, test } from 'vitest';
import { payloadError, statusError } from './server-errors';

const server = { url: '', secrets: [], hasKey: false };
const kindOf = (status, message) =>
  statusError(server, status, JSON.stringify({ error: { message } })).facts.kind;
const PROXIED = 'litellm.InternalServerError: InternalServerError: OpenAIException - ';

test.each([
  ['llama.cpp', 'Failed to parse input at pos 12: <tool_call>'],
  ['llama.cpp', 'Invalid diff: now finding less tool calls!'],
  ['llama.cpp', 'Invalid diff: tool call mismatch!'],
  ['vLLM', 'unexpected tokens remaining in message header: Some("to=functions.read")'],
  ['Ollama', "tool 'open' not found"],
  ['Ollama', 'empty function name'],
  ['Ollama', 'mismatched arg_key and arg_value counts: 2 keys, 1 values'],
  [
    'Ollama',
    'llama-server returned invalid tool call arguments for "read": unexpected end of JSON input',
  ],
  ['LiteLLM', `${PROXIED}unexpected end of JSON input`],
  [
    'LiteLLM',
    `litellm.APIConnectionError: Ollama_chatException - {"error":"tool 'open' not found"}`,
  ],
])('%s could not parse a call when it says: %s', (_server, message) => {
  expect(kindOf(500, message)).toBe('rejected-call');
  expect(payloadError(server, { error: { message } }, {}).facts.kind).toBe('rejected-call');
});

test.each([
  [500, `${PROXIED}Connection error.`, 'transient'],
  [500, `${PROXIED}invalid character '<' looking for beginning of value`, 'transient'],
  [400, "Tool 'open' not found in tools list.", undefined],
])('HTTP %i is not about a call when it says: %s', (status, message, kind) => {
  expect(kindOf(status, message)).toBe(kind);
});
