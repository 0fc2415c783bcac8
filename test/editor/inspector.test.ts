import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { callOf } from '../support/records';
import { findNotes } from './support/editor.mjs';
import { linesOf, notes, test } from './support/suite';

const token = `sk-${'A1b2C3d4'.repeat(4)}`;
const RAWS = [
  '{"folder": "work"}',
  '{"tags": ["work"]}',
  '{"tags": ["a"], "folder": "broken"}',
  '{"tags": ["a"], "limit": 99}',
  `{"tags": "${token}", "query": "one\ntwo",}`,
];
const textOf = (frame, role) => () =>
  (role ? frame.getByRole(role) : frame.locator('main')).innerText();

/** Imports those calls as the first test's chat leaves them, which is quicker than to have that chat. */
async function addCalls(editor) {
  const facts = [
    { id: 'refused', request: 'first' },
    { request: 'first', retry: 1, retryOf: 'refused', fate: 'ran' },
    { fate: 'failed', cause: 'other', result: 'The folder is locked.' },
    { fate: 'rejected', result: 'ERROR: Your input to the tool was invalid' },
    { id: 'repaired', fate: 'ran' },
  ];
  await editor.importCalls(
    ...RAWS.map((raw, at) =>
      callOf(raw, { tool: 'find_notes', ...facts[at] }, findNotes.inputSchema),
    ),
  );
  await editor.command('notifications.clearAll');
  await editor.command('toolmend.calls.focus');
  await expect.poll(editor.rowTexts).toHaveLength(6);
}

test('lists calls newest first, groups a call with its retry, and counts unseen problems', async ({
  editor,
  endpoint,
}) => {
  await editor.command('workbench.view.explorer');
  endpoint.script(...RAWS.map(notes));
  await editor.ask('Find my notes.');
  const badge = editor.page.locator(
    '.activitybar .action-item:has([aria-label^="Toolmend"]) .badge-content',
  );
  await expect.poll(() => badge.innerText()).toBe('3');
  expect(await editor.notices()).not.toMatch(/repair/i);

  await editor.page.getByRole('button', { name: /3 unseen tool calls/ }).click();
  const detail = await editor.webview(/^find_notes/);
  await expect
    .poll(textOf(detail))
    .toMatch(/rejected it[^]*ERROR: Your input[^]*"limit" must be at most 50/);
  await expect.poll(() => badge.innerText()).toBe('2');
  expect(await editor.rowTexts()).toEqual([
    'find · repaired: one twofind_notes',
    'bad arguments: find_notes',
    'find · failed: brokenfind_notes',
    'failed → worked: find_notes',
    'find · field missing: workfind_notes',
    '↳ worked: find_notesretry 1',
  ]);
  expect(await editor.rows().first().getAttribute('aria-label')).toMatch(
    /^find_notes, repaired, one two, mock-7b · Toolmend endpoint/,
  );
  await editor.rows().nth(2).click();
  await expect.poll(() => badge.innerText()).toBe('1');
  await editor.rows().nth(4).click();
  await editor.page.getByRole('button', { name: /unseen tool call/ }).waitFor({ state: 'hidden' });
  expect((await editor.exported())[1]).toMatchObject({
    tool: 'find_notes',
    raw: '{"tags": ["work"]}',
    outcome: 'valid',
    repairs: [],
    model: 'mock-7b',
    source: 'endpoint',
    fate: 'ran',
  });
});

test('works by keyboard, from the tree to a copy', async ({ editor }) => {
  await addCalls(editor);
  await editor.command('toolmend.calls.focus');
  for (const key of ['End', 'ArrowUp', 'Enter']) await editor.page.keyboard.press(key);
  const detail = await editor.webview(/^find_notes/);
  await expect.poll(textOf(detail)).toContain('"tags" is missing');

  await editor.command('toolmend.detail.focus');
  const focused = () => detail.evaluate(() => document.activeElement.getAttribute('aria-label'));
  await expect
    .poll(async () => (await editor.page.keyboard.press('Tab'), focused()))
    .toBe('Copy the retry message');
  await editor.page.keyboard.press('Enter');
  await expect.poll(editor.clipboard).toMatch(/^The call to find_notes was not run/);
  await editor.command('toolmend.copyTestCase');
  expect(JSON.parse(await editor.clipboard())).toMatchObject({
    raw: '{"folder": "work"}',
    expect: 'refused',
    fields: ['tags'],
  });
});

test('filters by outcome and by text, and says when nothing matches', async ({ editor }) => {
  await addCalls(editor);
  const filterBy = (text) => Promise.all([editor.command('toolmend.filter'), editor.pick(text)]);
  for (const [choice, row] of [
    ['repaired', 'repaired'],
    ['did not fit the schema', 'field missing'],
  ]) {
    await filterBy(choice);
    await expect.poll(editor.rowTexts).toEqual([expect.stringContaining(row)]);
    await editor.command('toolmend.clearFilter');
  }
  await filterBy('other failure');
  await expect.poll(editor.rowTexts).toEqual([expect.stringMatching(/^find · failed/)]);
  await filterBy('zzz');
  await editor.page.getByText('No call matches the filter.').waitFor();
  await editor.command('toolmend.clearFilter');
  await filterBy('"limit": 99');
  await expect.poll(editor.rowTexts).toEqual([expect.stringContaining('bad arguments')]);
  await editor.command('toolmend.clearFilter');
  await expect.poll(editor.rowTexts).toHaveLength(6);
});

test('replays a call as its arguments and schema are edited, and runs it only when confirmed', async ({
  editor,
}) => {
  await addCalls(editor);
  await editor.begin('toolmend.replay', 'refused');
  await editor.pick('captured');
  const replay = await editor.webview(/^Replay of find_notes/);
  await expect.poll(textOf(replay, 'status')).toMatch(/Was\s+refused, now\s+refused/);

  await editor.page.locator('.monaco-editor[data-uri*="arguments.json"] .view-lines').click();
  for (const key of ['Control+Home', 'ArrowRight']) await editor.page.keyboard.press(key);
  await editor.page.keyboard.insertText('"tags": "a", ');
  await expect.poll(textOf(replay, 'status')).toMatch(/now\s+repaired/);
  await editor.screenshot('replay');
  await editor.edit('schema.json', '"array"', 'oops');
  await expect.poll(textOf(replay, 'status')).toMatch(/cannot be read.*line \d+/);
  await editor.edit('schema.json', 'oops', '"string"');
  await expect.poll(textOf(replay, 'status')).toMatch(/now\s+valid/);
  expect(await editor.ran()).toEqual([]);

  await replay.getByRole('button', { name: 'Run Tool…' }).click();
  const dialog = editor.page.getByRole('dialog');
  expect(await dialog.innerText()).toContain('"tags": "a"');
  expect(await editor.ran()).toEqual([]);
  await dialog.getByRole('button', { name: 'Run', exact: true }).click();
  expect(await editor.documentText('result.txt')).toBe('done');
  expect(await editor.ran()).toEqual([{ tags: 'a', folder: 'work' }]);
});

test('warns before it runs a call whose secrets were masked', async ({ editor }) => {
  const facts = { id: 'masked', tool: 'find_notes', masked: true };
  await editor.importCalls(callOf('{"tags":["********"]}', facts, findNotes.inputSchema));
  await editor.begin('toolmend.runTool', 'masked');
  const dialog = editor.page.getByRole('dialog').filter({ hasText: 'It will really run' });
  expect(await dialog.innerText()).toContain('Secrets in this call were masked');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  expect(await editor.ran()).toEqual([]);
});

test('replays all calls of a tool against a schema file, and opens a row', async ({ editor }) => {
  const file = join(editor.workspace, 'tools.json');
  const changed = { ...findNotes, inputSchema: { ...findNotes.inputSchema, required: ['folder'] } };
  writeFileSync(
    file,
    `// draft\n${JSON.stringify({ tools: [{ name: 'other', inputSchema: {} }, changed] }, undefined, 2)}`,
  );
  await addCalls(editor);
  await editor.begin('toolmend.replayAll', 'refused');
  await editor.pick('schema file');
  await editor.pickFile(file);
  const table = await editor.webview(/^All calls of find_notes/);
  await expect.poll(textOf(table, 'status')).toBe('1 unchanged, 1 now valid, 3 now refused');
  await table.getByRole('button', { name: /"limit": 99/ }).click();
  await expect.poll(textOf(await editor.webview(/^Replay of/))).toContain('"folder" is required');
  await editor.screenshot('replay-all');
  await editor.edit('tools.json', '"folder"\n', '\n');
  await expect.poll(textOf(table, 'status')).toBe('4 unchanged, 1 now valid');
  expect(await editor.ran()).toEqual([]);
});

test("opens the editor's diff, and previews a bug report before copying it", async ({ editor }) => {
  await addCalls(editor);
  await editor.command('toolmend.showCall', 'repaired');
  await editor.command('toolmend.openDiff');
  expect(await editor.documentText('repaired.txt')).toBe(
    `{"tags": ["${token}"], "query": "one\\ntwo"}`,
  );
  await editor.begin('toolmend.copyBugReport');
  const report = await editor.documentText('bug-report.md');
  expect(report).toContain('"query": "xxx\nxxx",}');
  await editor.answerNotice('', 'Copy Report');
  await expect.poll(editor.clipboard).toBe(report);
});

test('counts real calls apart from the demo, and a figure leads to its calls', async ({
  editor,
}) => {
  await addCalls(editor);
  await editor.command('toolmend.runDemo');
  const page = await editor.inspector('Trends');
  await expect
    .poll(textOf(page))
    .toMatch(/^3 of 5 calls failed[^]*Of 1 retry, 1 had arguments that fit/);
  const listed = () => page.getByRole('grid', { name: 'Calls' }).locator('[aria-selected]').count();
  for (const [name, count] of [
    ['1 retry', 1],
    ['2 calls', 2],
  ]) {
    await page.getByRole('button', { name, exact: true }).click();
    await expect.poll(listed).toBe(count);
    await page.getByRole('button', { name: 'Clear filter' }).click();
    await expect.poll(listed).toBe(5);
    await page.getByRole('navigation').getByRole('button', { name: 'Trends' }).click();
  }
  await page.getByRole('button', { name: 'bare-string-wrap' }).click();
  await expect
    .poll(() => page.getByRole('row').allInnerTexts())
    .toEqual([expect.anything(), expect.stringMatching(/repaired\s+find_notes/)]);
  await page.getByRole('button', { name: 'Show the demo' }).click();
  await editor.webview(/^Demo: /);

  expect((await editor.rowTexts()).join()).toMatch(/release\.mddemo/);
  await editor.reloadWindow();
  await editor.command('toolmend.calls.focus');
  await expect
    .poll(async () => (await editor.rowTexts()).join())
    .toMatch(/^(?!.*demo).*find_notes/);
  await editor.page.getByRole('button', { name: /\b3 unseen tool calls/ }).waitFor();
});

test('exports with secrets masked, and imports without duplicates', async ({ editor }) => {
  await addCalls(editor);
  await editor.command('toolmend.runDemo');
  const [masked, plain] = ['masked.jsonl', 'plain.jsonl'].map((name) =>
    join(editor.workspace, name),
  );
  await editor.withFile('toolmend.export', masked);
  await editor.withFile('toolmend.export', plain, { mask: false });
  await expect.poll(editor.notices).toMatch(/Exported 15 calls.*masked \(found in 1 call\)/);
  expect(readFileSync(masked, 'utf8')).not.toContain(token);
  expect(readFileSync(plain, 'utf8')).toContain(token);

  await editor.withFile('toolmend.import', masked);
  await expect.poll(editor.notices).toMatch(/Imported 0 calls.*15 already/);

  await editor.clearHistory();
  await editor.page.getByText('No tool calls yet.').waitFor();
  await editor.withFile('toolmend.import', plain);
  await editor.withFile('toolmend.export', masked, { mask: false });
  expect(linesOf(masked).slice(1)).toEqual(linesOf(plain).slice(1));
});

test('keeps markup from a model as text', async ({ editor, endpoint }) => {
  const markup = '<img src=x onerror="document.title=1">[a](command:x) $(bug)';
  const file = join(editor.workspace, 'markup.jsonl');
  const time = new Date(Date.now() + 60_000).toISOString();
  const problems = [{ kind: 'missing', path: markup, message: markup }];
  writeFileSync(
    file,
    JSON.stringify({
      type: 'call',
      id: 'm',
      time,
      tool: markup,
      model: markup,
      raw: markup,
      outcome: 'refused',
      problems,
      retryMessage: markup,
      result: markup,
    }),
  );
  await editor.withFile('toolmend.import', file);
  await editor.command('toolmend.showCall');
  const detail = await editor.webview(/<img src=x/);
  expect(await detail.locator('img, a').count()).toBe(0);
  const row = editor.rows().filter({ hasText: '<img src=x' }).last();
  const tooltip = await editor.tooltipOf(row, '<img src=x');
  expect(await row.locator('img, a[href], .codicon-bug').count()).toBe(0);
  expect(await tooltip.locator('img, a, .codicon-bug').count()).toBe(0);

  endpoint.script({ calls: [[`${markup}\nforged`, '{}']] }, notes('{"tags": "secret-value"}'));
  await editor.request();
  await editor.command('toolmend.showLog');
  const log = () =>
    editor.evaluate(
      (vscode) =>
        vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'output')?.getText() ?? '',
    );
  await expect
    .poll(log)
    .toContain('tool_input_repaired:find_notes model=mock-7b repairs=bare-string-wrap@tags');
  expect(await log()).toMatch(
    /tool_input_invalid:_img_src\S+_forged model=mock-7b reason=unknown-tool/,
  );
  expect(await log()).not.toContain('secret-value');
  await editor.command('workbench.action.closePanel');
});

test('shows a megabyte of broken arguments as a small page', async ({ editor, endpoint }) => {
  endpoint.script(notes(`{"tags": [], "query": "${'a line of the file\n'.repeat(55_000)}"}`));
  await editor.request();
  await editor.command('toolmend.showCall');
  const detail = await editor.webview(/^find_notes/);
  await expect.poll(textOf(detail)).toMatch(/… [\d,]+ characters …/);
  expect(await detail.locator('*').count()).toBeLessThan(3000);
});

test('a click that arrives while the tree refreshes still shows its call', async ({ editor }) => {
  await editor.importCalls(callOf('{"tags": "a",}', { tool: 'clicked_late' }));
  await editor.command('notifications.clearAll');
  await editor.command('toolmend.calls.focus');
  await expect.poll(editor.rowTexts).toHaveLength(1);
  await sleep(500);
  // The extension host is held up, so that it gets the click just after it has begun a refresh.
  const refreshed = editor.evaluate((vscode) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    return vscode.commands.executeCommand('toolmend.showAll');
  });
  await sleep(300);
  await editor.rows().first().click();
  await refreshed;
  expect(await editor.pageText('clicked_late')).toContain('tags');
});
