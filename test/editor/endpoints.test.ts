import { readFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { sse, startServer } from '../support/endpoint';
import { test } from './support/suite';

const call = (raw) => [['find_notes', raw]];
const assistantsIn = ({ messages }) => messages.filter(({ role }) => role === 'assistant');

async function serve(handle) {
  const server = await startServer(handle);
  onTestFinished(server.close);
  return server;
}

test('shows reasoning and usage, and sends reasoning back in retries and later rounds', async ({
  editor,
  endpoint,
}) => {
  endpoint.script(
    { reasoning: 'First \\ thought.', calls: call('{}') },
    { reasoning: 'Second \\ thought.', calls: call('{"tags": []}') },
    { reasoning: 'Third thought.', calls: call('{"tags": ["b"]}') },
  );
  await editor.ask('Find my notes.');
  const reasoning = endpoint.requests.map((it) =>
    assistantsIn(it).map((message) => message.reasoning_content),
  );
  expect(reasoning).toEqual([
    [],
    ['First \\ thought.'],
    ['Second \\ thought.'],
    ['Second \\ thought.', 'Third thought.'],
  ]);
  expect(await editor.ran()).toHaveLength(2);

  const response = editor.page.locator('.interactive-response').last();
  for (let level = 0; level < 2; level++)
    await response
      .locator('[aria-expanded="false"], details:not([open]) > summary')
      .first()
      .click();
  await expect.poll(editor.chatText).toContain('Second \\ thought.');
  await editor.page.locator('.chat-context-usage-widget').click();
  await editor.page
    .getByText(/12\.4K/)
    .first()
    .waitFor();
  await editor.screenshot('reasoning');
  await editor.page.keyboard.press('Escape');
});

test('runs a call that leaked as text under a misspelt name, and shows only the prose', async ({
  editor,
  endpoint,
}) => {
  const leak =
    '<tool_call>\n<function=functions.find_notes>\n<parameter=tags>\n["a"]\n</parameter>\n<parameter=query>\n42\n</parameter>\n</function>\n</tool_call>';
  endpoint.script({ text: `Let me look.\n${leak}<|im_end|>` }, { text: 'RUN' });
  await editor.ask('Find my notes.');
  expect(await editor.ran()).toEqual([{ tags: ['a'], query: '42' }]);
  expect(assistantsIn(endpoint.requests[2])[0].content.trim()).toBe('Let me look.');
});

test('Add Endpoint leads past a wrong key to an Anthropic-style model whose thinking survives', async ({
  editor,
}) => {
  const requests = [];
  const { origin } = await serve(({ request, response, body }) => {
    if (request.headers['x-api-key'] !== 'right-key')
      return response.writeHead(401).end('{"error":{"message":"bad key"}}');
    if (!body)
      return response.end(
        JSON.stringify({ data: Array.from({ length: 12 }, (_, at) => ({ id: `big-${at + 1}` })) }),
      );
    const isFirst = body.tools && requests.push(body) === 1;
    const block = (index, content_block, ...deltas) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    ];
    const events = isFirst
      ? [
          ...block(
            0,
            { type: 'thinking', thinking: '' },
            { type: 'thinking_delta', thinking: 'Hm.' },
            { type: 'signature_delta', signature: 'sig' },
          ),
          ...block(
            1,
            { type: 'tool_use', id: 'toolu_1', name: 'find_notes', input: {} },
            { type: 'input_json_delta', partial_json: '{"tags":"a"}' },
          ),
        ]
      : block(0, { type: 'text', text: 'Done.' });
    return response.end(
      [...events, { type: 'message_delta', delta: { stop_reason: 'end_turn' } }].map(sse).join(''),
    );
  });

  await editor.useLocalHarness();
  await editor.beginAdding(`${origin}/`, 'wrong-key', 'Anthropic-style');
  await expect.poll(() => editor.dialog.innerText()).toContain('did not accept the API key');
  await editor.answerDialog('Change URL or Key');
  await editor.type('URL', origin);
  await editor.type('API key', 'right-key');
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'big-2' }).click();
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await expect.poll(editor.modelIds).toEqual(['mock-7b', 'big-2']);
  expect(readFileSync(editor.groupsFile, 'utf8')).not.toContain('right-key');

  await editor.ask('Find my notes.', { vendor: 'toolmend', id: 'big-2' });
  expect(await editor.ran()).toEqual([{ tags: ['a'] }]);
  expect(assistantsIn(requests[1])[0].content).toEqual([
    { type: 'thinking', thinking: 'Hm.', signature: 'sig' },
    { type: 'tool_use', id: 'toolu_1', name: 'find_notes', input: { tags: ['a'] } },
  ]);
  await editor.begin('toolmend.testEndpoint');
  await editor.pick(origin);
  await editor.page.getByPlaceholder(/What should be sent to big-2/).waitFor();
  await editor.page.keyboard.press('Escape');
});

test('passes on images, options and a required tool, and cuts long descriptions', async ({
  editor,
  endpoint,
}) => {
  endpoint.script({ reasoning: 'Thought.', calls: [['look', '{}']] });
  const pixel =
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
  await editor.evaluate(async (vscode, _, image) => {
    const [model] = await vscode.lm.selectChatModels({ vendor: 'toolmend', id: 'mock-7b' });
    const { User, Assistant } = vscode.LanguageModelChatMessage;
    const messages = [
      User([
        new vscode.LanguageModelTextPart('See:'),
        vscode.LanguageModelDataPart.image(Buffer.from(image, 'base64'), 'image/png'),
      ]),
    ];
    const tools = [{ name: 'look', description: `a${'😀'.repeat(6000)}` }];
    const options = {
      tools,
      toolMode: vscode.LanguageModelChatToolMode.Required,
      modelOptions: { temperature: 0.2 },
    };
    const parts = await Array.fromAsync((await model.sendRequest(messages, options)).stream);
    const sent = parts.find((part) => part instanceof vscode.LanguageModelToolCallPart);
    messages.push(
      Assistant([sent]),
      User([
        new vscode.LanguageModelToolResultPart(sent.callId, [
          new vscode.LanguageModelTextPart('ok'),
        ]),
      ]),
    );
    await Array.fromAsync((await model.sendRequest(messages, { tools })).stream);
  }, pixel);
  const [first, second] = endpoint.requests;
  expect(first).toMatchObject({ temperature: 0.2, tool_choice: 'required' });
  expect(first.messages[0].content[1].image_url.url).toBe(`data:image/png;base64,${pixel}`);
  expect(first.tools[0].function.description).toBe(`a${'😀'.repeat(4999)}`);
  expect(assistantsIn(second)[0].reasoning_content).toBe('Thought.');
});

test('carries reasoning in a thinking part for a caller that asks for encrypted thinking', async ({
  editor,
  endpoint,
}) => {
  endpoint.script({ reasoning: 'Kept \\ thought.', text: 'Hello.' });
  const kept = await editor.evaluate(async (vscode) => {
    const [model] = await vscode.lm.selectChatModels({ vendor: 'toolmend', id: 'mock-7b' });
    const { User, Assistant } = vscode.LanguageModelChatMessage;
    const options = { tools: [{ name: 'look', description: '' }], includeEncryptedThinking: true };
    const parts = await Array.fromAsync((await model.sendRequest([User('Hi.')], options)).stream);
    const carriers = parts.filter((part) => part.metadata?.encrypted_content);
    const reply = Assistant([...carriers, new vscode.LanguageModelTextPart('Hello.')]);
    const messages = [User('Hi.'), reply, User('Again.')];
    await Array.fromAsync((await model.sendRequest(messages, options)).stream);
    return carriers.length;
  });
  expect(kept).toBe(1);
  expect(assistantsIn(endpoint.requests[1])[0].reasoning_content).toBe('Kept \\ thought.');
});

test('a silent endpoint hides no other, and a dead one says which machine tried', async ({
  editor,
}) => {
  const silent = await serve(() => {});
  const dead = await serve(() => {});
  dead.close();
  await editor.addGroup('Silent', { url: silent.url });
  await editor.addGroup('Dead', { url: dead.url, models: ['gone'] });
  await expect.poll(editor.modelIds).toEqual(['mock-7b', 'gone']);
  await editor.ask('Hello.', { vendor: 'toolmend', id: 'gone' });
  await expect
    .poll(editor.chatText)
    .toMatch(/Nothing is listening there.*connects from the machine/);
});

test("follows the editor's proxy setting", async ({ editor, endpoint }) => {
  // The editor never proxies localhost, so the group names a host that only the proxy knows.
  const proxy = await serve(({ request, response, body }) => {
    const options = { method: request.method, path: new URL(request.url).pathname };
    forward(endpoint.origin, options, (answer) => answer.pipe(response)).end(
      body && JSON.stringify(body),
    );
  });
  await editor.configure('http.proxy', proxy.origin);
  await editor.addGroup('Proxied', { url: 'http://models.invalid/v1', models: ['far'] });
  endpoint.script({ calls: call('{"tags": "far"}') });
  await expect.poll(editor.modelIds).toContain('far');
  const { calls } = await editor.request({}, { vendor: 'toolmend', id: 'far' });
  expect(calls).toEqual([{ tags: ['far'] }]);
});
