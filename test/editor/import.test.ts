import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { temporaryFolder } from '../support/records';
import { test } from './support/suite';

function folderWith(name, files) {
  const folder = join(temporaryFolder(), name);
  mkdirSync(join(folder, 'deep'), { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
  return folder;
}

test('imports a folder, and says what it skipped', async ({ editor }) => {
  const folder = folderWith('logs', { 'a.jsonl': '', 'cut.json': '{\n"a":', 'notes.md': 'Notes' });
  cpSync('test/logs/claude-code-session.jsonl', join(folder, 'deep', 'session.jsonl'));
  symlinkSync('..', join(folder, 'deep', 'up'));
  await editor.withFile('toolmend.import', folder);
  await expect
    .poll(editor.notices)
    .toMatch(
      /Imported 4 calls from 1 log in logs. 3 calls failed. Skipped 1 file that is empty.*cut.json: It/,
    );
  expect((await editor.exported()).at(-1).log).toEqual({
    file: join(folder, 'deep', 'session.jsonl'),
    line: 37,
  });

  await editor.withFile('toolmend.import', folderWith('idle', { 'a.jsonl': '' }));
  await expect.poll(editor.notices).toMatch(/There is no log in idle. Skipped 1 file/);
});

test('a folder can be chosen in the dialog', async ({ editor }) => {
  const folder = folderWith('chosen', {});
  cpSync('test/logs/vscode-export-chat.json', join(folder, 'chat.json'));
  await editor.begin('toolmend.import');
  const dialog = editor.page.locator('.quick-input-widget');
  await expect.poll(() => dialog.getByRole('textbox').inputValue()).toMatch(/^\//);
  // A listing that arrives late resets what was typed, and the dialog drops a click while it lists.
  await expect
    .poll(async () => {
      if (await dialog.isHidden()) return true;
      await dialog.getByRole('textbox').fill(`${folder}/`, { timeout: 2000 });
      await dialog.getByText('chat.json').waitFor({ timeout: 2000 });
      await dialog.getByRole('button', { name: 'Import' }).click({ timeout: 2000 });
      await dialog.waitFor({ state: 'hidden', timeout: 3000 });
      return true;
    })
    .toBe(true);
  await expect.poll(editor.notices).toMatch(/Imported 4 calls from 1 log in chosen/);
});

test('an exported call that no log told of is given no place in one', async ({ editor }) => {
  const files = { 'a.jsonl': '{"tool":"bare","raw":"{}","outcome":"valid","source":"api"}' };
  await editor.withFile('toolmend.import', folderWith('export', files));
  expect(await editor.exported()).toEqual([
    expect.not.objectContaining({ log: expect.anything() }),
  ]);
});

test('imports a log while none is watched, and says what is none', async ({ editor }) => {
  await editor.configure('toolmend.observeLogs', false);
  await editor.withFile('toolmend.import', resolve('test/logs/claude-code-session.jsonl'));
  await expect.poll(editor.notices).toMatch(/Imported 4 calls .*Claude Code/);
  expect(await editor.recorded()).toMatchObject(
    Array(4).fill({ source: 'imported', tool: 'Read', schemaOrigin: 'log' }),
  );
  await editor.withFile('toolmend.import', resolve('LICENSE'));
  await expect.poll(editor.notices).toMatch(/LICENSE could not be imported. None of its lines/);
});

test('an import brings calls from before a clearing, and says so when the history is off', async ({
  editor,
}) => {
  await editor.clearHistory();
  await editor.configure('toolmend.history.enabled', false);
  await editor.withFile('toolmend.import', resolve('test/logs/claude-code-session.jsonl'));
  await expect.poll(editor.notices).toMatch(/Imported 4 calls.*history is off/);
  expect(await editor.notices()).not.toMatch(/limit|cannot use/);
  expect(await editor.recorded()).toEqual([]);
});
