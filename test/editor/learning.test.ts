import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { bash, chatLog } from '../support/chat-log';
import { test } from './support/suite';

test('Set Up Hints installs the hooks of the ticked agents, and removes the others', async ({
  editor,
}) => {
  const settings = join(editor.home, '.codex/hooks.json');
  async function toggleCodex() {
    await editor.begin('toolmend.setUpHints');
    const list = editor.page.locator('.quick-input-widget');
    await list.getByText('Codex', { exact: true }).click();
    await editor.screenshot('hints-set-up');
    await list.getByRole('button', { name: 'OK' }).click();
  }
  await toggleCodex();
  await editor.page
    .getByText(/enter \/hooks/)
    .first()
    .waitFor();
  expect(readFileSync(settings, 'utf8')).toContain('PreToolUse');
  await toggleCodex();
  await expect.poll(() => existsSync(settings)).toBe(false);
});

test("a problem's lesson is written after a preview, follows a new CLAUDE.md, and is removed again", async ({
  editor,
}) => {
  const calls = [bash('rg a --type tsx', 'rg: unrecognized file type: tsx', 2)];
  for (const chat of ['a', 'b', 'c']) {
    const log = join(editor.home, `${chat}.jsonl`);
    writeFileSync(
      log,
      chatLog(calls, { chat, cwd: editor.workspace, start: Date.now() - 3_600_000 }),
    );
    await editor.withFile('toolmend.import', log);
  }
  const file = join(editor.workspace, 'AGENTS.md');
  const page = await editor.inspector();
  await page.getByRole('button', { name: 'Add Lesson…' }).click();
  await expect
    .poll(() => editor.dialog.innerText())
    .toMatch(/AGENTS\.md[^]*`rg` has no file type `tsx` here/);
  await editor.screenshot('lesson-preview');
  expect(existsSync(file)).toBe(false);
  const own = join(editor.workspace, 'CLAUDE.md');
  writeFileSync(own, '# Notes\n');
  await editor.dialog.getByRole('button', { name: 'Add Lesson' }).click();
  await page.getByText(/too early to tell/).waitFor();
  expect(readFileSync(file, 'utf8')).toContain("Use `--glob '*.tsx'`.");
  const warning = page.getByText(/does not load it from there/);
  await warning.scrollIntoViewIfNeeded();
  await editor.screenshot('lesson-not-loaded');
  await page.getByRole('button', { name: 'Add Lesson…' }).click();
  await editor.dialog.getByRole('button', { name: 'Add Lesson' }).click();
  await warning.waitFor({ state: 'hidden' });
  expect(readFileSync(own, 'utf8')).toContain("Use `--glob '*.tsx'`.");
  await page.getByRole('button', { name: 'Remove Lesson…' }).click();
  await editor.dialog.getByRole('button', { name: 'Remove Lesson' }).click();
  await expect
    .poll(() => [existsSync(file), readFileSync(own, 'utf8')])
    .toEqual([false, '# Notes\n']);
});
