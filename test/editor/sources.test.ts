import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { provideEditor } from '../../scripts/editor/provision.mjs';
import { modelFacingName } from '../../src/agents/copilot-chat/tool-names';
import { snapshotOf } from '../support/schemas';
import { runCopilot } from './support/copilot-cli';
import { OTHER_MODEL as other, useEditor, withOtherModel } from './support/suite';

const suite = useEditor((endpoint) => ({
  ...withOtherModel(endpoint),
  prepare({ home, workspace, extensions }) {
    cpSync('examples/participant', join(extensions, 'example.toolmend-example-participant-1.0.0'), {
      recursive: true,
    });
    const events = readFileSync('test/logs/copilot-cli-events.jsonl', 'utf8').replaceAll(
      '"2026-',
      '"2020-',
    );
    writeFile(
      join(home, '.copilot/session-state/ours/events.jsonl'),
      events.replaceAll('/home/dev/project', workspace),
    );
    writeFile(
      join(home, '.copilot/session-state/theirs/events.jsonl'),
      events.replaceAll('call_', 'other_'),
    );
  },
}));

let seen = new Set();

/** The calls that the history has gained since the last `settle`. */
async function newCalls() {
  const file = join(suite.editor.home, 'export.jsonl');
  await suite.editor.withFile('toolmend.export', file);
  await suite.editor.command('notifications.clearAll');
  const lines = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return lines.filter(({ type, id }) => type === 'call' && !seen.has(id));
}

async function expectNew(expected) {
  await expect.poll(newCalls, { timeout: 30_000, interval: 300 }).toMatchObject(expected);
  seen = new Set([...seen, ...(await newCalls()).map(({ id }) => id)]);
}

const call = (raw, name = 'find_notes') => ({ calls: [[name, raw]] });

test("starts with this workspace's recent chats, which raise no alarm", async () => {
  const { editor } = suite;
  await expectNew([
    {
      source: 'observed',
      outcome: 'valid',
      fate: 'ran',
      model: 'mock-model',
      schemaOrigin: 'snapshot',
    },
    { outcome: 'refused', fate: 'rejected', result: '"path": Expected string, received array' },
    { outcome: 'unchecked', fate: 'rejected', rawState: 'lost' },
    { outcome: 'refused', fate: 'rejected' },
  ]);
  expect(await editor.page.getByRole('button', { name: /unseen tool call/ }).isVisible()).toBe(
    false,
  );
  await editor.begin('toolmend.showSources');
  const dialog = editor.page.getByRole('dialog');
  await expect
    .poll(() => dialog.innerText())
    .toMatch(/transcripts: watched[^]*runtime sessions in this workspace: watched/);
  await editor.screenshot('sources');
  await editor.page.keyboard.press('Escape');
});

test("shows the calls that Copilot's chat hides, with no set-up", async () => {
  const { editor, endpoint } = suite;
  endpoint.script(
    call('{"tags": ["a"]}'),
    call('{"tags": "a"}'),
    call('{"tags": ["a"],}'),
    call('{"isRegexp": false}', 'grep_search'),
  );
  await editor.ask('Find my notes.', other);
  expect(await editor.ran()).toEqual([{ tags: ['a'] }]);
  await expectNew([
    { source: 'observed', outcome: 'valid', fate: 'ran' },
    {
      outcome: 'repaired',
      fate: 'rejected',
      model: other.id,
      watched: true,
      input: { tags: ['a'] },
      schemaOrigin: 'editor',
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
  expect(await detail.locator('main').innerText()).toMatch(
    /only watched[^]*schema that the editor listed[^]*would be told/i,
  );
  expect((await editor.rowTexts()).join()).toContain('could be repaired');
  await editor.screenshot('observed');
});

test("the shipped snapshot has Copilot Chat's tools as it sends them", async () => {
  const builtIn = suite.endpoint.requests[0].tools.filter(
    (tool) => !/^(?:find_notes|example_)/.test(tool.function.name),
  );
  await expect(snapshotOf(builtIn)).toMatchFileSnapshot('../../src/agents/copilot-chat/tools.json');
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

test('a call that an endpoint and a log both saw appears once', async () => {
  const { editor, endpoint } = suite;
  endpoint.script(call('{"tags": "b",}'));
  await editor.ask('Find my notes.');
  // A later call from the logs shows that they have been read past the first.
  endpoint.script(call('{"tags": ["c"]}'));
  await editor.ask('Find more.', other);
  await editor.ran();
  await expectNew([
    { source: 'endpoint', outcome: 'repaired', fate: 'ran' },
    { source: 'observed', raw: '{"tags":["c"]}' },
  ]);
});

test.each([
  ['endpoint', undefined],
  ['observed', other],
])("reads Copilot's own wording of failures: %s", async (source, model) => {
  const { editor, endpoint } = suite;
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
    [edit({ oldString: 'x' }), { cause: 'other' }],
    [edit({ filePath: `${filePath}.gone`, oldString: 'a' }), { cause: 'path-not-found' }],
  ];
  endpoint.script(...steps.map(([[name, input]]) => call(JSON.stringify(input), name)));
  await editor.ask('Edit my notes.', model);
  await expectNew(steps.map(([, want]) => Object.assign({ source, agent: 'copilot-chat' }, want)));
});

test.each([
  ['endpoint', undefined],
  ['observed', other],
])("shows a sub-agent's call once: %s", async (source, model) => {
  const { editor, endpoint } = suite;
  endpoint.script(
    call('{"prompt": "Look around.", "description": "Look"}', 'runSubagent'),
    call(JSON.stringify({ path: editor.workspace }), 'list_dir'),
  );
  await editor.ask('Have a sub-agent look.', model);
  // A later call from the logs shows that they have been read past these.
  endpoint.script(call('{"tags": ["d"]}'));
  await editor.ask('Find more.', other);
  await editor.ran();
  const tools = async () =>
    (await newCalls()).map((it) => `${it.source} ${it.tool} ${Boolean(it.result)}`).toSorted();
  await expect
    .poll(tools, { timeout: 30_000, interval: 300 })
    .toContain('observed find_notes true');
  expect((await tools()).filter((it) => !it.includes('find_notes'))).toEqual([
    expect.stringContaining(`${source} list_dir`),
    `${source} runSubagent true`,
  ]);
  await expectNew([{}, {}, {}]);
});

test("the API reads a built-in tool's failure", async () => {
  await suite.editor.evaluate(async (vscode) => {
    const api = await vscode.extensions.getExtension('toolmend.toolmend').activate();
    await api.invokeTool('copilot_listDirectory', { input: { path: 'src' } }).catch(() => {});
  });
  await expectNew([{ source: 'api', fate: 'failed', cause: 'path-not-absolute' }]);
});

test("wraps another vendor's model, with repairs and private retries", async () => {
  const { editor, endpoint } = suite;
  await editor.begin('toolmend.wrapVendors');
  await editor.page
    .locator('.quick-input-list .monaco-list-row', { hasText: other.vendor })
    .click();
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  endpoint.script(call('{"folder": "x"}'), {
    ...call('{"tags": "a"}'),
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
  await expectNew([
    { source: 'wrapped', outcome: 'refused' },
    { source: 'wrapped', outcome: 'repaired', fate: 'ran', model: other.id },
  ]);
});

test("warns of billing before it wraps Copilot's models", async () => {
  await suite.editor.configure('toolmend.wrapVendors', ['copilot']);
  await expect.poll(suite.editor.notices).toMatch(/may each be billed/);
  await suite.editor.configure('toolmend.wrapVendors');
});

test('the example participant gets a retry message, then a repair, through invokeTool', async () => {
  const { editor, endpoint } = suite;
  await editor.evaluate(async (vscode, probe) => {
    const api = await vscode.extensions.getExtension('toolmend.toolmend').activate();
    probe.recorded = [];
    api.onDidRecordCall(({ outcome }) => probe.recorded.push(outcome));
  });
  endpoint.script(
    call('{"values": 1}', 'example_add'),
    call('{"numbers": ["2", 3]}', 'example_add'),
  );
  await editor.ask('@sums Add them.', other);
  const told = endpoint.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);
  expect(told).toEqual([expect.stringContaining('"numbers" is required'), '5']);
  expect(await editor.evaluate((_, probe) => probe.recorded)).toEqual(['refused', 'repaired']);
  await expectNew([
    { source: 'api', fate: 'withheld' },
    { source: 'api', fate: 'ran', result: '5', model: other.id },
  ]);

  endpoint.script(call('{"numbers": "[4]",}', 'example_add'));
  await editor.ask('@sums Add them.');
  await expectNew([{ source: 'endpoint', outcome: 'repaired', fate: 'ran', result: '4' }]);
});

test("the hook's calls reach the panel once, with what the runtime's log adds", async () => {
  const { editor, endpoint } = suite;
  await editor.command('toolmend.installHook');
  const told = await runCopilot(editor, endpoint, [
    ['demo-tag_items', '{"items": "a"}'],
    ['view', '{"path": "/x"'],
  ]);
  expect(told[0]).toBe('got {"items":["a"]}');
  await expectNew([
    { source: 'hook', outcome: 'repaired', fate: 'ran', model: 'mock-7b' },
    { source: 'observed', rawState: 'lost' },
  ]);
  await editor.command('toolmend.uninstallHook');
  expect(existsSync(join(editor.home, '.copilot/hooks'))).toBe(false);
});

test('reads no log when told not to, and imports one on request', async () => {
  const { editor, endpoint } = suite;
  await editor.configure('toolmend.observeLogs', false);
  await runCopilot(editor, endpoint, [['view', '{}']]);
  await editor.withFile('toolmend.import', resolve('test/logs/claude-code-session.jsonl'));
  await expect.poll(editor.notices).toMatch(/Imported 4 calls .*Claude Code/);
  await expectNew(Array(4).fill({ source: 'imported', tool: 'Read', schemaOrigin: 'log' }));
  await editor.withFile('toolmend.import', resolve('LICENSE'));
  await expect.poll(editor.notices).toMatch(/LICENSE could not be imported. None of its lines/);
});
