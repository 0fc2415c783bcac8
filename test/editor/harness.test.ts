import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { provideEditor } from '../../scripts/editor/provision.mjs';
import { startServer } from '../support/endpoint';
import { failure } from '../support/wire';
import { startBridge } from './support/bridge.mjs';
import {
  call,
  closeEditor,
  customGroup,
  DIRECT_ENDPOINTS,
  GATEWAY_MODEL,
  held,
  notes,
  OTHER_MODEL,
  otherEndpoint,
  test,
  toldIn,
} from './support/suite';
import { until } from './support/until.mjs';

const chatGroupOf = (editor) => editor.groups().find(({ name }) => name === 'Toolmend');
const settingsOf = (editor) => readFileSync(join(editor.userData, 'User/settings.json'), 'utf8');
const ownFields = { models: ['gpt-5.4'], body: { max_tokens: 777 } };

/** What must hold of the Copilot harness by either way to an endpoint. The first group has `ownFields`. */
async function expectSoundChat(editor, endpoint, model) {
  const patchOf = (name) => `*** Begin Patch\n*** Add File: ${name}\n+C:\\new "a"\n*** End Patch`;
  endpoint.script(
    { reasoning: 'First \\ thought.', ...call('apply_patch', patchOf('bare.txt')) },
    call('apply_patch', { input: patchOf('wrapped.txt') }),
    { text: 'Now:\n```js\nconst a', ...call('view', {}) },
    ...Array(20).fill(call('view', {})),
  );
  await editor.ask('Patch it.', model, 'copilot');
  await expect
    .poll(editor.chatText)
    .toMatch(/did not run the model's call to view .* after 3 attempts/);
  for (const name of ['bare.txt', 'wrapped.txt'])
    expect(readFileSync(join(editor.workspace, name), 'utf8').trim()).toBe('C:\\new "a"');
  const [first, , third] = endpoint.requests;
  expect(endpoint.requests).toHaveLength(5);
  expect([first.max_tokens, first.temperature, first.messages.map(({ role }) => role)]).toEqual([
    777,
    undefined,
    ['system', 'user'],
  ]);
  expect(third.messages[2].reasoning_content).toBe('First \\ thought.');
  await editor.screenshot(`harness-${model.id}-gave-up`);

  // Of all sources, only the harness's log has the free-form text of the second patch.
  const patches = async () =>
    (await editor.recorded()).filter(({ tool }) => tool === 'apply_patch');
  endpoint.script(call('glob', { pattern: '*.txt' }));
  await editor.send('Look around.', OTHER_MODEL);
  await expect
    .poll(async () => (await editor.recorded()).at(-1))
    .toMatchObject({ source: 'observed', tool: 'glob' });
  expect(await patches()).toMatchObject([
    { outcome: 'repaired', fate: 'ran' },
    { outcome: 'valid', fate: 'ran' },
  ]);
}

describe('in a remote window', () => {
  test("a chat has the endpoint's fields, patches and reasoning, and a hopeless call costs three requests", async ({
    editor,
    endpoint,
  }) => {
    const [mock, other] = editor.groups();
    await editor.setGroups([{ ...mock, ...ownFields }, other]);
    await editor.setUpRemoteChat();
    await expectSoundChat(editor, endpoint, { ...GATEWAY_MODEL, id: 'gpt-5.4' });
  });

  test('a key goes to its endpoint alone, only for the chat, and a wrong one is explained', async ({
    editor,
    endpoint,
  }) => {
    const keyed = await otherEndpoint({ key: 'right-key-1234' });
    await editor.addGroup('Keyed', { url: keyed.url, apiKey: 'right-key-1234' });
    await expect.poll(editor.modelIds).toEqual(['mock-7b', 'mock-7b']);
    await editor.setUpRemoteChat();
    const [, { id, url }] = chatGroupOf(editor).models;
    const body = JSON.stringify({ model: id, messages: [], tools: [] });
    for (const headers of [{}, { authorization: 'Bearer right-key-1234' }])
      expect((await fetch(url, { method: 'POST', headers, body })).status).toBe(401);
    expect(keyed.requests).toEqual([]);

    keyed.state.key = 'another-key';
    await editor.ask('Hello.', { ...GATEWAY_MODEL, id }, 'copilot');
    await expect
      .poll(editor.chatText)
      .toMatch(/did not accept the API key[^]*Manage Language Models/);
    await editor.screenshot('harness-wrong-key');
    await editor.send('Hello.', GATEWAY_MODEL);
    const keysAt = ({ requests }) => requests.map(({ headers }) => headers.authorization);
    expect([keysAt(keyed), keysAt(endpoint)]).toEqual([['Bearer right-key-1234'], [undefined]]);
  });

  test("a model that is gone is replaced, and undoing leaves the user's files as they were", async ({
    editor,
    endpoint,
  }) => {
    const [mock, other] = editor.groups();
    const settings = settingsOf(editor);
    await editor.setUpRemoteChat();
    await editor.ask('Hello.', GATEWAY_MODEL, 'copilot');
    await editor.setGroups([{ ...mock, models: ['next-8b'] }, other, chatGroupOf(editor)]);
    await editor.answerNotice('The model mock-7b is gone', 'Choose a Model');
    await editor.pickModel('Toolmend', 'next-8b');
    await editor.typePrompt('Hello again.');
    await expect
      .poll(() => endpoint.requests.map(({ model }) => model))
      .toEqual(['mock-7b', 'next-8b']);

    const withComment = (groups) => `// Mine.\n${JSON.stringify(groups, undefined, '\t')}`;
    const groups = editor.groups();
    writeFileSync(editor.groupsFile, withComment(groups));
    await editor.command('toolmend.undoRemoteChat');
    expect(readFileSync(editor.groupsFile, 'utf8')).toBe(withComment(groups.slice(0, 2)));
    writeFileSync(editor.groupsFile, JSON.stringify(groups.slice(0, 2)));
    expect(JSON.parse(settingsOf(editor))).toEqual(JSON.parse(settings));
    expect(await editor.modelIds('customendpoint')).toEqual([OTHER_MODEL.id]);
    await expect(fetch(groups[2].models[0].url)).rejects.toThrow('fetch failed');
  });

  test('Add Endpoint changes nothing else if the user says no, and deleting the last endpoint undoes a set-up', async ({
    editor,
    endpoint,
  }) => {
    await editor.beginAdding(endpoint.url, 'a-key');
    await editor.answerDialog('Cancel');
    await expect.poll(editor.notices).toMatch(/Added .* Switch the chat from Copilot to Local/);
    expect([chatGroupOf(editor), settingsOf(editor).includes(DIRECT_ENDPOINTS)]).toEqual([
      undefined,
      false,
    ]);

    await editor.setUpRemoteChat();
    await editor.ask('Hello.', GATEWAY_MODEL, 'copilot');
    expect(endpoint.requests).toHaveLength(1);
    await editor.setGroups([chatGroupOf(editor)]);
    await expect
      .poll(() => [editor.groups(), settingsOf(editor).includes(DIRECT_ENDPOINTS)])
      .toEqual([[], false]);
  });

  test('a turn goes on over a reload, during which no other program can take the port', async ({
    editor,
    endpoint,
  }) => {
    await editor.setUpRemoteChat();
    const port = Number(new URL(chatGroupOf(editor).models[0].url).port);
    await editor.ask('Hello.', GATEWAY_MODEL, 'copilot');
    const path = join(editor.workspace, 'reloaded.txt');
    endpoint.script(held({}).reply, call('create', `{"path": "${path}", "file_text": "written",}`));
    await editor.typePrompt('Write it.');
    await expect.poll(() => endpoint.requests).toHaveLength(1);
    let taken;
    await editor.reloadWindow(async () => {
      taken = await startServer(() => {}, port).then(
        ({ close }) => close(),
        ({ code }) => code,
      );
    });
    // The first request was cut off and sent again, and the third has the call's result.
    await expect.poll(() => endpoint.requests, { timeout: 60_000 }).toHaveLength(3);
    expect([existsSync(path), taken]).toEqual([true, 'EADDRINUSE']);
  });

  test('if no process can hold the port, the models lead nowhere until one can', async ({
    editor,
    endpoint,
  }) => {
    await editor.setUpRemoteChat();
    const [model] = chatGroupOf(editor).models;
    const folder = readdirSync(editor.extensions).find((it) => it.startsWith('toolmend.'));
    const script = join(editor.extensions, folder, 'dist/port-keeper.cjs');
    const source = readFileSync(script);
    onTestFinished(() => writeFileSync(script, source));
    writeFileSync(script, 'process.exit(3)');
    execFileSync('pkill', ['-KILL', '-f', script]);
    await expect.poll(editor.notices).toContain("could not start the chat's gateway");
    const nowhere = { ...model, url: model.url.replace(/:\d+/, ':0') };
    await expect.poll(() => chatGroupOf(editor).models).toEqual([nowhere]);

    writeFileSync(script, source);
    await editor.reloadWindow();
    await expect.poll(() => chatGroupOf(editor).models).toEqual([model]);
    await editor.wakeCopilot();
    endpoint.script({ text: 'Back again.' });
    await editor.ask('Hello.', GATEWAY_MODEL, 'copilot');
    await expect.poll(editor.chatText).toContain('Back again.');
  });

  test('the chat outlasts a second window, and a restart that finds its port taken', async ({
    editor,
    endpoint,
  }) => {
    await editor.setUpRemoteChat();
    const {
      apiKey,
      models: [{ url }],
    } = chatGroupOf(editor);
    const folder = join(editor.home, 'second');
    mkdirSync(folder, { recursive: true });
    async function expectRepair(window, path) {
      endpoint.script(call('create', `{"path": "${path}", "file_text": "written",}`));
      await window.ask('Write it.', GATEWAY_MODEL, 'copilot');
      expect(existsSync(path), await window.chatText()).toBe(true);
    }
    const second = await editor.openWindow(folder);
    await expectRepair(second, join(folder, 'second.txt'));
    await second.closeWindow();
    await expectRepair(editor, join(editor.workspace, 'first.txt'));
    expect(chatGroupOf(editor).models[0].url).toBe(url);

    await editor.pickModel('Toolmend', 'mock-7b');
    // The open file must not delay the move. A reload stores the tab and the chosen model.
    await editor.command('workbench.action.openLanguageModelsJson');
    await editor.reloadWindow();
    // The prompt below waits for its model, and would open a sign-in dialog in a later test.
    onTestFinished(closeEditor);
    const seen = [];
    let typed = Promise.resolve();
    await editor.restart(async () => {
      // A program that never answers takes the longest to be noticed.
      const listen = () =>
        startServer(({ request }) => seen.push(request), Number(new URL(url).port));
      // The port's keeper outlives the editor's server by a moment.
      const other = await until('the port to be free', () => listen().catch(() => undefined));
      onTestFinished(other.close);
      // The chat takes a prompt before any extension has started.
      typed = editor.typePrompt('A secret.');
    });
    await typed;
    await editor.page.locator('.interactive-request', { hasText: 'A secret.' }).waitFor();
    await expect.poll(editor.notices, { timeout: 60_000 }).toContain('moved to a new port');
    expect(chatGroupOf(editor).models[0].url).not.toBe(url);
    expect(chatGroupOf(editor).apiKey).not.toBe(apiKey);
    await expectRepair(editor, join(editor.workspace, 'restarted.txt'));
    expect(new Set(seen.map(({ method }) => method))).toEqual(new Set(['GET']));
    expect(new Set(seen.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
  });
});

// code-server lacks the Agents window's own layout, but applies its rules to a window with this flag.
test("loads under the Agents window's rules, and repairs a call there", async ({
  editor,
  endpoint,
}) => {
  const folder = join(editor.home, 'agents');
  mkdirSync(folder, { recursive: true });
  const window = await editor.openWindow(folder, { isSessionsWindow: 'true' });
  onTestFinished(window.closeWindow);
  const loaded = await window.evaluate((vscode) => vscode.extensions.all.map(({ id }) => id));
  expect(loaded).toContain('toolmend.toolmend');
  expect(loaded).not.toContain('local.careless');

  endpoint.script(notes('{"tags": "a",}'));
  await expect.poll(window.modelIds).toEqual(['mock-7b']);
  expect((await window.request()).calls).toEqual([{ tags: ['a'] }]);
  await expect.poll(editor.recorded).toMatchObject([{ outcome: 'repaired' }]);
  await window.command('toolmend.showStatistics');
  await window.webview(/ in 1 call$/);
});

describe("through a stand-in for a desktop window's bridge", () => {
  test("a chat has the endpoint's fields, patches and reasoning, and a hopeless call costs three requests", async ({
    editor,
    endpoint,
  }) => {
    const vscodeFolder = join(provideEditor()[1], '../../../lib/vscode');
    const port = await editor.evaluate(startBridge, vscodeFolder, 'toolmend');
    const [mock, other] = editor.groups();
    // Without `thinking`, the harness does not call a Responses endpoint itself.
    const bridge = customGroup('Bridge', 'gpt-5.4', `http://127.0.0.1:${port}/responses`, {
      thinking: true,
    });
    await editor.setGroups([{ ...mock, ...ownFields }, other, bridge]);
    await editor.configure(DIRECT_ENDPOINTS, true);
    await expectSoundChat(editor, endpoint, { vendor: 'customendpoint', id: 'gpt-5.4' });
  });

  test.for([
    { fault: 'a wrong key', replies: [failure(401, 'No.')], reason: /needs an API key/ },
    {
      fault: 'a server that fails',
      replies: Array(4).fill(failure(500, 'Boom')),
      reason: /failed \(HTTP 500\).*`Boom`/,
    },
  ])(
    'the harness is told of $fault in text, and any other caller by an error',
    async ({ replies, reason }, { editor, endpoint }) => {
      endpoint.script(...replies, ...replies);
      const told = await editor.request({ includeEncryptedThinking: true });
      expect(told).toEqual({ text: expect.stringMatching(reason), calls: [] });
      expect(await editor.request()).toEqual({
        text: '',
        calls: [],
        error: expect.stringMatching(reason),
      });
      expect(endpoint.requests).toHaveLength(2 * replies.length);
    },
  );
});

describe('with a model that is not behind Toolmend', () => {
  async function toldOf(editor, endpoint, ...replies) {
    await editor.configure(DIRECT_ENDPOINTS, true);
    endpoint.script(...replies);
    await editor.ask('Go.', OTHER_MODEL, 'copilot');
    return toldIn(endpoint.requests.at(-1));
  }

  test("the hook repairs and denies calls to an extension's tool", async ({ editor, endpoint }) => {
    await editor.command('toolmend.installHook');
    onTestFinished(() => editor.command('toolmend.uninstallHook'));
    const told = await toldOf(
      editor,
      endpoint,
      notes({ tags: 'a', limit: null }),
      notes({ folder: 'work' }),
    );
    expect(await editor.ran()).toEqual([{ tags: ['a'] }]);
    expect(told).toEqual(['done', expect.stringContaining('"tags" is required')]);
    await expect.poll(editor.recorded).toMatchObject([
      { source: 'hook', outcome: 'repaired', fate: 'ran', schemaOrigin: 'editor' },
      { source: 'hook', outcome: 'refused', fate: 'withheld' },
    ]);
  });

  test('a failed edit gets its hint, which Detail shows', async ({ editor, endpoint }) => {
    await editor.command('toolmend.installHook');
    onTestFinished(() => editor.command('toolmend.uninstallHook'));
    const path = join(editor.workspace, 'prices.js');
    writeFileSync(path, 'const total = price * count;\n');
    await toldOf(
      editor,
      endpoint,
      call('edit', { path, old_str: 'const totl = price * count;', new_str: 'x' }),
    );
    expect(JSON.stringify(endpoint.requests.at(-1))).toContain('1|const total = price * count;');
    await expect.poll(editor.recorded).toMatchObject([{ cause: 'edit-not-found' }]);
    await editor.command('toolmend.showCall', (await editor.recorded())[0].id);
    await expect
      .poll(() => editor.pageText('edit'))
      .toMatch(/hint for the model\s+Toolmend, on the call/i);
  });

  test('the example tool checks its own input', async ({ editor, endpoint }) => {
    expect(existsSync(join(editor.home, '.copilot/hooks/toolmend.json'))).toBe(false);
    const told = await toldOf(
      editor,
      endpoint,
      call('average', { values: 1 }),
      call('average', { numbers: '[2, "4"]' }),
    );
    expect(told).toEqual([expect.stringContaining('"numbers" is required'), '3']);
  });
});
