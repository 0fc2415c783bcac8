import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './support/suite';

test('More Commands leads to the commands that the palette leaves out', async ({ editor }) => {
  await editor.begin('toolmend.moreCommands');
  await editor.quickInput.getByText('Start Gateway').waitFor();
  const names = await editor.quickInput.locator('.monaco-list-row .label-name').allInnerTexts();
  expect(names).not.toContain('');
  await editor.pick('Open Inspector');
  await editor.page.getByRole('tab', { name: /Toolmend Inspector/ }).waitFor();
});

test('the installed page has no broken picture or link', async ({ editor }) => {
  await editor.command('extension.open', 'toolmend.toolmend');
  const page = await editor.webview(/^Toolmend/);
  expect(await page.locator('body').innerText()).toContain('Open Manual');
  const broken = await page.evaluate(() => [
    ...[...document.images].filter((it) => it.naturalWidth === 0).map((it) => it.alt),
    // With no address of its own, the page can only link within itself.
    ...[...document.querySelectorAll('a:not([href="#"])')]
      .filter((it) => !document.getElementById(it.hash.slice(1)))
      .map((it) => it.textContent),
  ]);
  expect(broken).toEqual([]);
  await editor.screenshot('installed-page');
});

test('Open Manual shows the shipped pages, whose links lead to each other', async ({ editor }) => {
  await editor.command('toolmend.openManual');
  const contents = await editor.webview('The Toolmend manual');
  await editor.screenshot('manual');
  await contents.getByRole('link', { name: 'Run an open model' }).first().click();
  await editor.webview('Run an open model');
  const installed = await editor.evaluate(
    (vscode) => vscode.extensions.getExtension('toolmend.toolmend').extensionPath,
  );
  for (const name of readdirSync('docs'))
    for (const [, target] of readFileSync(join(installed, 'docs', name), 'utf8').matchAll(
      /\]\((?!https:)([\w./-]+\.(?:md|png))/g,
    ))
      expect(existsSync(join(installed, 'docs', target)), `${name}: ${target}`).toBe(true);
});
