import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { sampleText } from '../support/agent-logs';
import { callOf, openHistory } from '../support/records';
import { startGateway } from './support/gateway';
import { lintCodes, writeManifest } from './support/manifest';
import { replaysOf, twoChains } from './support/replays';
import { call, notes, OTHER_MODEL, test } from './support/suite';

// A reload is slow, so each test has several things outlast one.

test('replays, the table, the grouping and the badge come back, and logs from before raise no alarm', async ({
  editor,
}) => {
  const { pages, open, start } = replaysOf(editor);
  const unseen = (count) => editor.page.getByRole('button', { name: `${count} unseen tool call` });
  const folder = join(editor.toolmendHome, 'history');
  async function addFailure(count) {
    const facts = {
      tool: 'other',
      source: 'hook',
      fate: 'failed',
      cause: 'other',
      workspace: editor.workspace,
    };
    openHistory(folder).add(callOf(`{"path":"${count}"}`, facts));
    await unseen(count).waitFor();
  }
  await addFailure(1);
  const oldFiles = readdirSync(folder).map((it) => join(folder, it));
  const age = (days) => {
    const time = new Date(Date.now() - days * 86_400_000);
    for (const file of oldFiles) utimesSync(file, time, time);
  };
  // So that later calls go into another file.
  age(2);
  await addFailure(2);
  await editor.importCalls(...twoChains());

  const first = await start('toolmend.replay', 'first', 'captured');
  const second = await start('toolmend.replay', 'second', 'captured');
  await editor.edit(first.args, '"content":"first"', '"path":"private-edit",');
  await editor.edit(second.schema, '"path"\n', '"tags"\n');
  await start('toolmend.replayAll', 'second', 'being edited');
  await expect.poll(pages).toContain('1 unchanged, 3 now refused');
  await editor.command('workbench.action.files.saveAll');
  await editor.command('toolmend.groupByChat');
  onTestFinished(() => editor.command('toolmend.ungroup'));

  await editor.reloadWindow(() => {
    age(40);
    const events = sampleText('copilot-cli-events.jsonl').replace(
      /"timestamp":"[^"]*"/g,
      `"timestamp":"${new Date().toISOString()}"`,
    );
    const logOf = (name) => join(editor.home, '.copilot/session-state', name, 'events.jsonl');
    writeFile(
      logOf('ours'),
      events.replaceAll('/home/dev/project', editor.workspace).replaceAll('call_', 'ours_'),
    );
    writeFile(logOf('theirs'), events.replaceAll('call_', 'theirs_'));
  });

  await editor.begin('toolmend.testEndpoint');
  await editor.quickInput.getByText('Without the long prompt').waitFor();
  await editor.page.keyboard.press('Escape');
  await expect.poll(pages).toContain('1 unchanged, 3 now refused');
  expect(await open(first.args)).toBe('{"path":"private-edit",}');
  await editor.edit(first.args, ',}', '}');
  await expect.poll(pages).toMatch(/Was\s+refused, now\s+valid\s+alpha/);
  await open(second.args);
  await expect.poll(pages).toMatch(/Was\s+valid, now\s+refused\s+beta/);
  await expect
    .poll(async () => (await editor.recorded()).filter(({ source }) => source === 'observed'))
    .toMatchObject([
      { outcome: 'valid', fate: 'ran', model: 'mock-model', schemaOrigin: 'snapshot' },
      { outcome: 'refused', fate: 'rejected', result: '"path": Expected string, received array' },
      { outcome: 'unchecked', fate: 'rejected', rawState: 'lost' },
      { outcome: 'refused', fate: 'rejected' },
    ]);
  await editor.command('toolmend.calls.focus');
  await editor.page
    .getByRole('treeitem', { name: /^Chat,/ })
    .first()
    .waitFor();
  await unseen(1).waitFor();
  await editor.screenshot('reloaded');
  await editor.command('toolmend.markAllSeen');
  await unseen(1).waitFor({ state: 'hidden' });
});

test('with the server down, every call is as it was, the chat says why, and the lint and the gateways come back', async ({
  editor,
  endpoint,
}) => {
  const showDemoOnce = () =>
    editor.evaluate(
      (_, probe, path) => probe.require(path).activate(),
      join(editor.extensions, 'demo-launcher/main.cjs'),
    );
  writeFile(
    join(editor.extensions, 'demo-launcher/main.cjs'),
    readFileSync(resolve('scripts/editor/demo-launcher.cjs'), 'utf8'),
  );
  await showDemoOnce();
  await editor.setUpRemoteChat();
  const address = await startGateway(editor, endpoint.url);
  const read = call('read_file', { filePath: 'gone.txt', startLine: 1, endLine: 2 });
  endpoint.script(read);
  await editor.ask('Read it.', OTHER_MODEL);
  const quoted =
    'Voici.\n<tool_call>{"name":"find_notes","arguments":{"tags":[]}}</tool_call>\nFin.';
  endpoint.script({ text: 'Let me read it.', finish: 'tool_calls' }, { text: quoted }, read);
  await editor.ask('Read it.');
  await expect
    .poll(async () =>
      (await editor.recorded()).filter(({ cause }) => cause === 'path-not-absolute'),
    )
    .toMatchObject([{ source: 'observed', model: OTHER_MODEL.id }, { source: 'endpoint' }]);
  await editor.newChat('copilot');
  await editor.pickModel('Toolmend', 'mock-7b');
  const file = join(editor.home, 'before.jsonl');
  await editor.withFile('toolmend.export', file);
  const before = await editor.exported();
  expect(before.filter(({ tool }) => tool === 'demo_find_notes')).toHaveLength(1);
  const manifest = writeManifest(editor);
  await editor.withFile('vscode.open', manifest, { preview: false });

  endpoint.close();
  await editor.reloadWindow();
  await expect.poll(() => lintCodes(editor, manifest)).toEqual(['array-items']);
  await showDemoOnce();
  const [{ url }] = editor.groups().at(-1).models;
  await expect.poll(async () => (await fetch(url)).status).toBe(401);
  await expect.poll(editor.selectedModel).toContain('mock-7b');
  await editor.typePrompt('Hello.');
  await expect.poll(editor.chatText).toContain('Nothing is listening there');
  await editor.withFile('toolmend.import', file);
  await expect.poll(editor.notices).toMatch(`Imported 0 calls`);
  expect(await editor.exported()).toEqual(before);
  await editor.command('toolmend.calls.focus');
  await expect
    .poll(async () => (await editor.rowTexts()).join())
    .toMatch(/call lost[^]*maybe quoted/);
  await editor.command('toolmend.showCall');
  await editor.webview('read_file');
  await editor.screenshot('reloaded-server-down');
  expect(await startGateway(editor, endpoint.url)).toBe(address);
  expect((await fetch(`http://${address}/healthz`)).status).toBe(200);

  await endpoint.reopen();
  endpoint.script(notes('{"tags": "reloaded",}'));
  await editor.typePrompt('Find my notes.');
  await expect.poll(editor.ran).toEqual([{ tags: ['reloaded'] }]);
});
