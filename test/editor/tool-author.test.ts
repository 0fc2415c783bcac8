import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { addExtension, writeFile } from '../../scripts/editor/profile.mjs';
import { useEditor } from './support/suite';

const CLI = resolve('dist/cli.cjs');
const NOTES = resolve('test/support/notes-server.mjs');
const toolWith = (name, inputSchema) => ({
  name,
  displayName: name,
  modelDescription: name,
  inputSchema,
});
const UNTYPED = { type: 'object', properties: { tags: { type: 'array' } } };

const suite = useEditor(() => ({
  prepare(profile) {
    const server = (...args) => ({ command: process.execPath, args });
    writeFile(join(profile.workspace, '.vscode/mcp.json'), {
      servers: {
        notes: {
          ...server(CLI, 'mcp', '--', process.execPath, NOTES),
          env: { TOOLMEND_HOME: profile.toolmendHome },
        },
        sloppy: server(resolve('test/editor/support/mcp-server.cjs'), 'untyped'),
      },
    });
    const main = join(profile.home, 'empty.cjs');
    writeFile(main, '');
    addExtension(profile, 'careless', main, {
      languageModelTools: [
        toolWith('pick_one', { type: 'object', properties: {}, required: ['a'] }),
      ],
    });
    const contributes = { languageModelTools: [toolWith('my_tool', UNTYPED)] };
    writeFile(join(profile.workspace, 'package.json'), { name: 'mine', contributes });
  },
}));

const servers = () =>
  suite.editor.evaluate((vscode) =>
    vscode.lm.tools.map(({ name }) => name).filter((it) => it.startsWith('mcp_')),
  );
const toolmend = (...args) =>
  spawnSync(process.execPath, [CLI, ...args], {
    cwd: suite.editor.workspace,
    env: { TOOLMEND_HOME: suite.editor.toolmendHome },
    encoding: 'utf8',
  });

async function installedTools() {
  await suite.editor.command('toolmend.checkInstalledTools');
  return (await suite.editor.webview('Installed tools')).locator('main').innerText();
}

test('Check Installed Tools names the server behind a tool that fails every request, as it really does', async () => {
  const { editor } = suite;
  const started = async () => {
    await editor.begin('workbench.mcp.startServer', '*', { autoTrustChanges: true });
    return servers();
  };
  await expect.poll(started, { interval: 1000 }).toHaveLength(3);
  expect(await installedTools()).toMatch(
    /The tool mcp_demo_tag_items, of the MCP server \w+, fails every Copilot request[^]*pick_one of the extension local.careless/,
  );
  await editor.ask('Hello');
  await expect.poll(editor.chatText).toContain('array type must have items');
  await editor.screenshot('installed-tools');
});

test("a server behind the proxy in mcp.json runs for the editor's agent, and its calls are in the panel", async () => {
  const { editor, endpoint } = suite;
  await editor.evaluate(async (vscode) => {
    const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, '.vscode/mcp.json');
    const { notes } = JSON.parse(String(await vscode.workspace.fs.readFile(uri))).servers;
    await vscode.workspace.fs.writeFile(uri, Buffer.from(JSON.stringify({ servers: { notes } })));
  });
  await expect.poll(servers).toHaveLength(2);
  await expect.poll(installedTools).toContain('No tool has a fault that is known to fail');
  await editor.closeEditors();
  await editor.configure('chat.tools.global.autoApprove', true);
  await editor.command('setContext', 'vscode.chat.tools.global.autoApprove.testMode', true);
  endpoint.script(
    { calls: [['mcp_notes_search_notes', '{"tags":["work"],"folder":"inbox"}']] },
    { text: 'Found.' },
  );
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
});

test('Replay All agrees with the command on a removed field', async () => {
  const { editor } = suite;
  toolmend('export', '--tool', 'search_notes', '-o', 'calls.jsonl');
  toolmend('lint', '--save', 'next.json', '--', process.execPath, NOTES, 'remove-field');
  expect(
    toolmend('replay', 'calls.jsonl', '--schema', 'next.json', '--fail-on-worse'),
  ).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 unchanged, 2 now broken'),
  });
  await editor.begin('toolmend.replayAll');
  await editor.pick('schema file');
  await editor.page.locator('.quick-input-list').getByText('next.json').waitFor();
  await editor.pick(join(editor.workspace, 'next.json'));
  const table = await editor.webview('All calls of search_notes');
  // The command's third call is the editor's own record, which the panel has under its prefixed name.
  await expect
    .poll(() => table.locator('main').innerText())
    .toMatch(/1 unchanged, 1 now broken[^]*"folder" is no longer in the schema/);
  await table.getByRole('button', { name: /inbox/ }).click();
  expect(
    await (await editor.webview('Replay of search_notes')).locator('main').innerText(),
  ).toMatch(/now\s+broken\s+"folder" is no longer/);
  await editor.screenshot('replay-broken');
  await editor.closeEditors();
});

test('and on a tool that is gone, or whose key is misspelt', async () => {
  const { editor } = suite;
  toolmend('lint', '--save', 'gone.json', '--', process.execPath, NOTES);
  const path = join(editor.workspace, 'gone.json');
  writeFileSync(path, readFileSync(path, 'utf8').replace('"search_notes"', '"seek_notes"'));
  await editor.command('toolmend.showCall');
  await editor.begin('toolmend.replayAll');
  await editor.pick('schema file');
  await editor.page.locator('.quick-input-list').getByText('gone.json').waitFor();
  await editor.pick(path);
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
  await editor.closeEditors();
});

test('a package.json is linted as it is typed, also after a reload, and a quick fix repairs it', async () => {
  const { editor } = suite;
  const path = join(editor.workspace, 'package.json');
  const codes = () =>
    editor.evaluate(
      (vscode, _, file) =>
        vscode.languages
          .getDiagnostics(vscode.Uri.file(file))
          .filter(({ source }) => source === 'Toolmend')
          .map(({ code }) => code),
      path,
    );
  await editor.withFile('vscode.open', path);
  await expect.poll(codes).toEqual(['array-items']);
  await editor.reloadWindow();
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
  await editor.closeEditors();
});
