import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { provideAgents } from '../../scripts/editor/provision.mjs';
import { root } from '../../scripts/run.mjs';
import { TOOLS } from '../gateway/clients';
import { requestOn, startUpstream } from '../support/upstream.mjs';
import { launchEditor } from './support/editor.mjs';

const run = promisify(execFile);
const body = JSON.stringify(requestOn('chat', TOOLS));
let [editor, upstream, address] = [];

beforeAll(async () => {
  upstream = await startUpstream(
    { calls: [['Bash', '{"command":"echo pasted",}']] },
    { text: 'It ran.' },
    { calls: [['read', '{"path":"terminal.txt",}']] },
  );
  editor = await launchEditor({
    groups: [{ name: 'Mock', vendor: 'toolmend', url: upstream.url }],
  });
  await editor.command('toolmend.calls.focus');
});
afterAll(async () => {
  await editor?.close();
  upstream?.close();
});

const item = () => editor.page.locator('.statusbar-item', { hasText: '127.0.0.1:' });
const rows = () => expect.poll(async () => (await editor.rowTexts()).join('\n'));
const post = () => fetch(`http://${address}/v1/chat/completions`, { method: 'POST', body });

async function start() {
  await editor.begin('toolmend.startGateway');
  await editor.pick(upstream.url);
  return (await item().innerText()).trim();
}

test('the copied set-up takes Claude Code through the gateway, and its call is in the panel', async () => {
  await expect.poll(editor.modelIds).toEqual(['mock-7b']);
  address = await start();
  await item().click();
  await editor.pick('Claude Code');
  await expect.poll(editor.clipboard).toContain(`ANTHROPIC_BASE_URL='http://${address}'`);
  const env = {
    PATH: `${dirname(provideAgents().claude)}:/usr/bin:/bin`,
    HOME: editor.home,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const script = `${await editor.clipboard()} -p Go. --allowedTools Bash </dev/null`;
  expect((await run('bash', ['-c', script], { cwd: editor.workspace, env })).stdout).toContain(
    'It ran.',
  );
  await rows().toContain('repaired: echo pasted');
  await editor.rows().first().click();
  const detail = await editor.webview('Bash');
  await expect.poll(() => detail.locator('main').innerText()).toContain('gateway');
  await editor.screenshot('gateway');
});

test("the calls of a terminal's gateway appear too", async () => {
  const program = `fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body: process.argv[1] })`;
  const words = ['run', '--upstream', upstream.url, '--', process.execPath, '-e', program, body];
  await run(process.execPath, [join(root, 'dist/cli.cjs'), ...words], {
    env: { TOOLMEND_HOME: editor.toolmendHome },
  });
  await rows().toContain('repaired: terminal.txt');
  expect(await editor.rowTexts()).toHaveLength(2);
});

test("the history's limits are left where that gateway finds them", async () => {
  await editor.configure('toolmend.history.maxDays', 365);
  const file = join(editor.toolmendHome, 'history-limits.json');
  await expect.poll(() => JSON.parse(readFileSync(file, 'utf8')).maxDays).toBe(365);
});

test('after a reload it gets the same address, says when the server is down, and stops', async () => {
  await editor.command('toolmend.stopGateway');
  upstream.close();
  await editor.reloadWindow();
  await editor.command('toolmend.calls.focus');
  await rows().toContain('repaired: echo pasted');
  expect(await start()).toBe(address);
  expect((await (await post()).json()).error.message).toContain('Nothing is listening there');
  await editor.screenshot('gateway-reloaded');
  await editor.command('toolmend.stopGateway');
  await item().waitFor({ state: 'detached' });
  await expect(post()).rejects.toThrow('fetch failed');
});

async function type(prompt, text) {
  const box = editor.page.locator('.quick-input-widget', { hasText: prompt });
  await box.locator('input:visible').first().fill(text);
  await editor.page.keyboard.press('Enter');
}

test('a typed URL serves the copied set-ups of Codex and opencode, and its key is shown nowhere', async () => {
  const key = 'Zq7Xw2Vt9Rp4Mn6L';
  const typed = await startUpstream(
    { calls: [['exec_command', '{"cmd":"echo from-codex",}']] },
    { text: 'It ran.' },
    { calls: [['bash', '{"command":"echo from-opencode",}']] },
    { text: 'It ran.' },
    (it) => it.writeHead(404).end(`No route for ${it.req.url}`),
  );
  onTestFinished(typed.close);
  await editor.begin('toolmend.startGateway');
  await editor.pick('Another URL');
  await type("The URL of the model's server", `${typed.origin}?key=${key}`);
  address = (await item().innerText()).trim();

  const programs = provideAgents();
  for (const [name, program, args] of [
    ['Codex', 'codex', 'exec Go. --skip-git-repo-check --sandbox danger-full-access'],
    ['opencode', 'opencode', 'run Go.'],
  ]) {
    await item().click();
    await editor.pick(name);
    await type("The model's id", 'mock-7b');
    await expect.poll(editor.clipboard).toContain(`\n${program}`);
    const env = {
      PATH: `${dirname(programs[program])}:${dirname(programs.node)}:/usr/bin:/bin`,
      HOME: editor.home,
      OPENCODE_DISABLE_MODELS_FETCH: '1',
    };
    const script = `${await editor.clipboard()} ${args} </dev/null`;
    const { stdout } = await run('bash', ['-c', script], { cwd: editor.workspace, env });
    expect(stdout).toContain('It ran.');
    await rows().toContain(`repaired: echo from-${program}`);
  }
  expect(typed.requests[0].url).toBe(`/v1/responses?key=${key}`);

  await post();
  await editor.command('toolmend.showLog');
  const page = () => editor.page.locator('body').innerHTML();
  await expect.poll(page).toContain('[hidden]');
  await editor.tooltipOf(item(), `gateway to ${typed.url}.`);
  expect([await page(), await editor.notices()].join()).not.toContain(key);
  await editor.screenshot('gateway-typed');
});
