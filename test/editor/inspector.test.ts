import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findNotes } from './support/editor.mjs';
import { resizeSideBar, seriousViolations, THEMES } from './support/looks.mjs';
import { useEditor } from './support/suite';

// The tests follow one user's session, each starting where the last one ended.
const suite = useEditor();
const token = `sk-${'A1b2C3d4'.repeat(4)}`;
const textOf = (frame, role) => () =>
  (role ? frame.getByRole(role) : frame.locator('main')).innerText();
const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const call = (raw) => ({ calls: [['find_notes', raw]] });

test('lists calls newest first, groups a call with its retry, and counts unseen problems', async () => {
  const { editor, endpoint } = suite;
  endpoint.script(
    call('{"folder": "work"}'),
    call('{"tags": ["work"]}'),
    call('{"tags": ["a"], "folder": "broken"}'),
    call('{"tags": ["a"], "limit": 99}'),
    call(`{"tags": "${token}", "query": "one\ntwo",}`),
  );
  await editor.ask('Find my notes.');
  await editor.ran();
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
    'rejected: find_notes',
    'find · failed: brokenfind_notes',
    'refused → ran: find_notes',
    'find · field missing: workfind_notes · refused',
    '↳ ran: find_notesretry 1',
  ]);
  expect(await editor.rows().first().getAttribute('aria-label')).toMatch(
    /^find_notes, repaired, ran, one two, mock-7b · Toolmend endpoint/,
  );
  await editor.rows().nth(2).click();
  await expect.poll(() => badge.innerText()).toBe('1');
});

test('works by keyboard, from the tree to a copy', async () => {
  const { editor } = suite;
  await editor.command('toolmend.calls.focus');
  for (const key of ['End', 'ArrowUp', 'Enter']) await editor.page.keyboard.press(key);
  const detail = await editor.webview(/^find_notes/);
  await expect.poll(textOf(detail)).toContain('"tags" is missing');
  expect(await editor.page.getByRole('button', { name: /unseen tool call/ }).isVisible()).toBe(
    false,
  );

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

test('filters by outcome and by text, and says when nothing matches', async () => {
  const { editor } = suite;
  const filterBy = (text) => Promise.all([editor.command('toolmend.filter'), editor.pick(text)]);
  await filterBy('tool failed');
  await expect.poll(editor.rowTexts).toEqual([expect.stringMatching(/^find · failed/)]);
  await filterBy('zzz');
  await editor.page.getByText('No call matches the filter.').waitFor();
  await editor.command('toolmend.clearFilter');
  await filterBy('"limit": 99');
  await expect.poll(editor.rowTexts).toEqual([expect.stringContaining('rejected')]);
  await editor.command('toolmend.clearFilter');
  await expect.poll(editor.rowTexts).toHaveLength(6);
});

test('replays a call as its arguments and schema are edited, and runs it only when confirmed', async () => {
  const { editor } = suite;
  await editor.begin('toolmend.replay');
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
  await editor.closeEditors();
});

test('replays all calls of a tool against a schema file, and opens a row', async () => {
  const { editor } = suite;
  const file = join(editor.workspace, 'tools.json');
  const changed = { ...findNotes, inputSchema: { ...findNotes.inputSchema, required: ['folder'] } };
  writeFileSync(
    file,
    `// draft\n${JSON.stringify({ tools: [{ name: 'other', inputSchema: {} }, changed] }, undefined, 2)}`,
  );
  await editor.begin('toolmend.replayAll');
  await editor.pick('schema file');
  // The dialog overwrites what is typed before it has listed its folder.
  await editor.page.locator('.quick-input-list').getByText('tools.json').waitFor();
  await editor.pick(file);
  const table = await editor.webview(/^All calls of find_notes/);
  await expect.poll(textOf(table, 'status')).toBe('1 unchanged, 1 now valid, 3 now refused');
  await table.getByRole('button', { name: /"limit": 99/ }).click();
  await expect.poll(textOf(await editor.webview(/^Replay of/))).toContain('"folder" is required');
  await editor.screenshot('replay-all');
  expect(await seriousViolations(table)).toEqual([]);
  await editor.edit('tools.json', '"folder"\n', '\n');
  await expect.poll(textOf(table, 'status')).toBe('4 unchanged, 1 now valid');
  expect(await editor.ran()).toEqual([]);
  await editor.closeEditors();
});

test("opens the editor's diff, and previews a bug report before copying it", async () => {
  const { editor } = suite;
  await editor.command('toolmend.showCall');
  await editor.command('toolmend.openDiff');
  expect(await editor.documentText('repaired.txt')).toBe(
    `{"tags": ["${token}"], "query": "one\\ntwo"}`,
  );
  await editor.begin('toolmend.copyBugReport');
  const report = await editor.documentText('bug-report.md');
  expect(report).toContain('"query": "xxx\nxxx",}');
  await editor.page.getByRole('button', { name: 'Copy Report' }).click();
  await expect.poll(editor.clipboard).toBe(report);
  await editor.closeEditors();
});

test('counts real calls apart from the demo, and a figure leads to its calls', async () => {
  const { editor } = suite;
  await editor.command('toolmend.runDemo');
  await editor.command('toolmend.showStatistics');
  const page = await editor.webview('Statistics');
  expect(await page.locator('.cards button').first().innerText()).toMatch(/^5\s+calls/);
  expect(await textOf(page)()).toContain('1 of 1 retries were accepted');
  await page.getByRole('button', { name: 'bare-string-wrap' }).click();
  await expect
    .poll(editor.rowTexts)
    .toEqual([expect.stringMatching(/^find · repaired.*find_notes/)]);
  await editor.command('toolmend.clearFilter');
});

test.each(Object.keys(THEMES))(
  'has no serious accessibility fault in the %s theme, narrow and wide',
  async (name) => {
    const { editor } = suite;
    const [theme, bodyClass] = THEMES[name];
    await editor.command('workbench.action.closeAuxiliaryBar');
    await editor.command('notifications.clearAll');
    await editor.configure('workbench.colorTheme', theme);
    const statistics = await editor.webview('Statistics');
    await statistics.locator(`body.${bodyClass}`).waitFor();
    expect(await seriousViolations(statistics)).toEqual([]);
    for (const [width, row] of [
      [250, /^demo_write_note, repaired/],
      [560, /^demo_write_note, refused,/],
    ]) {
      await resizeSideBar(editor.page, width);
      await editor.page.getByRole('treeitem', { name: row }).first().click();
      const detail = await editor.webview('demo_write_note');
      await detail.getByRole('list', { name: width === 250 ? 'Repairs' : 'Problems' }).waitFor();
      expect(await seriousViolations(detail)).toEqual([]);
      expect(
        await detail.evaluate(() => document.documentElement.scrollWidth - innerWidth),
      ).toBeLessThanOrEqual(0);
      await editor.screenshot(`theme-${name}-${width}`);
    }
  },
);

test('exports with secrets masked, and imports without duplicates, across a reload', async () => {
  const { editor } = suite;
  const [masked, plain] = ['masked.jsonl', 'plain.jsonl'].map((name) =>
    join(editor.workspace, name),
  );
  await editor.withFile('toolmend.export', masked);
  await editor.withFile('toolmend.export', plain, { mask: false });
  await expect.poll(editor.notices).toMatch(/Exported 15 calls.*masked \(found in 1 call\)/);
  expect(readFileSync(masked, 'utf8')).not.toContain(token);
  expect(readFileSync(plain, 'utf8')).toContain(token);
  const calls = linesOf(masked).filter(({ type }) => type === 'call');
  expect(calls[1]).toMatchObject({
    tool: 'find_notes',
    raw: '{"tags": ["work"]}',
    outcome: 'valid',
    repairs: [],
    model: 'mock-7b',
    source: 'endpoint',
    fate: 'ran',
  });

  await editor.closeEditors();
  await editor.reload();
  await editor.withFile('toolmend.import', masked);
  await expect.poll(editor.notices).toMatch(/Imported 0 calls.*15 already/);
  await editor.command('toolmend.showCall');
  await editor.webview('demo_find_notes');

  await editor.begin('toolmend.clearHistory');
  await editor.page.getByRole('dialog').getByRole('button', { name: 'Clear', exact: true }).click();
  await editor.page.getByText('No tool calls yet.').waitFor();
  await editor.withFile('toolmend.import', plain);
  await editor.withFile('toolmend.export', masked, { mask: false });
  expect(linesOf(masked).slice(1)).toEqual(linesOf(plain).slice(1));
});

test('keeps markup from a model as text', async () => {
  const { editor, endpoint } = suite;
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

  endpoint.script({ calls: [[`${markup}\nforged`, '{}']] }, call('{"tags": "secret-value"}'));
  await editor.ask('@probe Go.');
  await editor.ran();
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
});

test('shows a megabyte of broken arguments as a small page', async () => {
  const { editor, endpoint } = suite;
  endpoint.script(call(`{"tags": [], "query": "${'a line of the file\n'.repeat(55_000)}"}`));
  await editor.ask('@probe Go.');
  await editor.page
    .getByRole('treeitem', { name: /^find_notes, repaired/ })
    .first()
    .click();
  const detail = await editor.webview(/^find_notes/);
  await expect.poll(textOf(detail)).toMatch(/… [\d,]+ characters …/);
  expect(await detail.locator('*').count()).toBeLessThan(3000);
});

test('the badge does not count a call that has aged out while the window was closed', async () => {
  const { editor, endpoint } = suite;
  endpoint.script(call('{"tags": ["a"], "folder": "broken"}'));
  await editor.command('toolmend.markAllSeen');
  await editor.ask('Once more.');
  await editor.ran();
  const wrench = editor.page.getByRole('button', { name: /1 unseen tool call/ });
  await wrench.waitFor();
  await editor.reloadWindow();
  await wrench.waitFor();

  const folder = join(editor.toolmendHome, 'history');
  const longAgo = new Date(Date.now() - 40 * 86_400_000);
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), longAgo, longAgo);
  await editor.reloadWindow();
  await editor.command('toolmend.calls.focus');
  await editor.page.getByText('No tool calls yet').waitFor();
  await wrench.waitFor({ state: 'hidden' });
  await editor.screenshot('aged-out');
});
