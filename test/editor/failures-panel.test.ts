import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { jsonLines } from '../support/agent-logs';
import { bash, chatLog } from '../support/chat-log';
import { failedCallsIn, FILE } from '../support/failed-calls';
import { resizeSideBar } from './support/side-bar.mjs';
import { call, test } from './support/suite';

async function addCalls(editor) {
  const log = join(editor.workspace, 'calls.jsonl');
  writeFileSync(log, jsonLines(failedCallsIn(editor.workspace)));
  for (const name of ['order-service.ts', '../outside.ts'])
    writeFileSync(join(editor.workspace, name), FILE);
  await editor.withFile('toolmend.import', log);
  await editor.command('toolmend.calls.focus');
  await editor.command('notifications.clearAll');
}

const labelsIn = (editor) => () => editor.rows().locator('.label-name').allInnerTexts();

test('each row shows its tool, its cause and seven characters of its target within 250 px, and only one that worked is green', async ({
  editor,
}) => {
  await addCalls(editor);
  await resizeSideBar(editor.page, 250);
  onTestFinished(() => resizeSideBar(editor.page, 300));
  const labels = labelsIn(editor);
  await expect
    .poll(labels)
    .toEqual([
      'edit · loop stopped: order-service.ts',
      'edit · no match: order-service.ts',
      'edit · not unique: order-service.ts',
      'run · declined: git push',
      'list · unknown: src',
      'grep · worked: total',
      'create · repaired: late.ts',
      'Bash · failed: npm test',
      'edit · no match: outside.ts',
    ]);
  await editor.screenshot('failures-rows');
  const isLegible = (label) => {
    const text = document.createTreeWalker(label, NodeFilter.SHOW_TEXT).nextNode();
    const range = new Range();
    range.setStart(text, 0);
    range.setEnd(text, Math.min(text.length, text.data.indexOf(': ') + 9));
    const box = label.closest('.monaco-icon-label-container').getBoundingClientRect();
    return range.getBoundingClientRect().right <= box.right;
  };
  for (const label of await editor.rows().locator('.label-name').all())
    expect(await label.evaluate(isLegible), await label.innerText()).toBe(true);
  const green = editor.rows().filter({ has: editor.page.locator('.codicon-pass') });
  expect(await green.getAttribute('aria-label')).toMatch(/^grep_search, worked, total, alpha-70b/);
});

test("Detail compares a failed edit with the workspace's file, and with none from outside", async ({
  editor,
}) => {
  await addCalls(editor);
  const text = () => editor.pageText('replace_string_in_file');
  await editor.command('toolmend.showCall', 'c7');
  await expect.poll(text).toMatch(/price[^]*on disk now[^]*c.log:7/);
  await editor.screenshot('failures-detail');
  await editor.command('toolmend.showCall', 'c0');
  await expect.poll(text).toContain('No read or write of this file is known');
  expect(await text()).not.toContain('price');
});

test('filters the rows by a cause, and by an endpoint', async ({ editor }) => {
  await addCalls(editor);
  const labels = labelsIn(editor);
  for (const [choice, row] of [
    ['text not unique', 'not unique'],
    ['Local', 'no match'],
  ]) {
    await editor.command('toolmend.clearFilter');
    await Promise.all([editor.command('toolmend.filter'), editor.pick(choice)]);
    await expect.poll(labels).toEqual([`edit · ${row}: order-service.ts`]);
  }
});

test('a command has its cause and error line in its row and in Detail, with what worked instead', async ({
  editor,
}) => {
  const log = join(editor.workspace, 'chat.jsonl');
  const calls = [
    bash('python a.py', 'bash: python: command not found', 127),
    bash('python3 a.py'),
    bash('npx tsc | head', "a.ts(3,7): error TS2304: Cannot find name 'b'."),
  ];
  writeFileSync(
    log,
    chatLog(calls).replaceAll('2026-06-01', new Date().toISOString().slice(0, 10)),
  );
  await editor.withFile('toolmend.import', log);
  await editor.command('toolmend.calls.focus');
  await expect
    .poll(labelsIn(editor))
    .toEqual([
      'Bash · check failed (from output): npx tsc | head',
      'Bash · worked: python3 a.py',
      'Bash · not installed: python a.py',
    ]);
  expect(await editor.rows().locator('.codicon-pass').count()).toBe(1);
  expect(await editor.rows().last().innerText()).toContain('bash: python: command not found');
  await editor.rows().last().click();
  await expect
    .poll(() => editor.pageText('Bash'))
    .toMatch(
      /bash: python: command not found[^]*Install `python`[^]*recovered with the next call[^]*python3 a.py/,
    );
  await Promise.all([editor.command('toolmend.filter'), editor.pick('program-miss')]);
  await expect.poll(labelsIn(editor)).toEqual(['Bash · not installed: python a.py']);
});

test("a failed edit is compared with the middle of the chat's long read, although the file is gone", async ({
  editor,
  endpoint,
}) => {
  const filePath = join(editor.workspace, 'long.ts');
  writeFileSync(
    filePath,
    Array.from({ length: 400 }, (_, at) => `const item${at + 1} = load(${at + 1});`).join('\n'),
  );
  endpoint.script(
    call('read_file', { filePath, startLine: 100, endLine: 390 }),
    call('replace_string_in_file', {
      filePath,
      oldString: 'let item250 = load(250, true);',
      newString: 'x',
    }),
  );
  await editor.ask('Edit the file.');
  await expect.poll(editor.recorded).toMatchObject([{ fate: 'ran' }, { cause: 'edit-not-found' }]);
  rmSync(filePath);
  await editor.command('toolmend.showCall', (await editor.recorded())[1].id);
  await expect
    .poll(() => editor.pageText('replace_string_in_file'))
    .toMatch(
      /had just read the file[^]*from line 250[^]*const item250 = load\(250\);[^]*result of read_file/,
    );
});

test('groups by chat, and finds a call in a folded one', async ({ editor }) => {
  await addCalls(editor);
  onTestFinished(() => editor.command('toolmend.ungroup'));
  await editor.page.locator('.pane-header', { hasText: 'Calls' }).hover();
  await editor.page.getByRole('button', { name: 'Group Calls by Chat' }).click();
  const chats = () => editor.page.getByRole('treeitem', { name: /^Chat,/ }).allInnerTexts();
  await expect
    .poll(chats)
    .toEqual([expect.stringContaining('3 of 7 calls'), expect.stringContaining('2 of 2 calls')]);
  await editor.command('toolmend.showCall', 'c1');
  await editor.page.getByRole('treeitem', { name: /^Bash/, selected: true }).waitFor();
  await editor.screenshot('failures-chats');
  await editor.command('toolmend.ungroup');
  await expect.poll(chats).toEqual([]);
});

test("the demo's failed edit counts in the badge, and has its nearest text", async ({ editor }) => {
  await editor.command('toolmend.runDemo');
  await editor.page.getByRole('button', { name: /3 unseen tool calls/ }).click();
  await expect
    .poll(() => editor.pageText('replace_string_in_file'))
    .toMatch(/white space, words[^]*Tag the commit[^]*result of demo_read_note/);
});
