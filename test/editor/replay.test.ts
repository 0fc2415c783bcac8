import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { NO_TIME } from '../../src/model/call';
import { callOf, noteSchema } from '../support/records';
import { replaysOf, twoChains } from './support/replays';
import { test } from './support/suite';

const undated = () => callOf('{"path":"undated"}', { id: 'undated', model: '', time: NO_TIME });

function keptFiles({ toolmendHome }) {
  const folder = join(toolmendHome, 'replay');
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => path.endsWith('.json'));
}

const keptText = (editor) =>
  keptFiles(editor)
    .map((path) => readFileSync(path, 'utf8'))
    .join();
const keptArguments = (editor) => keptFiles(editor).filter((it) => !it.includes('schemas'));

test('Show Latest Problem says when there is none, and a call without a time is given no date', async ({
  editor,
}) => {
  const { pages } = replaysOf(editor);
  await editor.command('toolmend.showCall');
  await expect.poll(editor.notices).toContain('No call has been recorded yet');
  await editor.importCalls(undated());
  await editor.command('toolmend.showCall');
  await expect.poll(editor.notices).toContain('No recorded call has a problem');
  await expect.poll(pages).toMatch(/path\s+undated/);
  expect(await pages()).not.toMatch(/19(69|70)/);
  await expect.poll(editor.rowTexts).toEqual(['write · unknown: undatedwrite_note']);
});

test('each choice of the filter leaves as many calls as it says, and the filter can be seen', async ({
  editor,
}) => {
  await editor.importCalls(undated(), ...twoChains());
  await editor.command('toolmend.calls.focus');
  const heading = () => editor.page.locator('.pane-header', { hasText: 'Calls' }).textContent();
  await Promise.all([editor.command('toolmend.filter'), editor.pick('unknown model')]);
  await expect.poll(heading).toContain('1 of 5: unknown model');
  await editor.begin('toolmend.filter');
  await expect
    .poll(() => editor.page.locator('.quick-input-list').innerText())
    .toMatch(/failed\s*0 calls[^]*unknown\s*1 call/);
  await editor.screenshot('replay-filter');
  await editor.quickInput.locator('input:visible').first().fill('write_note');
  await expect.poll(() => editor.quickInput.innerText()).toMatch(/write_note\s*1 call/);
  await editor.pick('unknown model');
  await expect.poll(heading).not.toContain('of 5');
});

test('Detail follows whichever replay is edited, a table takes in later calls, and a saved schema can be picked again', async ({
  editor,
}) => {
  const { pages, start } = replaysOf(editor);
  await editor.importCalls(undated(), ...twoChains());
  await editor.command('toolmend.showCall', 'first');
  const first = await start('toolmend.replay', 'first', 'captured');
  const second = await start('toolmend.replay', 'second', 'captured');
  await expect.poll(pages).toMatch(/Was\s+valid, now\s+valid\s+beta/);
  await editor.edit(first.args, '"content":"first"', '"path":"private-edit"');
  await expect.poll(pages).toMatch(/Was\s+refused, now\s+valid\s+alpha/);
  await editor.edit(second.schema, '"path"\n', '"tags"\n');
  await expect.poll(pages).toMatch(/Was\s+valid, now\s+refused\s+beta/);
  await editor.screenshot('replay-two');

  await editor.rows().and(editor.page.locator('[aria-selected=true]')).click();
  await expect.poll(pages).toContain('The call was not run, because "path" is missing');

  await start('toolmend.replayAll', 'second', 'being edited');
  await expect.poll(pages).toContain('1 unchanged, 4 now refused');
  expect(await pages()).not.toMatch(/19(69|70)/);
  await editor.importCalls(callOf('{"path":"later","tags":[]}'));
  await expect.poll(pages).toContain('2 unchanged, 4 now refused');
  await (await editor.webview(/^All calls/)).getByRole('button', { name: /later/ }).click();
  await expect.poll(pages).toContain('The recorded arguments against');
  await editor.edit(first.args, '"}', '",}');
  await expect.poll(pages).toMatch(/Was\s+refused, now\s+repaired\s+alpha/);

  await editor.closeEditors();
  await expect.poll(pages).not.toContain('Replay of');
  expect((await start('toolmend.replayAll', 'first', 'you saved')).schema).toBe(second.schema);
  await expect.poll(pages).toContain('2 unchanged, 4 now refused');
});

test("asks before it uses another tool's schema, and follows a file that was closed", async ({
  editor,
}) => {
  const { pages, open } = replaysOf(editor);
  await editor.importCalls(...twoChains());
  const file = join(editor.workspace, 'tool.json');
  writeFileSync(file, JSON.stringify({ name: 'other', inputSchema: noteSchema }));
  await editor.begin('toolmend.replayAll', 'first');
  await editor.pick('schema file');
  await editor.pickFile(file);
  await editor.page.getByText('tool.json has no tool named write_note').waitFor();
  await editor.pick('other');
  await expect.poll(pages).toMatch(/4 unchanged\s+Against other in tool.json/);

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
  await expect.poll(pages).toContain('3 unchanged, 1 now valid');
});

test('a cleared call leaves Detail, the table, its editors and the disk', async ({ editor }) => {
  const { pages, start } = replaysOf(editor);
  await editor.configure('files.autoSave', 'off');
  await editor.importCalls(...twoChains());
  const { args } = await start('toolmend.replay', 'first', 'captured');
  await editor.edit(args, 'first', 'private-edit');
  await editor.command('workbench.action.files.saveAll');
  expect(keptText(editor)).toContain('private-edit');
  expect(new Set(keptFiles(editor).map((path) => statSync(path).mode & 0o777))).toEqual(
    new Set([0o600]),
  );
  await editor.begin('toolmend.copyBugReport', 'first');
  await expect.poll(editor.tabs).toContain('bug-report.md');
  await start('toolmend.replayAll', 'first', 'captured');
  await editor.edit(args, 'private-edit', 'unsaved');
  await expect.poll(pages).toContain('unsaved');

  await editor.clearHistory();
  await expect.poll(async () => (await editor.tabs()).join()).not.toMatch(/arguments|bug-report/);
  await expect.poll(pages).toContain('There are no calls to replay.');
  await expect.poll(pages).toContain('Select a call to see what the model sent.');
  await expect.poll(() => keptArguments(editor)).toEqual([]);
  expect(await editor.notices()).not.toContain('Failed');
  await editor.screenshot('replay-cleared');
});

test('with the history off, saved arguments stay off the disk, and a saved schema does not', async ({
  editor,
}) => {
  const { pages, start } = replaysOf(editor);
  await editor.importCalls(callOf('{"path":"off"}', { id: 'off' }));
  await editor.configure('toolmend.history.enabled', false);
  const { args, schema } = await start('toolmend.replay', 'off', 'captured');
  await editor.edit(args, 'off', 'private-edit');
  await editor.edit(schema, 'private notes', 'kept notes');
  await editor.command('workbench.action.files.saveAll');
  await expect.poll(pages).toContain('private-edit');
  expect(keptArguments(editor)).toEqual([]);
  await editor.clearHistory();
  expect(keptText(editor)).toContain('kept notes');
  expect(keptText(editor)).not.toContain('private-edit');
  for (const path of keptFiles(editor)) expect(statSync(path).mode & 0o777).toBe(0o600);
});
