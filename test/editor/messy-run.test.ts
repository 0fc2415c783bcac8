import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { nodeBin } from '../../scripts/run.mjs';
import { call, OTHER_MODEL, test } from './support/suite';

const SOURCE =
  'function total(items) {\n\tlet sum = 0;\n\treturn sum;\n}\n\nfunction none() {\n\treturn sum;\n}\n';
const ERRORS = [
  'String replacement failed: Could not find matching text to replace.',
  'ERROR while calling tool: ENOENT: no such file or directory',
  'Command exited with code 1',
].join('\n');

const MISQUOTED = 'function total(things) {\n\tlet sum = 1;\n\treturn total;';

const read = (filePath) => call('read_file', { filePath, startLine: 1, endLine: 20 });
const edit = (filePath, oldString) =>
  call('replace_string_in_file', { filePath, oldString, newString: 'x' });

/** Starts the reference file server. Gives what its tools' names begin with. */
async function useFileServer(editor) {
  const program = nodeBin('@modelcontextprotocol/server-filesystem', 'mcp-server-filesystem');
  const files = { command: process.execPath, args: [program, editor.workspace] };
  const names = await editor.useMcpServers({ files }, 14);
  return names.find((it) => it.endsWith('_write_file')).replace('write_file', '');
}

test.for([
  { source: 'endpoint', model: undefined },
  { source: 'observed', model: OTHER_MODEL },
])(
  'every call of a messy run has its fate and cause, and its row says so: $source',
  async ({ source, model }, { editor, endpoint }) => {
    const at = (name) => join(editor.workspace, name);
    writeFile(at('total.js'), SOURCE);
    writeFile(at('errors.log'), ERRORS);
    const mcp = await useFileServer(editor);
    endpoint.script(
      read(at('total.js')),
      edit(at('total.js'), MISQUOTED),
      edit(at('total.js'), 'return sum;'),
      read(at('missing.js')),
      read('total.js'),
      call(`${mcp}read_text_file`, { path: at('gone.txt') }),
      call(`${mcp}write_file`, { path: at('new.txt'), content: 'a' }),
      read(at('errors.log')),
    );
    await Promise.all([
      editor.ask('Tidy up.', model),
      editor.response().getByText('Skip', { exact: true }).click({ timeout: 60_000 }),
    ]);
    // The editor writes a chat's log when it is left.
    await editor.newChat();
    const rows = [
      ['read_file', 'ran', 'worked', 'read · worked: total.js'],
      ['replace_string_in_file', 'edit-not-found', 'text not found', 'edit · no match: total.js'],
      [
        'replace_string_in_file',
        'edit-not-unique',
        'text not unique',
        'edit · not unique: total.js',
      ],
      ['read_file', 'path-not-found', 'no such path', 'read · no such path: missing.js'],
      ['read_file', 'path-not-absolute', 'relative path', 'read · relative path: total.js'],
      ['read_text_file', 'path-not-found', 'no such path', 'read · no such path: gone.txt'],
      ['write_file', 'declined', 'declined', 'write · declined: new.txt'],
      ['read_file', 'ran', 'worked', 'read · worked: errors.log'],
    ];
    await expect
      .poll(async () => (await editor.recorded()).map((it) => [it.source, it.cause ?? it.fate]))
      .toEqual(rows.map(([, cause]) => [source, cause]));

    await editor.command('toolmend.calls.focus');
    await editor.page.keyboard.press('Home');
    const shown = () =>
      editor
        .rows()
        .evaluateAll((all) =>
          all.map((it) => [it.ariaLabel, it.querySelector('.label-name').innerText]).reverse(),
        );
    await expect
      .poll(shown)
      .toEqual(
        rows.map(([tool, , words, label]) => [
          expect.stringMatching(
            `${tool}, (?:failed, |not run, )?${words}\\b.*${label.split(': ')[1]}`,
          ),
          label,
        ]),
      );
    await editor.rows().nth(6).click();
    await expect
      .poll(() => editor.pageText(/^replace_string_in_file/))
      .toMatch(/nearest[^]*items/i);
    await editor.screenshot(`messy-${source}`);
  },
);

test('stops a model that keeps sending an edit that failed, after showing it the nearest text', async ({
  editor,
  endpoint,
}) => {
  const file = join(editor.workspace, 'total.js');
  writeFile(file, SOURCE);
  endpoint.script(read(file), ...Array(12).fill(edit(file, MISQUOTED)));
  await editor.ask('Tidy up.');
  await expect
    .poll(editor.chatText)
    .toMatch(/kept sending the same call to replace_string_in_file/);
  expect(endpoint.requests.at(-1).messages.at(-1).content).toMatch(
    /has failed 3 times[^]*nearest text[^]*function total\(items\) \{\n\tlet sum = 0;/,
  );
  expect((await editor.exported()).map(({ fate, cause }) => `${fate} ${cause}`)).toEqual([
    'ran undefined',
    ...Array(2).fill('failed edit-not-found'),
    'withheld repeated',
    'failed edit-not-found',
    ...Array(3).fill('withheld repeated'),
  ]);
  await editor.screenshot('loop');
});

test('asks once about a misspelt option, of a model that corrects it and of one that insists', async ({
  editor,
  endpoint,
}) => {
  const mcp = await useFileServer(editor);
  await editor.approveAllTools();
  for (const [key, text, status] of [
    ['dryRun', 'draft', /failed, looks damaged/],
    ['dry_run', 'final', /(?:unknown|worked), looks damaged/],
  ]) {
    const path = join(editor.workspace, `${key}.txt`);
    writeFile(path, 'draft');
    const edits = [{ oldText: 'draft', newText: 'final' }];
    const sent = (option) => call(`${mcp}edit_file`, { path, edits, [option]: true });
    endpoint.script(sent('dry_run'), sent(key));
    await editor.ask('Try the edit.');
    expect(endpoint.requests[1].messages.at(-1).content).toContain('Did you mean "dryRun"?');
    expect(readFileSync(path, 'utf8')).toBe(text);

    await editor.command('toolmend.showCall');
    const detail = await editor.webview(/edit_file/);
    await expect.poll(() => detail.locator('header').innerText()).toMatch(status);
    expect(await detail.locator('main').innerText()).toContain('Did you mean "dryRun"?');
  }

  const page = await editor.inspector('Trends');
  await page.getByRole('button', { name: 'misspelt-key' }).click();
  await expect.poll(() => page.getByRole('row', { name: /edit_file/ }).count()).toBe(3);
  await editor.screenshot('suspect-calls');
  // An MCP call gets its fate when the chat is left.
  await editor.newChat();
  await expect.poll(async () => (await editor.recorded()).at(-1).fate).toBe('ran');
});
