// A user's program, which is run beside the installed package. It prints the input that each SDK got.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import Anthropic from '@anthropic-ai/sdk';
import { jsonSchema, streamText } from 'ai';
import OpenAI from 'openai';
import { guardFetch } from 'toolmend/fetch';

const [baseURL, record] = process.argv.slice(2);
const options = {
  baseURL,
  apiKey: 'key',
  fetch: record ? guardFetch({ history: true }) : guardFetch,
};
const schema = {
  type: 'object',
  properties: { tags: { type: 'array', items: { type: 'string' } } },
};
const [model, messages] = ['mock-7b', [{ role: 'user', content: 'Go.' }]];
const find = { name: 'find', parameters: schema };

const openai = new OpenAI(options);
const completion = await openai.chat.completions.create({
  model,
  messages,
  tools: [{ type: 'function', function: find }],
});
const response = await openai.responses
  .stream({ model, input: 'Go.', tools: [{ type: 'function', ...find }] })
  .finalResponse();
const message = await new Anthropic({ ...options, baseURL: new URL(baseURL).origin }).messages
  .stream({ model, messages, max_tokens: 100, tools: [{ name: 'find', input_schema: schema }] })
  .finalMessage();
const [call] = await streamText({
  model: createOpenAICompatible({ name: 'mock', ...options })(model),
  messages,
  tools: { find: { inputSchema: jsonSchema(schema) } },
}).toolCalls;

console.log(
  JSON.stringify([
    JSON.parse(completion.choices[0].message.tool_calls[0].function.arguments),
    JSON.parse(response.output[0].arguments),
    message.content[0].input,
    call.input,
  ]),
);
