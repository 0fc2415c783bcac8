import { appendFileSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { runCopilot } from '../support/copilot-cli';
import { callOf } from '../support/records';
import { logsWith } from './support/chat-logs';
import { held, notes, OTHER_MODEL, test } from './support/suite';

// A chat goes on through each of these, so its logs hold the earlier calls.

const call = (tag) => notes({ tags: [`tag-${tag}`] });
const tagsOf = (calls) => calls.map(({ raw }) => /tag-(\w+)/.exec(raw)?.[1]);

function stepsOf(editor, endpoint) {
  return {
    goOn: async (tag) => {
      endpoint.script(call(tag));
      await editor.send('Go on.', OTHER_MODEL);
    },
    /** Only the chat's own log has the model, so the last call's shows that both logs have been read. */
    expectCalls: async (shown, stored = shown) => {
      await expect.poll(editor.exported, { timeout: 70_000 }).toContainEqual(
        expect.objectContaining({
          model: OTHER_MODEL.id,
          raw: expect.stringContaining(`tag-${shown.at(-1)}`),
        }),
      );
      expect(tagsOf(await editor.exported())).toEqual(shown);
      expect(tagsOf(await editor.recorded())).toEqual(stored);
    },
  };
}

test('a clearing in mid-answer holds when the answer ends, and in a fork', async ({
  editor,
  endpoint,
}) => {
  const { goOn, expectCalls } = stepsOf(editor, endpoint);
  const { reply, open } = held(call('b'));
  endpoint.script(call('a'), reply);
  const answered = editor.ask('Find my notes.', OTHER_MODEL);
  await expect.poll(async () => tagsOf(await editor.recorded())).toEqual(['a']);
  await editor.clearHistory();
  open();
  await answered;
  await expectCalls(['b']);

  await editor.command('workbench.action.chat.open', { query: '/fork' });
  await editor.page
    .getByText(/^Forked: /)
    .first()
    .waitFor();
  await goOn('c');
  await expectCalls(['b', 'c']);
});

test('calls that were cleared, or made with the history or the logs off, never reach the disk, though their logs are written anew', async ({
  editor,
  endpoint,
}) => {
  const { goOn, expectCalls } = stepsOf(editor, endpoint);
  await editor.newChat();
  await goOn('cleared');
  await expectCalls(['cleared']);
  await editor.clearHistory();
  await editor.importCalls(callOf('{"path":"tag-kept"}'));
  await editor.configure('toolmend.history.enabled', false);
  await goOn('d');
  await expectCalls(['kept', 'd'], ['kept']);
  await editor.configure('toolmend.history.enabled');
  await editor.configure('toolmend.observeLogs', false);
  await goOn('e');
  await runCopilot(editor, endpoint, [['view', '{"path":"/tag-cli"}']]);
  await editor.configure('toolmend.observeLogs');
  await goOn('f');
  await expectCalls(['kept', 'd', 'f'], ['kept', 'f']);

  // The editor replaces a log of over 1,024 changes with a snapshot. It counts them when it loads the chat.
  const logs = logsWith(editor, 'tag-cleared');
  const chatLog = logs.find((it) => it.includes('chatSessions'));
  appendFileSync(chatLog, '{"kind":1,"k":["hasPendingEdits"],"v":false}\n'.repeat(1024));
  await editor.reloadWindow();
  await editor.wakeCopilot();
  for (const log of logs) writeFileSync(log.replace('.jsonl', '-copy.jsonl'), readFileSync(log));
  await goOn('g');
  await expectCalls(['kept', 'f', 'g']);
  // Since the reload no request has shown Toolmend the tool, so the schema is the registered one.
  await editor.command('toolmend.showCall', (await editor.recorded()).at(-1).id);
  await expect.poll(() => editor.pageText('find_notes')).toContain('schema that the editor listed');
  const lines = readFileSync(chatLog, 'utf8').split('\n');
  expect(lines.length).toBeLessThan(1024);
  expect(lines[0]).toContain('tag-cleared');
});

test('a log that leaves the newest 20 and comes back brings nothing back', async ({
  editor,
  endpoint,
}) => {
  const { goOn, expectCalls } = stepsOf(editor, endpoint);
  await editor.newChat();
  await goOn('i');
  await expectCalls(['i']);
  await editor.clearHistory();
  const others = [...new Set(logsWith(editor, 'tag-i').map(dirname))].flatMap((folder) =>
    Array.from({ length: 20 }, (_, at) => join(folder, `other-${at}.jsonl`)),
  );
  const dateOthers = (hours) => {
    const time = new Date(Date.now() + hours * 3_600_000);
    for (const file of others) utimesSync(file, time, time);
  };
  for (const file of others) writeFileSync(file, '');
  onTestFinished(() => others.forEach((it) => rmSync(it)));
  dateOthers(1);
  await goOn('j');
  // A later call from elsewhere shows that the folders were read, and the chat's logs left out.
  await runCopilot(editor, endpoint, [['view', '{"path":"/tag-k"}']]);
  await expect.poll(async () => tagsOf(await editor.recorded())).toEqual(['k']);

  dateOthers(-1);
  await goOn('l');
  await expectCalls(['j', 'k', 'l']);
});
