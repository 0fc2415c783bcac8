import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { callOf } from '../support/records';
import { call, test } from './support/suite';
import { lintCodes, writeManifest } from './support/manifest';

const CLI = resolve('dist/cli.cjs');
const NOTES = resolve('test/support/notes-server.mjs');
const server = (...args) => ({ command: process.execPath, args });

const commandOf =
  ({ workspace, toolmendHome }) =>
  (...args) =>
    spawnSync(process.execPath, [CLI, ...args], {
      cwd: workspace,
      env: { TOOLMEND_HOME: toolmendHome },
      encoding: 'utf8',
    });

async function installedTools(editor) {
  await editor.command('toolmend.checkInstalledTools');
  return editor.pageText('Installed tools');
}

async function replayAllAgainst(editor, name) {
  await editor.begin('toolmend.replayAll');
  await editor.pick('schema file');
  await editor.pickFile(join(editor.workspace, name));
}

test('Check Installed Tools names the server behind a tool that fails every request, as it really does', async ({
  editor,
}) => {
  expect(await installedTools(editor)).toContain('No tool has a fault that is known to fail');
  await editor.useMcpServers(
    { sloppy: server(resolve('test/support/mcp-server.cjs'), 'untyped') },
    1,
  );
  await expect
    .poll(() => installedTools(editor))
    .toMatch(
      /The tool mcp_demo_tag_items, of the MCP server \w+, fails every Copilot request[^]*pick_one of the extension local.careless/,
    );
  await editor.ask('Hello');
  await expect.poll(editor.chatText).toContain('array type must have items');
  await editor.screenshot('installed-tools');
});

test("a server behind the proxy runs for the editor's agent, and Replay All of its calls agrees with the command", async ({
  editor,
  endpoint,
}) => {
  const env = { TOOLMEND_HOME: editor.toolmendHome };
  await editor.useMcpServers(
    { notes: { ...server(CLI, 'mcp', '--', process.execPath, NOTES), env } },
    2,
  );
  await expect
    .poll(() => installedTools(editor))
    .toContain('No tool has a fault that is known to fail');
  await editor.closeEditors();
  await editor.approveAllTools();
  endpoint.script(call('mcp_notes_search_notes', { tags: ['work'], folder: 'inbox' }));
  await editor.ask('Search my notes');
  // Another extension's call reaches the server unchecked.
  const text = await editor.evaluate(async (vscode) => {
    const { content } = await vscode.lm.invokeTool('mcp_notes_search_notes', {
      input: { tags: 'home' },
    });
    return content[0].value;
  });
  expect(text).toBe('{"tags":["home"],"limit":10}');
  await editor.command('toolmend.calls.focus');
  await expect
    .poll(async () => (await editor.rowTexts()).join())
    .toContain('repaired: search_notes');
  await editor.command('toolmend.showCall');
  const detail = await editor.webview('search_notes');
  expect(await detail.locator('main').innerText()).toMatch(
    /MCP proxy\s+Server\s+notes\s+Tool took/,
  );
  await editor.screenshot('mcp-proxy');

  const toolmend = commandOf(editor);
  toolmend('export', '--tool', 'search_notes', '-o', 'calls.jsonl');
  toolmend('lint', '--save', 'next.json', '--', process.execPath, NOTES, 'remove-field');
  expect(
    toolmend('replay', 'calls.jsonl', '--schema', 'next.json', '--fail-on-worse'),
  ).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 unchanged, 1 now broken'),
  });
  await replayAllAgainst(editor, 'next.json');
  const table = await editor.webview('All calls of search_notes');
  await expect
    .poll(() => table.locator('main').innerText())
    .toMatch(/1 unchanged, 1 now broken[^]*"folder" is no longer in the schema/);
  await table.getByRole('button', { name: /inbox/ }).click();
  expect(
    await (await editor.webview('Replay of mcp_notes_search_notes')).locator('main').innerText(),
  ).toMatch(/now\s+broken\s+"folder" is no longer/);
  await editor.screenshot('replay-broken');
});

test('Replay All finds a tool that is gone, or whose key is misspelt', async ({ editor }) => {
  const inputs = ['{"tags":["work"],"folder":"inbox"}', '{"tags":["home"]}'];
  commandOf(editor)('lint', '--save', 'gone.json', '--', process.execPath, NOTES);
  const path = join(editor.workspace, 'gone.json');
  const saved = readFileSync(path, 'utf8');
  const tool = JSON.parse(saved).tools.find(({ name }) => name === 'search_notes');
  await editor.importCalls(
    ...inputs.map((raw) => callOf(raw, { tool: tool.name }, tool.inputSchema)),
  );
  writeFileSync(path, saved.replace('"search_notes"', '"seek_notes"'));
  await editor.command('toolmend.showCall');
  await replayAllAgainst(editor, 'gone.json');
  await editor.pick('the tool is gone');
  const table = await editor.webview('All calls of search_notes');
  const text = () => table.locator('main').innerText();
  await expect.poll(text).toMatch(/2 now broken[^]*no longer in the schema file/);
  await table.getByRole('button', { name: /inbox/ }).click();
  await (await editor.webview('Replay of search_notes')).getByText('no longer').first().waitFor();
  await editor.screenshot('replay-removed');

  await editor.edit('gone.json', '"seek_notes"', '"search_notes"');
  await expect.poll(text).toContain('2 unchanged');
  await editor.edit('gone.json', '"inputSchema"', '"inputShema"');
  await expect.poll(text).toMatch(/2 now broken[^]*Is the key misspelt/);
});

test('a package.json is linted as it is typed, and a quick fix repairs it', async ({ editor }) => {
  const path = writeManifest(editor);
  const codes = () => lintCodes(editor, path);
  await editor.withFile('vscode.open', path);
  await expect.poll(codes).toEqual(['array-items']);
  await editor.edit('package.json', '"my_tool"', '"my tool"');
  await expect.poll(codes).toEqual(['name-characters', 'array-items']);
  await editor.command('workbench.actions.view.problems');
  await editor.page.getByText('An array has no').waitFor();
  await editor.screenshot('manifest-lint');
  // The editor cancels a request for code actions whenever a diagnostic comes.
  const applyFix = () =>
    editor.evaluate(async (vscode, _, file) => {
      const uri = vscode.Uri.file(file);
      const { range } = vscode.languages
        .getDiagnostics(uri)
        .find(({ code }) => code === 'array-items');
      const actions = await vscode.commands.executeCommand(
        'vscode.executeCodeActionProvider',
        uri,
        range,
        'quickfix',
      );
      await vscode.workspace.applyEdit(actions.find(({ isPreferred }) => isPreferred).edit);
      return actions.map(({ title }) => title);
    }, path);
  await expect.poll(applyFix).toContain('Add "items": {}');
  await expect.poll(codes).toEqual(['name-characters']);
  await editor.closeEditors();
  await expect.poll(codes).toEqual([]);
  await editor.withFile('vscode.open', path);
  await expect.poll(codes).not.toEqual([]);
  await editor.command('workbench.action.closePanel');
});
