import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { held, notes, test, toldIn } from './support/suite';

const callsIn = (request) => request.messages.flatMap((message) => message.tool_calls ?? []);

describe('the demo', () => {
  test('starts from the empty panel, fills the inspector, and leaves no model or tool behind', async ({
    editor,
  }) => {
    await editor.command('toolmend.calls.focus');
    await editor.page.getByRole('button', { name: 'Run Demo' }).first().click();
    const detail = await editor.webview('demo_find_notes');
    const text = await detail.locator('main').innerText();
    expect(text).toContain('scripted demo model');
    expect(text).toContain('json-array-parse');
    const rows = (await editor.rowTexts()).join();
    for (const outcome of ['worked', 'repaired', 'failed → ', 'edit · no match'])
      expect(rows).toContain(outcome);
    await editor.page.getByRole('treeitem', { name: /^demo_find_notes/, selected: true }).waitFor();
    await editor.screenshot('demo');

    expect(await editor.modelIds()).toEqual(['mock-7b']);
    const tools = await editor.evaluate((vscode) => vscode.lm.tools.map(({ name }) => name));
    expect(tools.filter((name) => /demo/.test(name))).toEqual([]);

    const page = await editor.inspector('Chats');
    await page.getByRole('grid', { name: 'Chats' }).getByRole('row').nth(10).waitFor();
    await page.getByRole('navigation').getByRole('button', { name: 'Trends' }).click();
    await page.locator('.chart svg').nth(1).waitFor();
    await page.getByRole('navigation').getByRole('button', { name: 'Problems' }).click();
    await page.getByRole('row', { name: /Missing script/ }).waitFor();
  });
});

describe("Copilot's agent in the Local harness", () => {
  test('runs a valid call with JSON-shaped content byte for byte', async ({ editor, endpoint }) => {
    const filePath = join(editor.workspace, 'data.json');
    const content = '[1, 2,  {"path": "C:\\\\temp", "a": null},]\n';
    endpoint.script({ calls: [['create_file', JSON.stringify({ filePath, content })]] });
    await editor.ask('Write the data.');
    await expect.poll(() => existsSync(filePath) && readFileSync(filePath, 'utf8')).toBe(content);
    expect(endpoint.requests[0].messages[0].role).toBe('system');
  });

  test('runs a call with five faults as meant, with no extra request', async ({
    editor,
    endpoint,
  }) => {
    const raw =
      '{"folder": "C:\\Users\\Dev", "query": "a\nb", "tags": "[\\"x\\", \\"y\\"]", "limit": null,}';
    const meant = { folder: 'C:\\Users\\Dev', query: 'a\nb', tags: ['x', 'y'] };
    endpoint.script({ text: 'Looking.', calls: [['find_notes', raw]] });
    await editor.ask('Find my notes.');
    expect(await editor.ran()).toEqual([meant]);
    expect(endpoint.requests).toHaveLength(2);
    expect(callsIn(endpoint.requests[1]).map((it) => JSON.parse(it.function.arguments))).toEqual([
      meant,
    ]);

    await editor.command('toolmend.showCall');
    const detail = await editor.webview(/^find_notes/);
    const repairs = await detail.getByRole('list', { name: 'Repairs' }).innerText();
    for (const kind of [
      'invalid-escape',
      'control-character',
      'json-array-parse',
      'null-for-optional',
      'relaxed-syntax',
    ]) {
      expect(repairs).toContain(kind);
    }
    await detail.getByText('Character diff').click();
    expect(await detail.locator('ins').allInnerTexts()).toEqual(['\\', '\\', '\\n']);
    expect(await detail.locator('del').allInnerTexts()).toContain(', "limit": null');
    await editor.screenshot('repaired');
  });

  test('asks again about a missing field, and runs the corrected call', async ({
    editor,
    endpoint,
  }) => {
    const retry = held(notes({ tags: ['x'.repeat(12_000)] }));
    endpoint.script(notes('{"folder": "work"}'), retry.reply);
    const answer = editor.ask('Find my notes.');
    const statusBar = () => editor.page.locator('.statusbar').innerText();
    await expect.poll(statusBar).toContain('find_notes, 12 KB, retry 1 of 2');
    expect(await editor.ran()).toEqual([]);
    retry.open();
    await answer;

    expect(await editor.ran()).toEqual([{ tags: ['x'.repeat(12_000)] }]);
    const [told] = toldIn(endpoint.requests[1]);
    expect(told).toContain('"tags" is required');
    expect(callsIn(endpoint.requests[2])).toHaveLength(1);
    await expect.poll(statusBar).not.toContain('find_notes');

    await editor.command('toolmend.showCall');
    const detail = await editor.webview(/^find_notes/);
    expect(await detail.getByRole('group', { name: 'Retry message' }).textContent()).toBe(told);
    expect(await detail.getByRole('list', { name: 'Problems' }).innerText()).toContain('"tags"');
    await editor.screenshot('refused');
  });

  test('never runs a cut-off create_file, nor the valid call beside it', async ({
    editor,
    endpoint,
  }) => {
    const filePath = join(editor.workspace, 'half.txt');
    const cut = JSON.stringify({ filePath, content: 'The first half and the second' }).slice(
      0,
      -12,
    );
    const calls = [
      ['find_notes', '{"tags": ["a"]}'],
      ['create_file', cut],
    ];
    endpoint.script({ calls, finish: 'length' }, { calls }, { calls, finish: 'stop' });
    await editor.ask('Write the file.');

    expect(endpoint.requests).toHaveLength(3);
    expect(existsSync(filePath)).toBe(false);
    expect(await editor.ran()).toEqual([]);
    const [withheld, refused] = toldIn(endpoint.requests[1]);
    expect(withheld).toMatch(/not run.*Send it again/);
    expect(refused).toMatch(/cut off[^]*smaller/);
    await expect.poll(editor.chatText).toMatch(/create_file.*cut off in content.*Toolmend panel/);
    await editor.screenshot('gave-up');
  });

  test('only records in observe mode', async ({ editor, endpoint }) => {
    await editor.configure('toolmend.mode', 'observe');
    endpoint.script({ calls: [['find_notes', '{"tags": "a"}']] });
    await editor.ask('Find my notes.');
    expect(callsIn(endpoint.requests[1])[0].function.arguments).toBe('{"tags":"a"}');
    await editor.command('toolmend.calls.focus');
    await expect.poll(async () => (await editor.rowTexts()).join()).toContain('could be repaired');
  });

  test('closes the connection when the user cancels', async ({ editor, endpoint }) => {
    endpoint.script(held(notes({ tags: ['a'] })).reply);
    const answer = editor.ask('Find my notes.');
    await expect.poll(() => endpoint.requests.length).toBe(1);
    await editor.command('workbench.action.chat.cancel');
    await Promise.all([answer, endpoint.requests[0].closed]);
    expect(await editor.ran()).toEqual([]);
  });
});

describe("another extension's chat participant", () => {
  test('gets repaired calls', async ({ editor, endpoint }) => {
    endpoint.script({ calls: [['find_notes', "{'tags': 'a', 'limit': '5'}"]] });
    await editor.ask('@probe Find my notes.');
    expect(endpoint.requests[0].tools).toHaveLength(1);
    expect(await editor.ran()).toEqual([{ tags: ['a'], limit: 5 }]);
  });

  test.for([
    ['toolmend.strict', true, '{"tags": [], "limit": 99}', undefined],
    ['toolmend.truncation', 'complete', '{"tags": ["a', { tags: ['a'] }],
    ['toolmend.disabledRepairs', ['bare-string-wrap'], '{"tags": "a"}', undefined],
    [
      'toolmend.pathFields',
      ['folder'],
      '{"tags": [], "folder": "C:\\temp"}',
      { tags: [], folder: 'C:\\temp' },
    ],
    ['toolmend.stateReplacingFields', ['tags'], '{"tags": {}}', undefined],
  ])('follows the setting %s', async ([name, value, raw, input], { editor, endpoint }) => {
    await editor.configure(name, value);
    endpoint.script(notes(raw));
    expect((await editor.request()).calls).toEqual(input ? [input] : []);
    expect(endpoint.requests).toHaveLength(input ? 1 : 2);
  });
});

test('the editor keeps its stock check of proposed APIs', async ({ editor }) => {
  const useProposal = (vscode) => vscode.lm.registerEmbeddingsProvider('probe', {});
  await expect(editor.evaluate(useProposal)).rejects.toThrow(/CANNOT use API proposal/);
});
