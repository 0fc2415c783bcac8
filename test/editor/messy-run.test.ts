import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { nodeBin } from '../../scripts/run.mjs';
import { resizeSideBar } from './support/looks.mjs';
import { OTHER_MODEL, useEditor, withOtherModel } from './support/suite';

const SOURCE =
  'function total(items) {\n\tlet sum = 0;\n\treturn sum;\n}\n\nfunction none() {\n\treturn sum;\n}\n';
const ERRORS = [
  'String replacement failed: Could not find matching text to replace.',
  'ERROR while calling tool: ENOENT: no such file or directory',
  'Command exited with code 1',
].join('\n');

const suite = useEditor((endpoint) => ({
  ...withOtherModel(endpoint),
  prepare({ workspace }) {
    const args = [
      nodeBin('@modelcontextprotocol/server-filesystem', 'mcp-server-filesystem'),
      workspace,
    ];
    writeFile(join(workspace, '.vscode/mcp.json'), {
      servers: { files: { command: process.execPath, args } },
    });
    writeFile(join(workspace, 'total.js'), SOURCE);
    writeFile(join(workspace, 'errors.log'), ERRORS);
  },
}));

const at = (name) => join(suite.editor.workspace, name);
const call = (tool, input) => ({ calls: [[tool, JSON.stringify(input)]] });
const read = (filePath) => call('read_file', { filePath, startLine: 1, endLine: 20 });
const edit = (oldString) =>
  call('replace_string_in_file', { filePath: at('total.js'), oldString, newString: 'x' });
const MISQUOTED = 'function total(things) {\n\tlet sum = 1;\n\treturn total;';

async function recorded() {
  const file = join(suite.editor.home, 'export.jsonl');
  await suite.editor.withFile('toolmend.export', file);
  await suite.editor.command('notifications.clearAll');
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'call');
}

test('starts the MCP server', async () => {
  const { editor } = suite;
  const toolNames = async () => {
    await editor.begin('workbench.mcp.startServer', '*', { autoTrustChanges: true });
    return editor.evaluate((vscode) => vscode.lm.tools.map(({ name }) => name));
  };
  await expect
    .poll(toolNames, { interval: 1000 })
    .toContainEqual(expect.stringMatching(/^mcp_.*_write_file$/));
  suite.mcp = (await toolNames())
    .find((it) => it.endsWith('_write_file'))
    .replace('write_file', '');
});

describe.each([
  ['endpoint', undefined],
  ['observed', OTHER_MODEL],
])('a messy run, %s', (source, model) => {
  test('gives every call its fate and cause', async () => {
    const { editor, endpoint, mcp } = suite;
    endpoint.script(
      read(at('total.js')),
      edit(MISQUOTED),
      edit('return sum;'),
      read(at('missing.js')),
      read('total.js'),
      call(`${mcp}read_text_file`, { path: at('gone.txt') }),
      call(`${mcp}write_file`, { path: at('new.txt'), content: 'a' }),
      read(at('errors.log')),
    );
    const answered = editor.ask('Tidy up.', model);
    await editor.page
      .locator('.interactive-response')
      .last()
      .getByText('Skip', { exact: true })
      .click({ timeout: 60_000 });
    await answered;
    // The editor writes a chat's log when it is left.
    await editor.command('workbench.action.chat.newChat');
    const brief = async () =>
      (await recorded())
        .filter((it) => it.source === source)
        .map(({ fate, cause }) => cause ?? fate);
    await expect
      .poll(brief, { interval: 500 })
      .toEqual([
        'ran',
        'edit-not-found',
        'edit-not-unique',
        'path-not-found',
        'path-not-absolute',
        'path-not-found',
        'declined',
        'ran',
      ]);
  });

  test('and every row says so', async () => {
    const { editor } = suite;
    await editor.command('toolmend.calls.focus');
    await editor.page.keyboard.press('Home');
    await resizeSideBar(editor.page, 250);
    const names = () =>
      editor.rows().evaluateAll((rows) => rows.slice(0, 8).map((it) => it.ariaLabel));
    const rows = [
      ['read_file', 'ran', 'total.js'],
      ['replace_string_in_file', 'text not found', 'total.js'],
      ['replace_string_in_file', 'text not unique', 'total.js'],
      ['read_file', 'no such path', 'missing.js'],
      ['read_file', 'relative path', 'total.js'],
      ['read_text_file', 'no such path', 'gone.txt'],
      ['write_file', 'declined', 'new.txt'],
      ['read_file', 'ran', 'errors.log'],
    ];
    const matchers = rows.map(([tool, cause, target]) =>
      expect.stringMatching(`${tool}, ${cause}\\b.*${target}`),
    );
    await expect.poll(names).toEqual(matchers.toReversed());
    const labels = await editor.rows().locator('.label-name').allInnerTexts();
    expect(labels.slice(0, 8).toReversed()).toEqual([
      'read · ran: total.js',
      'edit · not found: total.js',
      'edit · not unique: total.js',
      'read · no such path: missing.js',
      'read · relative path: total.js',
      'read · no such path: gone.txt',
      'write · declined: new.txt',
      'read · ran: errors.log',
    ]);
    await editor.rows().nth(6).click();
    const detail = await editor.webview(/^replace_string_in_file/);
    await expect.poll(() => detail.locator('main').innerText()).toMatch(/nearest[^]*items/i);
    await editor.screenshot(`messy-${source}`);
  });
});

test('stops a model that keeps sending an edit that failed, after showing it the nearest text', async () => {
  const { editor, endpoint } = suite;
  const before = (await recorded()).length;
  endpoint.script(read(at('total.js')), ...Array(12).fill(edit(MISQUOTED)));
  await editor.ask('Tidy up.');
  await expect
    .poll(editor.chatText)
    .toMatch(/kept sending the same call to replace_string_in_file/);
  expect(endpoint.requests.at(-1).messages.at(-1).content).toMatch(
    /has failed 2 times[^]*nearest text[^]*function total\(items\) \{\n\tlet sum = 0;/,
  );
  expect((await recorded()).slice(before).map(({ fate, cause }) => `${fate} ${cause}`)).toEqual([
    'ran undefined',
    ...Array(2).fill('failed edit-not-found'),
    ...Array(3).fill('withheld repeated'),
  ]);
  await editor.screenshot('loop');
});

test.each([
  ['corrects it', 'dryRun', 'draft', /looked damaged/],
  ['insists', 'dry_run', 'final', /suspect, (?:result unknown|ran)/],
])('asks once about a misspelt option, of a model that %s', async (_name, key, text, status) => {
  const { editor, endpoint, mcp } = suite;
  const file = at(`${key}.txt`);
  writeFile(file, 'draft');
  const edits = [{ oldText: 'draft', newText: 'final' }];
  const sent = (option) => call(`${mcp}edit_file`, { path: file, edits, [option]: true });
  endpoint.script(sent('dry_run'), sent(key));
  const answered = editor.ask('Try the edit.');
  // The editor asks once for a tool, and remembers the answer.
  if (key === 'dryRun')
    await editor.page
      .getByRole('button', { name: /^Allow/ })
      .first()
      .click({ timeout: 60_000 });
  await answered;
  expect(endpoint.requests[1].messages.at(-1).content).toContain('Did you mean "dryRun"?');
  expect(readFileSync(file, 'utf8')).toBe(text);

  await editor.command('toolmend.showCall');
  const detail = await editor.webview(/edit_file/);
  await expect.poll(() => detail.locator('header').innerText()).toMatch(status);
  expect(await detail.locator('main').innerText()).toContain('Did you mean "dryRun"?');
  await editor.screenshot(`suspect-${key}`);
});

test('statistics and the filter find the suspect calls', async () => {
  const { editor } = suite;
  await editor.command('toolmend.showStatistics');
  const statistics = await editor.webview('Statistics');
  await statistics.getByRole('button', { name: 'misspelt-key' }).click();
  const rows = async () => (await editor.rowTexts()).filter((it) => it.includes('misspelt-key'));
  await expect.poll(async () => (await editor.rowTexts()).length).toBe(4);
  expect(await rows()).toHaveLength(4);
  await editor.screenshot('suspect-statistics');
  await editor.command('toolmend.clearFilter');
  await editor.closeEditors();
});

test('after a reload with the server down, every call is as it was, and none is there twice', async () => {
  const { editor, endpoint } = suite;
  const brief = async () =>
    (await recorded()).map(({ id, fate, cause, warnings }) => [id, fate, cause, warnings]);
  // An MCP call gets its fate when the chat is left.
  await editor.command('workbench.action.chat.newChat');
  await expect.poll(async () => (await recorded()).at(-1).fate, { interval: 500 }).toBe('ran');
  const before = await brief();
  endpoint.close();
  await editor.reload();
  await editor.wakeCopilot();
  await editor.ask('Tidy up.');
  await expect.poll(editor.chatText).toMatch(/Nothing is listening/);
  expect(await brief()).toEqual(before);
  await editor.command('toolmend.showCall');
  await editor.webview(/edit_file/);
  await editor.screenshot('messy-reloaded');
});
