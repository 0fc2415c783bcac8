import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { TOOLS } from '../gateway/clients';
import { pasteSetUp } from '../support/paste-set-up';
import { requestOn, startUpstream } from '../support/upstream.mjs';
import { gatewayItem, startGateway } from './support/gateway';
import { test } from './support/suite';

const body = JSON.stringify(requestOn('chat', TOOLS));
const post = (address) => fetch(`http://${address}/v1/chat/completions`, { method: 'POST', body });

async function upstreamWith(...replies) {
  const upstream = await startUpstream(...replies);
  onTestFinished(upstream.close);
  return upstream;
}

async function expectRow(editor, text) {
  await editor.command('toolmend.calls.focus');
  await expect.poll(editor.rowTexts).toEqual([expect.stringContaining(text)]);
}

async function typeUrl(editor, url) {
  await editor.begin('toolmend.startGateway');
  await editor.pick('Another URL');
  await editor.type("The URL of the model's server", url);
}

test('the copied set-up takes Claude Code through the gateway, and its call is in the panel', async ({
  editor,
}) => {
  const upstream = await upstreamWith(
    { calls: [['Bash', '{"command":"echo pasted",}']] },
    { text: 'It ran.' },
  );
  await editor.setGroups([{ name: 'Upstream', vendor: 'toolmend', url: upstream.url }]);
  const address = await startGateway(editor, upstream.url);
  await gatewayItem(editor).click();
  await editor.pick('Claude Code');
  await expect.poll(editor.clipboard).toContain(`ANTHROPIC_BASE_URL='http://${address}'`);
  expect(await pasteSetUp(await editor.clipboard(), 'claude', editor)).toContain('It ran.');
  await expectRow(editor, 'repaired: echo pasted');
  await editor.rows().first().click();
  await expect.poll(() => editor.pageText('Bash')).toContain('gateway');
  await editor.screenshot('gateway');
});

test("a terminal's gateway has its calls in the panel, and is left the history's limits", async ({
  editor,
}) => {
  const upstream = await upstreamWith({ calls: [['read', '{"path":"terminal.txt",}']] });
  const program = `fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body: process.argv[1] })`;
  const words = ['run', '--upstream', upstream.url, '--', process.execPath, '-e', program, body];
  await promisify(execFile)(process.execPath, [join(root, 'dist/cli.cjs'), ...words], {
    env: { TOOLMEND_HOME: editor.toolmendHome },
  });
  await expectRow(editor, 'repaired: terminal.txt');

  await editor.configure('toolmend.history.maxDays', 365);
  const file = join(editor.toolmendHome, 'history-limits.json');
  await expect.poll(() => JSON.parse(readFileSync(file, 'utf8')).maxDays).toBe(365);
});

test('it says when the key is wrong or the server down, outlasts a mistyped URL, and stops', async ({
  editor,
  endpoint,
}) => {
  const address = await startGateway(editor, endpoint.url);
  endpoint.state.key = 'right-key-1234';
  expect((await post(address)).status).toBe(401);
  await expect.poll(editor.notices).toMatch(/API key/);

  endpoint.close();
  await typeUrl(editor, `${endpoint.origin}/mistyped`);
  await expect.poll(() => editor.dialog.innerText()).toContain(`${endpoint.url} is still running`);
  await editor.answerDialog('Cancel');
  expect((await (await post(address)).json()).error.message).toMatch(
    /\/v1\/chat[^]*Nothing is listening there/,
  );
  await editor.command('toolmend.stopGateway');
  await gatewayItem(editor).waitFor({ state: 'detached' });
  await expect(post(address)).rejects.toThrow('fetch failed');
});

test("a typed URL asks for the model's id, and its key is shown nowhere", async ({ editor }) => {
  const key = 'Zq7Xw2Vt9Rp4Mn6L';
  const typed = await upstreamWith((it) => it.writeHead(404).end(`No route for ${it.req.url}`));
  onTestFinished(() => editor.command('toolmend.stopGateway'));
  await typeUrl(editor, `${typed.origin}?key=${key}`);
  const address = (await gatewayItem(editor).innerText()).trim();
  await gatewayItem(editor).click();
  await editor.pick('Codex');
  await editor.type("The model's id", 'typed-7b');
  await expect.poll(editor.clipboard).toMatch(/\ncodex .*typed-7b/);

  await post(address);
  expect(typed.requests[0].url).toBe(`/v1/chat/completions?key=${key}`);
  await editor.command('toolmend.showLog');
  const page = () => editor.page.locator('body').innerHTML();
  await expect.poll(page).toContain('[hidden]');
  await editor.tooltipOf(gatewayItem(editor), `gateway to ${typed.url}.`);
  expect([await page(), await editor.notices()].join()).not.toContain(key);
  await editor.command('workbench.action.closePanel');
});
