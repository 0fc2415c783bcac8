import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { writeMonth } from '../support/month';
import { callOf } from '../support/records';
import { twoChains } from './support/replays';
import { test } from './support/suite';

test('from an empty side bar, the logs on this machine lead to the problems, which outlast a reload', async ({
  editor,
}) => {
  const logs = join(editor.home, '.claude/projects/other');
  rmSync(dirname(logs), { recursive: true, force: true });
  mkdirSync(logs, { recursive: true });
  onTestFinished(() => rmSync(logs, { recursive: true }));
  writeMonth(logs);
  await editor.command('toolmend.showAttention');
  await editor.command('toolmend.calls.focus');
  await editor.page.getByRole('button', { name: "Import Claude Code's Logs" }).click();
  let page = await editor.webview('30 of 120 calls failed');

  // Ordinary work needs no attention.
  const labels = () => editor.rows().locator('.label-name').allInnerTexts();
  await expect
    .poll(async () => (await labels()).slice(0, 2))
    .toEqual([expect.stringMatching(/^failed: mcp__/), 'Bash · not installed: python a.py']);
  // While the import refreshes the tree, a row's element can be given to another row in mid-click.
  const showAll = editor.page.getByRole('treeitem', { name: /Show all calls/ });
  await expect
    .poll(async () => {
      await showAll.click({ timeout: 500 }).catch(() => {});
      return (await labels())[0];
    })
    .toBe('Edit · worked: part11.ts');

  await page.getByLabel('Model').selectOption({ label: 'small' });
  await page.getByRole('heading', { name: '18 of 60 calls failed' }).waitFor();
  await page.getByRole('row', { name: /is locked/ }).click();
  await page.getByRole('heading', { name: /^mcp__notes__get/ }).waitFor();
  await editor.reloadWindow();
  page = await editor.webview('18 of 60 calls failed');
  await page.getByRole('heading', { name: /^mcp__notes__get/ }).waitFor();

  const file = join(editor.workspace, 'report.html');
  await editor.withFile('toolmend.saveReport', file);
  await expect.poll(editor.notices).toContain('Wrote a report of 60 calls');
  expect(readFileSync(file, 'utf8')).toContain('python3 a.py');
});

test("a call opens from its chat's timeline with its retry message, and can be replayed", async ({
  editor,
}) => {
  await editor.importCalls(...twoChains());
  const page = await editor.inspector('Chats');
  await page.locator('[role=row][aria-selected]').click();
  await page
    .getByRole('row', { name: /^failed/ })
    .first()
    .click();
  await expect
    .poll(() => page.locator('.open-call').innerText())
    .toMatch(/First try[^]*was not run/);
  await editor.command('toolmend.copyTestCase');
  expect(JSON.parse(await editor.clipboard())).toMatchObject({ expect: 'refused' });
  await page.getByRole('button', { name: 'Replay…' }).click();
  await editor.quickInput.waitFor();
  await editor.page.keyboard.press('Escape');
});

test('the inspector says when older logs are left out, and imports them', async ({ editor }) => {
  const logs = join(editor.home, '.claude/projects/other');
  mkdirSync(logs, { recursive: true });
  onTestFinished(() => rmSync(logs, { recursive: true }));
  writeMonth(logs);
  const old = new Date(Date.now() - 10 * 86_400_000);
  for (const name of readdirSync(logs)) utimesSync(join(logs, name), old, old);
  await editor.importCalls(callOf('{"path":"a"}', { fate: 'ran' }));
  const page = await editor.inspector();
  const offer = page.getByRole('button', { name: 'Import Them' });
  await offer.waitFor();
  await editor.screenshot('older-logs');
  await offer.click();
  // Earlier tests have left other agents' logs, so the total is not known.
  await page.getByRole('heading', { name: /^\d+ of [\d,]+ calls failed/ }).waitFor();
  await page.getByRole('row', { name: /python: command not found.* 12 12 / }).waitFor();
  await offer.waitFor({ state: 'hidden' });
});
