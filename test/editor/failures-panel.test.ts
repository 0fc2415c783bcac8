import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchEditor } from './support/editor.mjs';
import { resizeSideBar, seriousViolations, THEMES } from './support/looks.mjs';

const FILE = 'export function total(order) {\r\n\tlog(order);\r\n\treturn order.price;\r\n}\r\n';
const NOT_FOUND = 'String replacement failed: Could not find matching text to replace.';
let editor;

function callsIn(workspace) {
  const filePath = join(workspace, 'order-service.ts');
  const oldString = 'export function total(order) {\n    log(order);\n    return order.cost;';
  const failed = (cause, result) => ({ fate: 'failed', cause, result });
  const edit = ['replace_string_in_file', { filePath, oldString, newString: 'a\nb' }];
  const paid = { endpoint: 'Local', cost: { inputTokens: 9000, milliseconds: 2500 } };
  const outside = { filePath: join(workspace, '../outside.ts'), oldString };
  return [
    [edit[0], outside, { ...failed('edit-not-found', NOT_FOUND), chat: 'old' }],
    ['Bash', { command: 'cd /a && npm test' }, { ...failed('command-failed', '1'), chat: 'old' }],
    [
      'create_file',
      { content: 'x\n'.repeat(900), filePath: '/a/late.ts' },
      { outcome: 'repaired' },
    ],
    ['grep_search', { query: 'total' }, {}],
    ['list_dir', { path: '/a/src' }, { fate: 'unknown' }],
    ['run_in_terminal', { command: 'git push' }, { fate: 'declined', result: 'Skipped.' }],
    [edit[0], { filePath, oldString: 'order' }, failed('edit-not-unique', 'Multiple matches.')],
    [...edit, { ...failed('edit-not-found', NOT_FOUND), ...paid, log: { file: 'c.log', line: 7 } }],
    [...edit, { fate: 'withheld', cause: 'repeated', failedBefore: 2, result: 'Read it again.' }],
  ].map(([tool, input, facts], at) => ({
    id: `c${at}`,
    time: new Date(Date.now() - 60_000 + at).toISOString(),
    tool,
    raw: JSON.stringify(input),
    outcome: 'valid',
    fate: 'ran',
    model: 'alpha-70b',
    agent: 'copilot-chat',
    chat: 'new',
    ...facts,
  }));
}

beforeAll(async () => {
  editor = await launchEditor();
  const log = join(editor.workspace, 'calls.jsonl');
  const lines = callsIn(editor.workspace).map((it) => JSON.stringify(it));
  writeFileSync(log, lines.join('\n'));
  for (const name of ['order-service.ts', '../outside.ts'])
    writeFileSync(join(editor.workspace, name), FILE);
  await editor.withFile('toolmend.import', log);
  await editor.command('workbench.action.closeAuxiliaryBar');
  await editor.command('toolmend.calls.focus');
  await resizeSideBar(editor.page, 250);
  await editor.command('notifications.clearAll');
});
afterAll(() => editor?.close());

const labels = () => editor.rows().locator('.label-name').allInnerTexts();
const textOf = (frame) => () => frame.locator('main').innerText();
async function show(id, tool = 'replace_string_in_file') {
  await editor.command('toolmend.showCall', id);
  return editor.webview(tool);
}

test('each row shows its tool, its cause and seven characters of its target within 250 px, and only one that worked is green', async () => {
  await expect
    .poll(labels)
    .toEqual([
      'edit · loop stopped: order-service.ts',
      'edit · not found: order-service.ts',
      'edit · not unique: order-service.ts',
      'run · declined: git push',
      'list · result unknown: src',
      'grep · ran: total',
      'create · repaired: late.ts',
      'Bash · failed: npm test',
      'edit · not found: outside.ts',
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
  expect(await green.getAttribute('aria-label')).toMatch(/^grep_search, ran, total, alpha-70b/);
});

test('Detail gives the cause, the error, advice, the nearest text and the arguments, in that order', async () => {
  const detail = await show('c7');
  await expect
    .poll(textOf(detail))
    .toMatch(
      /not found in the file[^]*String replacement failed[^]*read the file again[^]*line endings, white space, words[^]*on disk now[^]*newString\s+a\nb[^]*copilot-chat[^]*Local[^]*9,000 tokens in, 2.5 s[^]*c.log:7/,
    );
  const marks = (name, tag) => detail.getByRole('group', { name }).locator(tag).allInnerTexts();
  expect(await marks('Text that the model', 'del')).toEqual(['····', '····', 'cost']);
  expect(await marks('Nearest text', 'ins')).toEqual(['CR', '→', 'CR', '→', 'price']);
});

test('Detail shows the places of a text, a stopped loop, and nothing from outside the workspace', async () => {
  const detail = await show('c6');
  await expect.poll(textOf(detail)).toMatch(/Found in 3 places[^]*Line 1[^]*Line 2[^]*Line 3/i);
  await editor.screenshot('failures-places');
  await show('c8');
  await expect.poll(textOf(detail)).toMatch(/stopped a loop[^]*failed 2 times[^]*Read it again/);
  await show('c0');
  await expect.poll(textOf(detail)).toContain("The file's text is not known");
  expect(await textOf(detail)()).not.toContain('price');
});

test('Statistics opens with the top problems, and each leads to its calls', async () => {
  await editor.command('toolmend.showStatistics');
  const page = await editor.webview('Statistics');
  expect(await page.getByRole('heading', { level: 2 }).first().textContent()).toBe('Top problems');
  const problems = page.getByRole('region', { name: 'Top problems' }).getByRole('listitem');
  expect(await problems.count()).toBe(4);
  expect(await problems.first().innerText()).toMatch(
    /^text not found · replace_string_in_file\s+2 calls · 9,000 tokens for 1 of them · 2.5 s/,
  );
  expect(await problems.first().innerText()).toContain('Have the model read the file again');
  await problems.first().getByRole('button', { name: '2 calls' }).click();
  await expect.poll(labels).toHaveLength(2);
  await page.locator('.headline').getByRole('button', { name: '1 call' }).click();
  await expect.poll(labels).toEqual(['create · repaired: late.ts']);

  for (const [choice, row] of [
    ['text not unique', 'not unique'],
    ['Local', 'not found'],
  ]) {
    await editor.command('toolmend.clearFilter');
    await Promise.all([editor.command('toolmend.filter'), editor.pick(choice)]);
    await expect.poll(labels).toEqual([`edit · ${row}: order-service.ts`]);
  }
  await editor.command('toolmend.clearFilter');
});

test.each(Object.keys(THEMES))('a failed edit can be read in the %s theme', async (name) => {
  const [theme, bodyClass] = THEMES[name];
  await editor.configure('workbench.colorTheme', theme);
  const detail = await show('c7');
  await detail.locator(`body.${bodyClass}`).waitFor();
  for (const width of [600, 250]) {
    await resizeSideBar(editor.page, width);
    const topOf = async (name) => (await detail.getByRole('group', { name }).boundingBox()).y;
    await expect
      .poll(async () => (await topOf('Nearest text')) > (await topOf('Text that the model')))
      .toBe(width === 250);
    const overflow = await detail.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    expect(overflow).toBeLessThanOrEqual(0);
    await editor.screenshot(`failures-${name}-${width}`);
  }
  expect(await seriousViolations(detail)).toEqual([]);
  expect(await seriousViolations(await editor.webview('Statistics'))).toEqual([]);
});

test('groups by chat, finds a call in a folded one, and remembers the choice', async () => {
  await editor.page.locator('.pane-header', { hasText: 'Calls' }).hover();
  await editor.page.getByRole('button', { name: 'Group Calls by Chat' }).click();
  const chats = () => editor.page.getByRole('treeitem', { name: /^Chat,/ }).allInnerTexts();
  const both = [expect.stringContaining('3 of 7 calls'), expect.stringContaining('2 of 2 calls')];
  await expect.poll(chats).toEqual(both);
  await show('c1', 'Bash');
  await editor.page.getByRole('treeitem', { name: /^Bash/, selected: true }).waitFor();
  await editor.screenshot('failures-chats');
  await editor.reloadWindow();
  await editor.command('toolmend.calls.focus');
  await expect.poll(chats).toEqual(both);
  await editor.command('toolmend.ungroup');
  await expect.poll(chats).toEqual([]);
});

test("the demo's failed edit counts in the badge, and has its nearest text", async () => {
  await editor.command('toolmend.runDemo');
  await editor.screenshot('failures-demo');
  await editor.page.getByRole('button', { name: /3 unseen tool calls/ }).click();
  const detail = await editor.webview('replace_string_in_file');
  await expect
    .poll(textOf(detail))
    .toMatch(/white space, words[^]*Tag the commit[^]*result of demo_read_note/);
});
