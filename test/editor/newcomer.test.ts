import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startModel, withCommas } from '../support/doctor-model';
import { launchEditor } from './support/editor.mjs';

let editor;
let model;
let fault = (request) =>
  request.task === 'long-prompt'
    ? { text: 'Which plan?', promptTokens: 4096 }
    : withCommas(request);

beforeAll(async () => {
  model = await startModel((request) => fault(request), [{ id: 'coder-7b', owned_by: 'vllm' }]);
  editor = await launchEditor();
});
afterAll(async () => {
  await editor?.close();
  model?.close();
});

const input = () => editor.page.locator('.quick-input-widget');
const mainText = async (heading) => (await editor.webview(heading)).locator('main').innerText();

async function palette() {
  await editor.command('workbench.action.quickOpen', '>Toolmend: ');
  const names = await input().locator('.monaco-list-row .label-name').allInnerTexts();
  await editor.page.keyboard.press('Escape');
  return names
    .filter((it) => it.startsWith('Toolmend: '))
    .map((it) => it.slice(10))
    .sort();
}

test('the palette has five commands, and More Commands leads to the rest', async () => {
  await expect
    .poll(palette)
    .toEqual([
      'Add Endpoint…',
      'Check Installed Tools',
      'Focus on Calls View',
      'Focus on Detail View',
      'More Commands…',
      'Open Manual',
      'Run Demo',
    ]);
  await editor.begin('toolmend.moreCommands');
  await input().getByText('Start Gateway').waitFor();
  expect(await input().locator('.monaco-list-row .label-name').allInnerTexts()).not.toContain('');
  await editor.screenshot('more-commands');
  await editor.pick('Show Statistics');
  await editor.page.getByRole('tab', { name: /Toolmend Statistics/ }).waitFor();
  await editor.closeEditors();
});

test('the installed page has no broken picture or link', async () => {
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
  await editor.closeEditors();
});

test('Open Manual shows the shipped pages, whose links lead to each other', async () => {
  await editor.command('toolmend.openManual');
  const contents = await editor.webview('The Toolmend manual');
  await editor.screenshot('manual');
  await contents.getByRole('link', { name: 'The doctor' }).first().click();
  await editor.webview('The doctor');
  await editor.closeEditors();
  const installed = await editor.evaluate(
    (vscode) => vscode.extensions.getExtension('toolmend.toolmend').extensionPath,
  );
  for (const name of readdirSync('docs'))
    for (const [, target] of readFileSync(join(installed, 'docs', name), 'utf8').matchAll(
      /\]\((?!https:)([\w./-]+\.(?:md|png))/g,
    ))
      expect(existsSync(join(installed, 'docs', target)), `${name}: ${target}`).toBe(true);
});

test('Add Endpoint offers the test, whose report opens its calls and leaves the statistics alone', async () => {
  await editor.begin('toolmend.addEndpoint');
  await editor.pick('Another OpenAI');
  await input().getByText("The endpoint's URL").waitFor();
  await input().getByRole('textbox').fill(model.url);
  await editor.page.keyboard.press('Enter');
  await input().getByText('The API key').waitFor();
  await editor.page.keyboard.press('Enter');
  await expect.poll(editor.notices).toContain('Added 127.0.0.1');
  await editor.command('workbench.action.closeAllEditors');
  await editor.command('notifications.showList');
  await editor.page
    .locator('.notifications-center')
    .getByRole('button', { name: 'Test Endpoint' })
    .click();
  await input()
    .getByText(/^9 requests with about 2\d,000 tokens/)
    .waitFor();
  expect(model.requests).toEqual([]);
  await editor.screenshot('doctor-plan');
  await editor.pick('All tasks');
  const report = await editor.webview('Endpoint test');
  expect(await report.locator('main').innerText()).toMatch(
    /Tools do not work with coder-7b[^]*Without Toolmend\s+1 of 8[^]*With Toolmend\s+7 of 8[^]*--max-model-len/,
  );
  await report
    .getByRole('row', { name: /typed, nested/ })
    .getByRole('button')
    .click();
  expect(await mainText('create_ticket')).toMatch(
    /was not run. It is the right answer[^]*trailing comma/,
  );
  await editor.screenshot('doctor-report');
  await report.getByRole('button', { name: 'Copy as Markdown' }).click();
  await expect.poll(editor.clipboard).toContain('| With Toolmend | 7 of 8 (88%) |');
  const rows = await editor.rowTexts();
  expect(rows.filter((row) => !row.includes('test'))).toEqual(['2 callsread_file']);
  await editor.command('toolmend.showCall');
  await expect.poll(editor.notices).toContain('No recorded call has a problem');
  await editor.command('toolmend.runDemo');
  await editor.command('toolmend.showStatistics');
  expect(await mainText('Statistics of the demo')).not.toMatch(/coder-7b|Show real calls/);
  await editor.closeEditors();
});

test('after a reload it can be cancelled, and says when the server is down', async () => {
  await editor.reloadWindow();
  fault = ({ task }) => (task === 'file' ? null : undefined);
  await editor.begin('toolmend.testEndpoint');
  await editor.pick('Without the long');
  const progress = editor.page.locator('.notifications-center .notification-list-item', {
    hasText: 'line breaks (3 of 7)',
  });
  // The list closes itself when its last notification goes, as that of the step before may just then.
  const showProgress = async () => {
    await editor.command('notifications.showList');
    return progress.isVisible();
  };
  await expect.poll(showProgress).toBe(true);
  await editor.screenshot('doctor-progress');
  await progress.getByRole('button', { name: 'Cancel' }).click();
  expect(await mainText('Endpoint test')).toMatch(/not tested to the end[^]*cancelled[^]*2 of 2/);
  model.close();
  await editor.begin('toolmend.testEndpoint');
  await expect.poll(editor.notices).toContain('Nothing is listening there');
  await editor.command('notifications.showList');
  await editor.screenshot('doctor-down');
  await once(model.server.listen(new URL(model.url).port, '127.0.0.1'), 'listening');
  await editor.page.getByRole('button', { name: 'Try Again' }).click();
  await input().getByText('Without the long prompt').waitFor();
});
