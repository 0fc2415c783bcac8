import { appendFileSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { runCopilot } from './support/copilot-cli';
import { OTHER_MODEL, useEditor, withOtherModel } from './support/suite';

// A chat goes on through several of these, so its logs hold the earlier calls.
const suite = useEditor(withOtherModel);
const call = (tag) => ({ calls: [['find_notes', JSON.stringify({ tags: [`tag-${tag}`] })]] });
const tagsIn = (text) => [...text.matchAll(/"raw":"[^\n]*?tag-(\w+)/g)].map(([, tag]) => tag);

function onDisk() {
  const folder = join(suite.editor.toolmendHome, 'history');
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('');
}

/** The chats' own logs and Copilot's transcripts. */
function logs() {
  const storage = join(suite.editor.userData, 'User/workspaceStorage');
  return readdirSync(storage, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(storage, name));
}

const chatLogWith = (tag) =>
  logs().find((it) => it.includes('chatSessions') && readFileSync(it, 'utf8').includes(tag));

async function exported() {
  const file = join(suite.editor.home, 'export.jsonl');
  await suite.editor.withFile('toolmend.export', file);
  await suite.editor.command('notifications.clearAll');
  return readFileSync(file, 'utf8');
}

function goOn(...replies) {
  suite.endpoint.script(...replies);
  const options = {
    mode: 'agent',
    query: 'Go on.',
    modelSelector: OTHER_MODEL,
    blockOnResponse: true,
  };
  return suite.editor.evaluate(async (vscode, _, it) => {
    await vscode.commands.executeCommand('workbench.action.chat.open', it);
  }, options);
}

/** Only the chat's own log has the model, so the last call's shows that both logs have been read. */
async function expectCalls(shown, stored = shown) {
  const isLastRead = new RegExp(`^(?=.*"model":"${OTHER_MODEL.id}").*tag-${shown.at(-1)}`, 'm');
  await expect.poll(exported, { timeout: 70_000, interval: 300 }).toMatch(isLastRead);
  expect(tagsIn(await exported())).toEqual(shown);
  expect(tagsIn(onDisk())).toEqual(stored);
}

async function clear() {
  const { editor } = suite;
  await editor.command('toolmend.calls.focus');
  await editor.begin('toolmend.clearHistory');
  await editor.page.getByRole('dialog').getByRole('button', { name: 'Clear', exact: true }).click();
  await editor.page.getByText('No tool calls yet.').waitFor();
}

test('a clearing in mid-answer holds when the answer ends', async () => {
  const { editor, endpoint } = suite;
  let release;
  endpoint.script(call('a'), { ...call('b'), until: new Promise((done) => (release = done)) });
  const answered = editor.ask('Find my notes.', OTHER_MODEL);
  await expect.poll(async () => tagsIn(await exported())).toEqual(['a']);
  await clear();
  release();
  await answered;
  await expectCalls(['b']);
});

test('a fork brings back no call and repeats none', async () => {
  const { editor } = suite;
  await editor.command('workbench.action.chat.open', { query: '/fork' });
  await editor.page
    .getByText(/^Forked: /)
    .first()
    .waitFor();
  await goOn(call('c'));
  await expectCalls(['b', 'c']);
});

test('calls made with the history or the logs off never reach the disk', async () => {
  const { editor, endpoint } = suite;
  await editor.configure('toolmend.history.enabled', false);
  await goOn(call('d'));
  await expectCalls(['b', 'c', 'd'], ['b', 'c']);
  await editor.configure('toolmend.history.enabled');
  await editor.configure('toolmend.observeLogs', false);
  await goOn(call('e'));
  await runCopilot(editor, endpoint, [['view', '{"path":"/tag-cli"}']]);
  await editor.configure('toolmend.observeLogs');
  await goOn(call('f'));
  await expectCalls(['b', 'c', 'd', 'f'], ['b', 'c', 'f']);
});

test('after a reload, logs that are written anew bring nothing back', async () => {
  const { editor } = suite;
  await editor.reload();
  await editor.wakeCopilot();
  for (const log of logs()) writeFileSync(log.replace('.jsonl', '-copy.jsonl'), readFileSync(log));
  await goOn(call('g'));
  await expectCalls(['b', 'c', 'f', 'g']);
  await editor.command('toolmend.calls.focus');
  await editor.screenshot('after-clearing');
});

test('a log that the editor rewrites as one line brings nothing back', async () => {
  const { editor, endpoint } = suite;
  await clear();
  endpoint.script(call('h'));
  await editor.ask('Find my notes.', OTHER_MODEL);
  await expectCalls(['h']);
  await clear();

  // The editor replaces a log of over 1,024 changes with a snapshot. It counts them when it loads the chat.
  const log = chatLogWith('tag-h');
  appendFileSync(log, '{"kind":1,"k":["hasPendingEdits"],"v":false}\n'.repeat(1024));
  await editor.reloadWindow();
  await editor.wakeCopilot();
  await goOn(call('i'));
  await expectCalls(['i']);
  const lines = readFileSync(log, 'utf8').split('\n');
  expect(lines.length).toBeLessThan(1024);
  expect(lines[0]).toContain('tag-h');
});

test('a log that leaves the newest 20 and comes back brings nothing back', async () => {
  const { editor, endpoint } = suite;
  await clear();
  const others = [...new Set(logs().map(dirname))].flatMap((folder) =>
    Array.from({ length: 20 }, (_, at) => join(folder, `other-${at}.jsonl`)),
  );
  const dateOthers = (hours) => {
    const time = new Date(Date.now() + hours * 3_600_000);
    for (const file of others) utimesSync(file, time, time);
  };
  for (const file of others) writeFileSync(file, '');
  dateOthers(1);
  await goOn(call('j'));
  // A later call from elsewhere shows that the folders were read, and the chat's logs left out.
  await runCopilot(editor, endpoint, [['view', '{"path":"/tag-k"}']]);
  await expect.poll(async () => tagsIn(await exported())).toEqual(['k']);

  dateOthers(-1);
  await goOn(call('l'));
  await expectCalls(['j', 'k', 'l'], ['k', 'j', 'l']);
});

test('an import still brings old calls, and says so when the history is off', async () => {
  const { editor } = suite;
  await clear();
  await editor.configure('toolmend.history.enabled', false);
  await editor.withFile('toolmend.import', resolve('test/logs/claude-code-session.jsonl'));
  await expect.poll(editor.notices).toMatch(/Imported 4 calls.*history is off/);
  expect(await editor.notices()).not.toMatch(/limit|cannot use/);
  expect(onDisk()).not.toContain('"type":"call"');
});
