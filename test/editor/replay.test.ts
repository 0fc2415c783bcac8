import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { callLines } from '../../src/history/format';
import { NO_TIME } from '../../src/history/record';
import { callOf, noteSchema } from '../support/records';
import { launchEditor } from './support/editor.mjs';

// The tests follow one user's session, each starting where the last one ended. No chat is needed.
let editor;
beforeAll(async () => {
  editor = await launchEditor({ settings: { 'files.autoSave': 'off' } });
  await editor.evaluate(async (vscode) => {
    await vscode.extensions.getExtension('toolmend.toolmend').activate();
    await vscode.commands.executeCommand('workbench.action.closeAuxiliaryBar');
  });
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail')
    await editor.screenshot(`failed-${task.name.replace(/\W+/g, '-').slice(0, 60)}`);
});
afterAll(() => editor?.close());

/** The text of every page on show. A frame that is being replaced counts as empty. */
async function pages() {
  const texts = editor.page
    .frames()
    .slice(1)
    .map((frame) =>
      frame.evaluate(() => document.querySelector('main')?.innerText ?? '').catch(() => ''),
    );
  return (await Promise.all(texts)).join('\n');
}

const tabs = () =>
  editor.evaluate((vscode) =>
    vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label)),
  );

/** Brings the editor with this name to the front. Gives its document's text. */
const open = (name) =>
  editor.evaluate(async (vscode, _, it) => {
    const tab = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .find(({ label }) => label === it);
    const options = { viewColumn: tab.group.viewColumn };
    return (await vscode.window.showTextDocument(tab.input.uri, options)).document.getText();
  }, name);

async function add(...calls) {
  const file = join(editor.workspace, 'calls.jsonl');
  writeFileSync(file, calls.map((call) => callLines(call, () => false)).join(''));
  await editor.withFile('toolmend.import', file);
}

/** Gives the names of the editors that it opens. */
async function start(command, id, choice) {
  const before = await tabs();
  await Promise.all([editor.command(command, id), editor.pick(choice)]);
  const added = (await tabs()).filter((name) => !before.includes(name));
  const named = (part) => added.find((name) => name.endsWith(`.${part}.json`));
  return { args: named('arguments'), schema: named('schema') };
}

function keptFiles() {
  const folder = join(editor.toolmendHome, 'replay');
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => path.endsWith('.json'));
}

/** Retried by `expect.poll` if a file is deleted while it reads. */
const keptText = () =>
  keptFiles()
    .map((path) => readFileSync(path, 'utf8'))
    .join();

async function clearHistory() {
  await editor.begin('toolmend.clearHistory');
  await editor.page.getByRole('dialog').getByRole('button', { name: 'Clear', exact: true }).click();
}

let first, second;

test('Show Latest Problem says when there is none', async () => {
  await editor.command('toolmend.showCall');
  await expect.poll(editor.notices).toContain('No call has been recorded yet');
  await add(callOf('{"path":"undated"}', { id: 'undated', model: '', time: NO_TIME }));
  await editor.command('toolmend.showCall');
  await expect.poll(editor.notices).toContain('No recorded call has a problem');
});

test('a call without a time is given no date', async () => {
  await expect.poll(pages).toMatch(/path\s+undated/);
  expect(await pages()).not.toMatch(/19(69|70)/);
  await expect.poll(editor.rowTexts).toEqual(['write · result unknown: undatedwrite_note']);
});

test('each figure opens as many calls as it says, under a filter that can be seen', async () => {
  await add(
    callOf('{"content":"first"}', { id: 'first', request: 'r', model: 'alpha' }),
    callOf('{"path":"second"}', { id: 'second', request: 'r', model: 'beta', fate: 'withheld' }),
    callOf('{"path":"fixed"}', { request: 'r', retry: 1, retryOf: 'first' }),
    callOf('{"path":"second"}', { request: 'r', retry: 1, retryOf: 'second' }),
  );
  await editor.command('toolmend.showStatistics');
  const page = await editor.webview('Statistics');
  const heading = () => editor.page.locator('.pane-header', { hasText: 'Calls' }).textContent();
  await page.getByRole('button', { name: '1 retries' }).click();
  await expect.poll(heading).toContain('1 of 5: retries');
  await page
    .getByRole('row', { name: /^unknown/ })
    .getByRole('button')
    .first()
    .click();
  await expect.poll(heading).toContain('1 of 5: unknown model');

  await editor.begin('toolmend.filter');
  await expect
    .poll(() => editor.page.locator('.quick-input-list').innerText())
    .toMatch(/valid\s*1 call[^]*refused\s*0 calls[^]*write_note\s*1 call/);
  await editor.screenshot('replay-filter');
  await editor.pick('unknown model');
  await expect.poll(heading).not.toContain('of 5');
  await editor.closeEditors();
  await editor.command('notifications.clearAll');
});

test('Detail follows whichever replay is edited, and a click on the selected row leaves it', async () => {
  await editor.command('toolmend.showCall', 'first');
  first = await start('toolmend.replay', 'first', 'captured');
  second = await start('toolmend.replay', 'second', 'captured');
  await expect.poll(pages).toMatch(/Was\s+valid, now\s+valid\s+beta/);
  await editor.edit(first.args, '"content":"first"', '"path":"private-edit"');
  await expect.poll(pages).toMatch(/Was\s+refused, now\s+valid\s+alpha/);
  await editor.edit(second.schema, '"path"\n', '"tags"\n');
  await expect.poll(pages).toMatch(/Was\s+valid, now\s+refused\s+beta/);
  await editor.screenshot('replay-two');

  await editor.rows().and(editor.page.locator('[aria-selected=true]')).click();
  await expect.poll(pages).toContain('The call was not run, because "path" is missing');
});

test('a table takes in later calls, and the replays beside it go on', async () => {
  await start('toolmend.replayAll', 'second', 'being edited');
  await expect.poll(pages).toContain('1 unchanged, 4 now refused');
  expect(await pages()).not.toMatch(/19(69|70)/);
  await add(callOf('{"path":"later","tags":[]}'));
  await expect.poll(pages).toContain('2 unchanged, 4 now refused');
  await (await editor.webview(/^All calls/)).getByRole('button', { name: /later/ }).click();
  await expect.poll(pages).toContain('The recorded arguments against');
  await editor.edit(first.args, '"}', '",}');
  await expect.poll(pages).toMatch(/Was\s+refused, now\s+repaired\s+alpha/);
});

test('replays, their saved edits and the table come back after a reload', async () => {
  await editor.command('workbench.action.files.saveAll');
  expect(keptText()).toContain('private-edit');
  expect(new Set(keptFiles().map((path) => statSync(path).mode & 0o777))).toEqual(new Set([0o600]));
  await editor.reloadWindow();
  await expect.poll(pages).toContain('2 unchanged, 4 now refused');
  expect(await open(first.args)).toBe('{"path":"private-edit",}');
  await editor.edit(first.args, ',}', '}');
  await expect.poll(pages).toMatch(/Was\s+refused, now\s+valid\s+alpha/);
  await open(second.args);
  await expect.poll(pages).toMatch(/Was\s+valid, now\s+refused\s+beta/);
  await editor.screenshot('replay-reloaded');
});

test('a saved schema can be picked again once its tab has closed', async () => {
  await editor.closeEditors();
  await expect.poll(pages).not.toContain('Replay of');
  expect((await start('toolmend.replayAll', 'first', 'you saved')).schema).toBe(second.schema);
  await expect.poll(pages).toContain('2 unchanged, 4 now refused');
  await editor.closeEditors();
});

test("asks before it uses another tool's schema, and follows a file that was closed", async () => {
  const file = join(editor.workspace, 'tool.json');
  writeFileSync(file, JSON.stringify({ name: 'other', inputSchema: noteSchema }));
  await editor.begin('toolmend.replayAll', 'first');
  await editor.pick('schema file');
  // The dialog overwrites what is typed before it has listed its folder.
  await editor.page.locator('.quick-input-list').getByText('tool.json').waitFor();
  await editor.pick(file);
  await editor.page.getByText('tool.json has no tool named write_note').waitFor();
  await editor.pick('other');
  await expect.poll(pages).toMatch(/6 unchanged\s+Against other in tool.json/);

  // The editor lets go of a document after three minutes, or at once when many others are opened.
  await open('tool.json');
  await editor.command('workbench.action.closeActiveEditor');
  const wasDropped = await editor.evaluate(async (vscode, _, path) => {
    const old = vscode.workspace.textDocuments.find(({ uri }) => uri.fsPath === path);
    const provider = { provideTextDocumentContent: () => '' };
    vscode.workspace.registerTextDocumentContentProvider('filler', provider);
    for (let n = 0; n < 70; n++)
      await vscode.workspace.openTextDocument(vscode.Uri.parse(`filler:/${n}`));
    await vscode.window.showTextDocument(vscode.Uri.file(path), { viewColumn: 2, preview: false });
    return old?.isClosed ?? true;
  }, file);
  expect(wasDropped).toBe(true);
  await editor.edit('tool.json', '["path"]', '[]');
  await expect.poll(pages).toContain('5 unchanged, 1 now valid');
});

test('a cleared call leaves Detail, the table, its editors and the disk', async () => {
  const { args } = await start('toolmend.replay', 'first', 'captured');
  await editor.edit(args, 'first', 'unsaved');
  await editor.begin('toolmend.copyBugReport', 'first');
  await expect.poll(tabs).toContain('bug-report.md');
  await expect.poll(pages).toContain('unsaved');
  expect(keptText()).toContain('private-edit');
  await clearHistory();
  await expect.poll(async () => (await tabs()).join()).not.toMatch(/arguments|bug-report/);
  await expect.poll(pages).toContain('There are no calls to replay.');
  await expect.poll(pages).toContain('Select a call to see what the model sent.');
  await expect.poll(keptFiles).toEqual([expect.stringContaining('schemas')]);
  expect(await editor.notices()).not.toContain('Failed');
  await editor.screenshot('replay-cleared');
  await editor.closeEditors();
});

test('with the history off, saved arguments stay off the disk', async () => {
  await add(callOf('{"path":"off"}', { id: 'off' }));
  await editor.configure('toolmend.history.enabled', false);
  const { args } = await start('toolmend.replay', 'off', 'captured');
  await editor.edit(args, 'off', 'private-edit');
  await editor.command('workbench.action.files.saveAll');
  await expect.poll(pages).toContain('private-edit');
  expect(keptFiles()).toEqual([expect.stringContaining('schemas')]);
  expect(keptText()).not.toContain('private-edit');
});
