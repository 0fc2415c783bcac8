import { expect, onTestFinished } from 'vitest';
import { startModel, withCommas } from '../support/doctor-model';
import { logsWith } from './support/chat-logs';
import { held, otherEndpoint, test } from './support/suite';

const KEY = 'right-key-1234';
const hostOf = ({ url }) => new URL(url).host;

/** Reads the picker as it stands. Asking the editor for its models would refresh them. */
async function pickerText(editor) {
  await editor.modelButton.click();
  const list = editor.page.locator('.chat-model-picker-dropdown');
  await list.getByText('mock-7b').first().waitFor();
  const text = await list.innerText();
  await editor.page.keyboard.press('Escape');
  await list.waitFor({ state: 'hidden' });
  return text;
}

test('Enter without a name for a model keeps asking', async ({ editor, endpoint }) => {
  endpoint.state.key = KEY;
  await editor.beginAdding(endpoint.url);
  await editor.answerDialog('Name the Models Myself');
  await editor.type('ids', ' , ');
  await expect.poll(() => editor.quickInput.innerText()).toContain('Name at least one model.');
  await editor.page.keyboard.press('Escape');
  await editor.quickInput.waitFor({ state: 'hidden' });
});

test("a wrong key is explained, and Open Chat selects the new endpoint's model though an earlier one has its id, also after a reload", async ({
  editor,
}) => {
  const second = await otherEndpoint({ key: KEY });
  await editor.useLocalHarness();
  await editor.beginAdding(second.url, 'wrong-key');
  expect(await editor.dialog.locator('.dialog-message-detail').innerText()).toBe(
    `${second.url}/models did not accept the API key (HTTP 401). It said: "bad key"`,
  );
  await editor.screenshot('setup-wrong-key');
  await editor.answerDialog('Change URL or Key');
  await editor.type('URL', second.url);
  await editor.type('API key', KEY);
  await editor.answerNotice(`Added ${hostOf(second)} with 1 model.`, 'Open Chat');
  await expect.poll(editor.selectedModel).toContain(`mock-7b (${hostOf(second)})`);
  second.script({ text: 'This is the second.' });
  await editor.send('Who is there?');
  await expect.poll(editor.chatText).toContain('This is the second.');
  const versions = await editor.evaluate(async (vscode) =>
    (await vscode.lm.selectChatModels({ vendor: 'toolmend' })).map((it) => it.version),
  );
  expect(versions).toEqual(['1', '2']);

  // A reload does not wait for the chat to be saved, and the editor then opens a new one.
  await expect
    .poll(() => logsWith(editor, 'This is the second.').join(), { timeout: 70_000 })
    .toContain('chatSessions');
  second.close();
  await editor.reloadWindow();
  await editor.wakeCopilot();
  await editor.command('workbench.action.chat.open');
  await expect.poll(editor.selectedModel).toContain(`mock-7b (${hostOf(second)})`);
  async function expectAnswer(text) {
    await editor.send('Who is there?');
    await expect.poll(editor.chatText).toContain(text);
  }
  await expectAnswer('Nothing is listening there');
  await editor.modelIds();
  await editor.modelButton.locator('[class*="codicon-warning"]').waitFor();
  second.state.key = 'another-key';
  await second.reopen();
  await expectAnswer('did not accept the API key');
  second.state.key = KEY;
  await expectAnswer('Finished.');
  await editor.modelButton.click();
  await editor.page.locator('.action-widget [aria-label*="Mock"]').first().waitFor();
  await editor.page.keyboard.press('Escape');
});

test('Enter takes the highlighted model, and a second endpoint at one URL gets its own name', async ({
  editor,
  endpoint,
}) => {
  await editor.useLocalHarness();
  await editor.addGroup(hostOf(endpoint), { url: endpoint.url, models: ['mock-7b'] });
  endpoint.state.ids = ['mock-7b', ...Array.from({ length: 11 }, (_, at) => `big-${at + 1}`)];
  await editor.beginAdding(endpoint.url);
  await editor.quickInput.getByText('big-1', { exact: true }).waitFor();
  endpoint.state.ids = ['mock-7b'];
  await editor.page.keyboard.press('Enter');
  await editor.quickInput.getByText('Tick at least one model').waitFor();
  await editor.page.keyboard.press('ArrowDown');
  await editor.page.keyboard.press('ArrowDown');
  await editor.quickInput.locator('.monaco-list-row.focused', { hasText: 'big-1' }).waitFor();
  await editor.page.keyboard.press('Enter');
  await expect.poll(editor.notices).toContain(`Added ${hostOf(endpoint)} 2 with 1 model.`);
  expect(editor.groups().at(-1).models).toEqual(['big-1']);
});

test('an endpoint that is there already is not added twice', async ({ editor, endpoint }) => {
  const groups = editor.groups();
  await editor.useLocalHarness();
  await editor.beginAdding(endpoint.url);
  await editor.answerNotice('You have this endpoint already.', 'Open Chat');
  await expect.poll(editor.selectedModel).toContain('mock-7b');
  expect(editor.groups()).toEqual(groups);
});

test('the status bar says how long a server has been silent', async ({ editor, endpoint }) => {
  const statusBar = () => editor.page.locator('.statusbar').innerText();
  const { reply, open } = held({});
  endpoint.script(reply);
  const answered = editor.request();
  await expect.poll(statusBar).toMatch(/mock-7b, silent for 1\d s/);
  open();
  await answered;
  await expect.poll(statusBar).not.toContain('silent');
});

test("a server's words are plain in a notification and in the model manager, and Try Again has the corrected key", async ({
  editor,
  endpoint,
}) => {
  const groups = editor.groups();
  endpoint.state.key = KEY;
  await editor.addGroup('Keyed', { url: endpoint.url, apiKey: 'wrong-key' });
  await editor.begin('toolmend.testEndpoint');
  await editor.quickInput.getByText('endpoint 2, with a key').click();
  await expect.poll(editor.notices).toContain('Manage Language Models. It said: "bad key"');
  await editor.addGroup('Keyless', { url: endpoint.origin });
  await editor.begin('workbench.action.chat.manage');
  await editor.page.getByText(/needs an API key.*It said: "bad key"/).waitFor();
  await editor.screenshot('setup-manager');
  await editor.command('workbench.action.closeAllEditors');

  await editor.setGroups(groups);
  await editor.addGroup('Keyed', { url: endpoint.url, apiKey: KEY });
  await editor.answerNotice('did not accept the API key', 'Try Again');
  await editor.quickInput.getByText('Without the long prompt').waitFor();
  await editor.page.keyboard.press('Escape');
});

test('the picker warns of a server that is down, and follows it when it is back with another list', async ({
  editor,
  endpoint,
}) => {
  const warnings = () => editor.modelButton.locator('[class*="codicon-warning"]').count();
  await editor.ask('Hello.');
  endpoint.close();
  await editor.send('Hello.');
  await expect.poll(editor.chatText).toContain('Nothing is listening there');
  await editor.modelIds();
  await expect.poll(warnings).toBe(1);

  endpoint.state.ids = ['mock-7b', 'newcomer'];
  await endpoint.reopen();
  await expect.poll(() => pickerText(editor), { timeout: 40_000 }).toContain('newcomer');
  await editor.send('Hello.');
  await expect.poll(editor.chatText).toContain('Finished.');
  await expect.poll(warnings).toBe(0);

  // A failed prompt has the list fetched again, or the next test would still get this one.
  endpoint.close();
  await editor.send('Hello.');
  await expect.poll(editor.chatText).toContain('Nothing is listening there');
  endpoint.state.ids = ['mock-7b'];
  await endpoint.reopen();
  await expect.poll(editor.modelIds, { timeout: 40_000 }).toEqual(['mock-7b']);
});

test.for([
  { how: 'renamed', change: { name: 'Renamed' }, notice: 'of mock-7b was renamed', id: 'mock-7b' },
  {
    how: 'given other models',
    change: { models: ['next-8b'] },
    notice: 'mock-7b is gone',
    id: 'next-8b',
  },
])(
  "when the endpoint of the chat's model is $how, a notice offers one that works",
  async ({ change, notice, id }, { editor, endpoint }) => {
    const [mock, other] = editor.groups();
    await editor.ask('Hello.');
    await editor.setGroups([{ ...mock, ...change }, other]);
    await editor.answerNotice(notice, `Use ${id}`);
    // The editor selects the model after it has listed them all.
    await editor.modelIds();
    endpoint.script({ text: 'Still here.' });
    await editor.typePrompt('Hello again.');
    await expect.poll(editor.chatText).toContain('Still here.');
    expect(endpoint.requests.map(({ model }) => model)).toEqual([id]);
  },
);

async function doctorModel(fault) {
  const model = await startModel(fault, [{ id: 'coder-7b', owned_by: 'vllm' }]);
  onTestFinished(model.close);
  return model;
}

test('Add Endpoint offers the test, whose report opens its calls and leaves the inspector alone', async ({
  editor,
}) => {
  const model = await doctorModel((request) =>
    request.task === 'long-prompt'
      ? { text: 'Which plan?', promptTokens: 4096 }
      : withCommas(request),
  );
  await editor.useLocalHarness();
  await editor.beginAdding(model.url);
  await editor.answerNotice('Added 127.0.0.1', 'Test Endpoint');
  await editor.quickInput.getByText(/^9 requests with about 2\d,000 tokens/).waitFor();
  expect(model.requests).toEqual([]);
  await editor.pick('All tasks');
  expect(await editor.pageText('Endpoint test')).toMatch(
    /Tools do not work with coder-7b[^]*Without Toolmend\s+1 of 8[^]*With Toolmend\s+7 of 8[^]*--max-model-len/,
  );
  const report = await editor.webview('Endpoint test');
  await report
    .getByRole('row', { name: /typed, nested/ })
    .getByRole('button')
    .click();
  expect(await editor.pageText('create_ticket')).toMatch(
    /was not run. It is the right answer[^]*trailing comma/,
  );
  await editor.screenshot('doctor-report');
  await report.getByRole('button', { name: 'Copy as Markdown' }).click();
  await expect.poll(editor.clipboard).toContain('| With Toolmend | 7 of 8 (88%) |');
  const rows = await editor.rowTexts();
  expect(rows.filter((row) => !row.includes('test'))).toEqual(['2 callsread_file']);
  await editor.command('toolmend.showCall');
  await expect.poll(editor.notices).toContain('No recorded call has a problem');
  await editor.command('toolmend.runDemo');
  expect(await editor.pageText(/^Demo: /)).not.toMatch(/coder-7b|Show real calls/);
});

test('Test Endpoint can be cancelled, and says when the server is down', async ({ editor }) => {
  const model = await doctorModel(({ task }) => (task === 'file' ? null : undefined));
  await editor.setGroups([{ name: 'Coder', vendor: 'toolmend', url: model.url }]);
  await editor.begin('toolmend.testEndpoint');
  await editor.pick('Without the long');
  await editor.answerNotice('line breaks (3 of 7)', 'Cancel');
  expect(await editor.pageText('Endpoint test')).toMatch(
    /not tested to the end[^]*cancelled[^]*2 of 2/,
  );
  model.close();
  await editor.begin('toolmend.testEndpoint');
  await expect.poll(editor.notices).toContain('Nothing is listening there');
  await model.reopen();
  await editor.answerNotice('Nothing is listening there', 'Try Again');
  await editor.quickInput.getByText('Without the long prompt').waitFor();
  await editor.page.keyboard.press('Escape');
});
