import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { diagnose } from '../../../src/diagnose/diagnose';
import { join } from 'node:path';
import { test as base, onTestFinished } from 'vitest';
import { addExtension, writeFile } from '../../../scripts/editor/profile.mjs';
import { callLines } from '../../../src/history/encode';
import { History } from '../../../src/history/history';
import { startEndpoint } from '../../support/endpoint';
import { launchEditor } from './editor.mjs';
import { until } from './until.mjs';

// An editor takes long to start, so all files share one, which is put back after each test.

export const DIRECT_ENDPOINTS = 'chat.agentHost.byokModels.directEndpoints.enabled';
/** Copilot's own bring-your-own-key provider stands for any model that Toolmend does not provide. */
export const OTHER_MODEL = { vendor: 'customendpoint', id: 'other-7b' };
/** The endpoint's model, as the Copilot harness of a remote window has it. */
export const GATEWAY_MODEL = { vendor: 'customendpoint', id: 'mock-7b' };

/** Begins the names of the groups that `setGroups` adds, which offer nothing. */
const REREAD = 'reread ';

export const call = (name, input) => ({
  calls: [[name, typeof input === 'string' ? input : JSON.stringify(input)]],
});
export const notes = (input) => call('find_notes', input);

/** A reply that the endpoint does not end until `open` is called. */
export function held(reply) {
  let open;
  return { reply: { ...reply, until: new Promise((resolve) => (open = resolve)) }, open };
}

export const toldIn = ({ messages }) =>
  messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

export const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export function customGroup(name, id, url, fields = {}) {
  const model = {
    id,
    name,
    url,
    toolCalling: true,
    maxInputTokens: 200_000,
    maxOutputTokens: 8000,
    ...fields,
  };
  return { name, vendor: 'customendpoint', models: [model] };
}

function addExtensions(profile) {
  for (const name of ['participant', 'tool'])
    cpSync(`examples/${name}`, join(profile.extensions, `example.toolmend-example-${name}-1.0.0`), {
      recursive: true,
    });
  const main = join(profile.home, 'empty.cjs');
  writeFile(main, '');
  const inputSchema = { type: 'object', properties: {}, required: ['a'] };
  const tool = { name: 'pick_one', displayName: 'Pick', modelDescription: 'Picks.', inputSchema };
  addExtension(profile, 'careless', main, { contributes: { languageModelTools: [tool] } });
}

async function setMcpServers(editor, servers, toolCount) {
  await editor.evaluate(async (vscode, _, text) => {
    const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, '.vscode/mcp.json');
    await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  }, JSON.stringify({ servers }));
  return until(`${toolCount} MCP tools`, async () => {
    await editor.command('workbench.mcp.startServer', '*', { autoTrustChanges: true });
    const all = await editor.evaluate((vscode) => vscode.lm.tools.map(({ name }) => name));
    const names = all.filter((it) => it.startsWith('mcp_'));
    return names.length === toolCount && names;
  });
}

async function start() {
  const endpoint = await startEndpoint();
  const launched = await launchEditor({ prepare: addExtensions });
  const groupsFile = join(launched.userData, 'User/chatLanguageModels.json');
  const changedSettings = new Set();
  let rereads = 0;

  const editor = {
    ...launched,
    groupsFile,
    changedSettings,
    groups: () =>
      (existsSync(groupsFile) ? JSON.parse(readFileSync(groupsFile, 'utf8')) : []).filter(
        ({ name }) => !name.startsWith(REREAD),
      ),
    /** As on the desktop, where a new chat reaches an extension's models with no gateway. */
    async useLocalHarness() {
      await editor.configure('chat.defaultToCopilotHarness', false);
      await editor.configure('chat.editor.preferCopilotHarness', false);
      await editor.newChat();
    },
    async approveAllTools() {
      await editor.configure('chat.tools.global.autoApprove', true);
      await editor.command('setContext', 'vscode.chat.tools.global.autoApprove.testMode', true);
    },
    /** code-server reads the file again only when a group is added. */
    async setGroups(groups) {
      writeFile(groupsFile, groups);
      await editor.addGroup(REREAD + String(++rereads), { reread: true });
    },
    addGroup: (name, fields) =>
      launched.command('lm.addLanguageModelsProviderGroup', {
        name,
        vendor: 'toolmend',
        ...fields,
      }),
    configure(name, value) {
      changedSettings.add(name);
      return launched.configure(name, value);
    },
    /** The calls that are on disk. */
    async recorded() {
      const limits = () => ({ enabled: true, maxBytes: 1e9, maxDays: 1e5 });
      const folder = join(launched.toolmendHome, 'history');
      const history = new History({ diagnose, folder, limits, warn: console.warn });
      await history.load();
      const calls = await Promise.all(history.calls.map(({ id }) => history.get(id)));
      history.dispose();
      return calls.flatMap((it) => it?.record ?? []);
    },
    /** The calls that the window has, on disk or not. */
    async exported() {
      const file = join(launched.home, 'export.jsonl');
      rmSync(file, { force: true });
      await launched.withFile('toolmend.export', file);
      await launched.command('notifications.clearAll');
      return existsSync(file) ? linesOf(file).filter(({ type }) => type === 'call') : [];
    },
    async importCalls(...calls) {
      const file = join(launched.home, 'calls.jsonl');
      writeFile(file, calls.map((it) => callLines(it, () => false)).join(''));
      await launched.withFile('toolmend.import', file);
    },
    /** Has the workspace's mcp.json list these until the test ends. Gives the names of their tools. */
    async useMcpServers(servers, toolCount) {
      onTestFinished(() => setMcpServers(launched, {}, 0));
      return setMcpServers(launched, servers, toolCount);
    },
    setUpRemoteChat: () =>
      Promise.all([launched.command('toolmend.setUpRemoteChat'), launched.answerDialog('Set Up')]),
  };
  return { editor, endpoint, isNew: true };
}

let shared;

export async function closeEditor() {
  shared?.endpoint.close();
  await shared?.editor.close();
  shared = undefined;
}

/** An editor with an empty profile. */
export async function newEditor() {
  if (!shared?.isNew) await closeEditor();
  shared ??= await start();
  shared.isNew = false;
  return shared;
}

/** An editor with no calls, two groups that lead to the scripted endpoint, and the settings of a new one. */
async function cleanEditor() {
  // A failure may have left anything open.
  if (shared?.hasFailed) await closeEditor();
  shared ??= await start();
  shared.isNew = false;
  const { editor, endpoint } = shared;
  await endpoint.reopen();
  endpoint.script();
  Object.assign(endpoint.state, { ids: ['mock-7b'], key: '' });
  if ((await editor.tabs()).length > 0) await editor.closeEditors();
  if (editor.groups().some(({ name }) => name === 'Toolmend'))
    await editor.command('toolmend.undoRemoteChat');
  for (const name of editor.changedSettings) await editor.configure(name);
  editor.changedSettings.clear();
  const groups = [
    { name: 'Mock', vendor: 'toolmend', url: endpoint.url },
    customGroup('Other', OTHER_MODEL.id, `${endpoint.url}/chat/completions`),
  ];
  if (JSON.stringify(editor.groups()) !== JSON.stringify(groups)) await editor.setGroups(groups);
  await editor.wakeCopilot();
  for (const name of readdirSync(editor.workspace))
    if (name !== '.vscode') rmSync(join(editor.workspace, name), { recursive: true });
  if ((await editor.exported()).length > 0) {
    await editor.clearHistory();
    await editor.emptySideBar();
  }
  await Promise.all([
    editor.ran(),
    editor.command('toolmend.clearFilter'),
    editor.command('toolmend.showAll'),
    editor.command('notifications.clearAll'),
  ]);
  return shared;
}

/** For a test that brings about its own state of the editor. */
export const bareTest = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern
  closing: [async ({}, use) => use().then(closeEditor), { scope: 'worker', auto: true }],
  afterFailure: [
    async ({ task }, use) => {
      await use();
      if (task.result?.state !== 'fail' || !shared) return;
      await shared.editor.screenshot(`failed-${task.name.replace(/\W+/g, '-').slice(0, 60)}`);
      shared.hasFailed = true;
    },
    { auto: true },
  ],
});

export const test = bareTest.extend({
  // oxlint-disable-next-line no-empty-pattern
  editor: async ({}, use) => use((await cleanEditor()).editor),
  endpoint: ({ editor: _ }, use) => use(shared.endpoint),
});

/** Another scripted endpoint, for this test alone. */
export async function otherEndpoint(state) {
  const endpoint = await startEndpoint();
  onTestFinished(endpoint.close);
  Object.assign(endpoint.state, state);
  return endpoint;
}
