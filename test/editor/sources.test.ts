import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { provideEditor } from '../../scripts/editor/provision.mjs';
import { modelFacingName } from '../../src/agents/copilot-chat/tool-names';
import { runCopilot } from '../support/copilot-cli';
import { snapshotOf } from '../support/schemas';
import { call, notes, OTHER_MODEL as other, test, toldIn } from './support/suite';

test("shows the calls that Copilot's chat hides, with no set-up", async ({ editor, endpoint }) => {
  endpoint.script(
    notes('{"tags": ["a"]}'),
    notes('{"tags": "a"}'),
    notes('{"tags": ["a"],}'),
    call('grep_search', '{"isRegexp": false}'),
  );
  await editor.ask('Find my notes.', other);
  expect(await editor.ran()).toEqual([{ tags: ['a'] }]);
  await expect.poll(editor.recorded).toMatchObject([
    { source: 'observed', outcome: 'valid', fate: 'ran' },
    {
      outcome: 'repaired',
      fate: 'rejected',
      model: other.id,
      watched: true,
      input: { tags: ['a'] },
    },
    { outcome: 'unchecked', rawState: 'lost' },
    {
      tool: 'grep_search',
      outcome: 'refused',
      result: expect.stringContaining("property 'query'"),
    },
  ]);
  await editor.page.getByRole('button', { name: /3 unseen tool calls/ }).waitFor();
  await editor.command('toolmend.showCall');
  const detail = await editor.webview('grep_search');
  expect(await detail.locator('main').innerText()).toMatch(/only watched[^]*would be told/i);
  expect((await editor.rowTexts()).join()).toContain('could be repaired');
  await editor.screenshot('observed');
});

test("the shipped snapshot has Copilot Chat's tools as it sends them", async ({
  editor,
  endpoint,
}) => {
  await editor.ask('Hello.', other);
  const builtIn = endpoint.requests[0].tools.filter(
    (tool) => !/^(?:find_notes|pick_one|average|example_)/.test(tool.function.name),
  );
  // Logs of older releases call tools that are no longer sent.
  const retired = Object.entries(
    JSON.parse(readFileSync('src/agents/copilot-chat/tools.json', 'utf8')),
  )
    .filter(([name]) => !builtIn.some((tool) => tool.function.name === name))
    .map(([name, parameters]) => ({ function: { name, parameters } }));
  expect(builtIn.length).toBeGreaterThan(retired.length);
  await expect(snapshotOf([...builtIn, ...retired])).toMatchFileSnapshot(
    '../../src/agents/copilot-chat/tools.json',
  );
});

test('the shipped snapshot has the tools that only some models get', async () => {
  const sent = JSON.parse(readFileSync('src/agents/copilot-chat/tools.json', 'utf8'));
  const manifest = join(provideEditor()[1], '../../../lib/vscode/extensions/copilot/package.json');
  const others = JSON.parse(readFileSync(manifest, 'utf8'))
    .contributes.languageModelTools.map(({ name, inputSchema: parameters }) => ({
      function: { name: modelFacingName(name), parameters },
    }))
    .filter(({ function: { name, parameters } }) => parameters && !(name in sent));
  await expect(snapshotOf(others)).toMatchFileSnapshot(
    '../../src/agents/copilot-chat/optional/tools.json',
  );
});

test('a call that an endpoint and a log both saw appears once', async ({ editor, endpoint }) => {
  endpoint.script(notes('{"tags": "b",}'));
  await editor.ask('Find my notes.');
  // A later call from the logs shows that they have been read past the first.
  endpoint.script(notes('{"tags": ["c"]}'));
  await editor.ask('Find more.', other);
  await editor.ran();
  await expect.poll(editor.recorded).toMatchObject([
    { source: 'endpoint', outcome: 'repaired', fate: 'ran' },
    { source: 'observed', raw: '{"tags":["c"]}' },
  ]);
});

test.for([
  { source: 'endpoint', model: undefined },
  { source: 'observed', model: other },
])(
  "reads Copilot's own wording of failures: $source",
  async ({ source, model }, { editor, endpoint }) => {
    const filePath = join(editor.workspace, `${source}.txt`);
    writeFile(filePath, 'ERROR while calling tool: ENOENT\ntwo\ntwo\n');
    const read = (path) => ['read_file', { filePath: path, startLine: 1, endLine: 9 }];
    const edit = (input) => ['replace_string_in_file', { filePath, newString: 'x', ...input }];
    const steps = [
      [read(filePath), { fate: 'ran' }],
      [read(`${filePath}.gone`), { cause: 'path-not-found' }],
      [read('notes.txt'), { cause: 'path-not-absolute' }],
      [['create_file', { filePath, content: 'x' }], { cause: 'already-exists' }],
      [edit({ oldString: 'absent' }), { cause: 'edit-not-found' }],
      [edit({ oldString: 'two' }), { cause: 'edit-not-unique' }],
      [edit({ oldString: 'x' }), { cause: 'edit-no-change' }],
      [edit({ filePath: `${filePath}.gone`, oldString: 'a' }), { cause: 'path-not-found' }],
    ];
    endpoint.script(...steps.map(([[name, input]]) => call(name, input)));
    await editor.ask('Edit my notes.', model);
    await expect
      .poll(editor.recorded)
      .toMatchObject(
        steps.map(([, want]) => Object.assign({ source, agent: 'copilot-chat' }, want)),
      );
  },
);

test.for([
  { source: 'endpoint', model: undefined },
  { source: 'observed', model: other },
])("shows a sub-agent's call once: $source", async ({ source, model }, { editor, endpoint }) => {
  endpoint.script(
    call('runSubagent', '{"prompt": "Look around.", "description": "Look"}'),
    call('list_dir', { path: editor.workspace }),
  );
  await editor.ask('Have a sub-agent look.', model);
  // A later call from the logs shows that they have been read past these.
  endpoint.script(notes('{"tags": ["d"]}'));
  await editor.ask('Find more.', other);
  await editor.ran();
  const tools = async () =>
    (await editor.recorded())
      .map((it) => `${it.source} ${it.tool} ${Boolean(it.result)}`)
      .toSorted();
  await expect.poll(tools).toContain('observed find_notes true');
  expect((await tools()).filter((it) => !it.includes('find_notes'))).toEqual([
    expect.stringContaining(`${source} list_dir`),
    `${source} runSubagent true`,
  ]);
});

test("the API reads a built-in tool's failure", async ({ editor }) => {
  await editor.evaluate(async (vscode) => {
    const api = await vscode.extensions.getExtension('toolmend.toolmend').activate();
    await api.invokeTool('copilot_listDirectory', { input: { path: 'src' } }).catch(() => {});
  });
  await expect
    .poll(editor.recorded)
    .toMatchObject([{ source: 'api', fate: 'failed', cause: 'path-not-absolute' }]);
});

test("wraps another vendor's model, with repairs and private retries", async ({
  editor,
  endpoint,
}) => {
  editor.changedSettings.add('toolmend.wrapVendors');
  // The remote chat's group has the same vendor, and its model is Toolmend's already.
  await editor.setUpRemoteChat();
  await expect.poll(() => editor.modelIds(other.vendor)).toHaveLength(2);
  await editor.begin('toolmend.wrapVendors');
  await editor.page
    .locator('.quick-input-list .monaco-list-row', { hasText: `${other.vendor}1 model` })
    .click();
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  endpoint.script(notes('{"folder": "x"}'), {
    ...notes('{"tags": "a"}'),
    reasoning: 'A wrapped thought.',
  });
  await editor.ask('Find my notes.', { vendor: 'toolmend', id: `${other.vendor}/${other.id}` });
  expect(await editor.ran()).toEqual([{ tags: ['a'] }]);
  expect(endpoint.requests[1].messages.at(-1).content).toContain('"tags" is required');
  expect(
    await editor.evaluate(async (vscode) =>
      (await vscode.lm.selectChatModels()).map(({ name }) => name),
    ),
  ).toContain('Other (Toolmend)');
  await expect.poll(editor.recorded).toMatchObject([
    { source: 'wrapped', outcome: 'refused' },
    { source: 'wrapped', outcome: 'repaired', fate: 'ran', model: other.id },
  ]);
});

test("warns of billing before it wraps Copilot's models", async ({ editor }) => {
  await editor.configure('toolmend.wrapVendors', ['copilot']);
  await expect.poll(editor.notices).toMatch(/may each be billed/);
});

test('the example participant gets a retry message, then a repair, through invokeTool', async ({
  editor,
  endpoint,
}) => {
  await editor.evaluate(async (vscode, probe) => {
    const api = await vscode.extensions.getExtension('toolmend.toolmend').activate();
    probe.recorded = [];
    api.onDidRecordCall(({ outcome }) => probe.recorded.push(outcome));
  });
  endpoint.script(
    call('example_add', '{"values": 1}'),
    call('example_add', '{"numbers": ["2", 3]}'),
  );
  await editor.ask('@sums Add them.', other);
  const told = toldIn(endpoint.requests.at(-1));
  expect(told).toEqual([expect.stringContaining('"numbers" is required'), '5']);
  expect(await editor.evaluate((_, probe) => probe.recorded)).toEqual(['refused', 'repaired']);
  endpoint.script(call('example_add', '{"numbers": "[4]",}'));
  await editor.ask('@sums Add them.');
  await expect.poll(editor.recorded).toMatchObject([
    { source: 'api', fate: 'withheld' },
    { source: 'api', fate: 'ran', result: '5', model: other.id },
    { source: 'endpoint', outcome: 'repaired', fate: 'ran', result: '4' },
  ]);
});

test("the hook's calls reach the panel once, with what the runtime's log adds", async ({
  editor,
  endpoint,
}) => {
  await editor.command('toolmend.installHook');
  const told = await runCopilot(editor, endpoint, [
    ['demo-tag_items', '{"items": "a"}'],
    ['view', '{"path": "/x"'],
  ]);
  expect(told[0]).toBe('got {"items":["a"]}');
  await expect.poll(editor.recorded).toMatchObject([
    { source: 'hook', outcome: 'repaired', fate: 'ran', model: 'mock-7b' },
    { source: 'observed', rawState: 'lost' },
  ]);
  await editor.command('toolmend.uninstallHook');
  expect(existsSync(join(editor.home, '.copilot/hooks'))).toBe(false);
});

test('says what is watched', async ({ editor }) => {
  await editor.begin('toolmend.showSources');
  await expect
    .poll(() => editor.dialog.innerText())
    .toMatch(/transcripts: watched[^]*runtime sessions in this workspace: watched/);
  await editor.screenshot('sources');
  await editor.page.keyboard.press('Escape');
});
