import { once } from 'node:events';
import { createServer } from 'node:http';
import OpenAI from 'openai';
import { expect, onTestFinished, test } from 'vitest';
import { chatGateway } from './handler';

const user = { role: 'user', content: 'Go.' };
const view = {
  type: 'function',
  function: { name: 'view', description: 'Views.', parameters: { type: 'object' } },
};
const patch = { type: 'custom', custom: { name: 'apply_patch', description: 'Patches.' } };

async function serve(answer = async () => ({ calls: [] })) {
  const questions = [];
  const model = {
    findState: (payloads) => (payloads[0] ? { kept: payloads[0] } : undefined),
    answer(question, ...rest) {
      questions.push(question);
      return answer(...rest);
    },
  };
  const findModel = async (key) => (key === 'known' ? model : undefined);
  const server = createServer(
    chatGateway({
      token: 'token',
      findModel,
      describe: (it) => it.message,
      isMisread: (it) => it instanceof TypeError,
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const clientOf = ({ key = 'known', ...options } = {}) =>
    new OpenAI({
      baseURL: `http://127.0.0.1:${server.address().port}/${key}`,
      apiKey: 'token',
      maxRetries: 0,
      ...options,
    }).chat.completions;
  return { questions, clientOf };
}

test.each([
  ['another token', { apiKey: 'tokem' }, 401],
  ['no token', { defaultHeaders: { authorization: null } }, 401],
  ['the token, from a web page', { defaultHeaders: { origin: 'https://example.com' } }, 403],
  ['a path that names a server', { key: 'known/http://example.com' }, 404],
])('a request with %s reaches no model', async (_name, options, status) => {
  const { questions, clientOf } = await serve();
  await expect(clientOf(options).create({ messages: [user] })).rejects.toMatchObject({ status });
  expect(questions).toEqual([]);
});

test("a reply's calls and state come back in the next question, and sampling options do not", async () => {
  const calls = [
    { id: 'a', name: 'view', input: { path: 'C:\\new' } },
    { id: 'b', name: 'apply_patch', input: { input: '*** Begin Patch\n' } },
  ];
  const { questions, clientOf } = await serve(async ({ onText }) => {
    onText('Looking.');
    return { calls, payload: 'state' };
  });
  const request = { messages: [user], tools: [view, patch], temperature: 1, max_tokens: 5 };
  const [{ message, finish_reason }] = (await clientOf().create(request)).choices;
  expect([finish_reason, message.tool_calls[1].custom.input]).toEqual([
    'tool_calls',
    '*** Begin Patch\n',
  ]);

  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AQI=' } };
  const messages = [user, message, { role: 'tool', tool_call_id: 'a', content: [image] }];
  await clientOf().create({ ...request, messages });
  expect(questions[1].options).toEqual({});
  expect(questions[1].tools.map(({ inputSchema }) => inputSchema.required)).toEqual([
    undefined,
    ['input'],
  ]);
  expect(questions[1].messages.slice(1)).toEqual([
    { role: 'assistant', text: 'Looking.', calls, state: { kept: 'state' } },
    {
      role: 'tool',
      callId: 'a',
      content: [{ type: 'image', mimeType: 'image/png', data: Buffer.of(1, 2) }],
    },
  ]);
});

test.each([
  ['fails after its first words', 'known', 'The prompt is too long.'],
  ['is gone', 'unknown', 'This model is gone'],
])(
  'a model that %s ends the stream with an error that is not retried',
  async (_name, key, words) => {
    const { clientOf } = await serve(async ({ onText }) => {
      onText('First');
      throw new Error('The prompt is too long.');
    });
    await expect(
      clientOf({ key })
        .stream({ messages: [user] })
        .finalContent(),
    ).rejects.toMatchObject({
      type: 'invalid_request_error',
      message: expect.stringContaining(words),
    });
  },
);

test('a server that cannot be reached is explained in text, which the harness does not reword', async () => {
  const { clientOf } = await serve(() => Promise.reject(new TypeError('No (ECONNREFUSED).')));
  expect(
    await clientOf()
      .stream({ messages: [user] })
      .finalContent(),
  ).toBe('**Toolmend:** No (ECONNREFUSED).');
});

test('a client that hangs up cancels the request to the server', async () => {
  let signal;
  const { clientOf } = await serve((_, it) =>
    once((signal = it), 'abort').then(() => ({ calls: [] })),
  );
  const stream = await clientOf().create({ messages: [user], stream: true });
  await expect.poll(() => signal?.aborted).toBe(false);
  stream.controller.abort();
  await expect.poll(() => signal.aborted).toBe(true);
});
