import { appendFileSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../../../test/support/records';
import { checkLoggedCalls } from '../check-logged-call';
import { Follower } from './follower';
import { LogTail } from './log-tail';
import { RuntimeSessions } from '../../agents/copilot-cli/sessions';

const events = readFileSync('test/logs/copilot-cli-events.jsonl', 'utf8');
const middle = events.indexOf('call_broken_json');
const ALL = ['call_valid', 'call_wrong_shape', 'call_broken_json', 'call_missing_required'];

async function follow(root, progress = {}) {
  const state = { ids: [], progress };
  const follower = new Follower({
    locations: [
      { list: async () => ({ folders: [join(root, 'chats')], watched: [] }) },
      new RuntimeSessions(join(root, 'sessions'), ['/home/dev']),
    ],
    progress,
    onProgress: (now) => (state.progress = now),
    onCalls: async (_, items) => void state.ids.push(...items.map(({ callId }) => callId)),
    onError: (error) => state.ids.push(error),
  });
  onTestFinished(() => follower.dispose());
  await follower.scan();
  return Object.assign(state, { follower });
}

function writeLog(root, folder, text) {
  mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, folder, 'events.jsonl'), text);
  return join(root, folder, 'events.jsonl');
}

test('reports each call once as a new log grows in mid-line, and only of this workspace', async () => {
  const root = temporaryFolder();
  const state = await follow(root);
  writeLog(root, 'sessions/theirs', events.replaceAll('/home/dev/', '/home/developer/'));
  const file = writeLog(root, 'sessions/ours', events.slice(0, middle));
  await expect.poll(() => state.ids).toEqual(ALL.slice(0, 2));
  appendFileSync(file, events.slice(middle));
  await expect.poll(() => state.ids).toEqual(ALL);
  expect(readFileSync(file, 'utf8')).toBe(events);
});

test('after a restart, reports only what is new', async () => {
  const root = temporaryFolder();
  const file = writeLog(root, 'chats', events.slice(0, middle));
  const first = await follow(root);
  first.follower.dispose();
  expect((await follow(root, first.progress)).ids).toEqual([]);
  appendFileSync(file, events.slice(middle));
  expect((await follow(root, first.progress)).ids).toEqual(ALL.slice(2));
});

test('after a restart, reads a log that was rewritten as one longer line', async () => {
  const root = temporaryFolder();
  const chat = JSON.parse(readFileSync('test/logs/vscode-export-chat.json', 'utf8'));
  const snapshot = (requests) => `${JSON.stringify({ kind: 0, v: { ...chat, requests } })}\n`;
  const file = writeLog(root, 'chats', snapshot([]));
  const first = await follow(root);
  first.follower.dispose();
  writeFileSync(file, snapshot(chat.requests));
  const { ids } = await follow(root);
  expect(ids).not.toEqual([]);
  expect((await follow(root, first.progress)).ids).toEqual(ids);
});

test('leaves an old log until it is written again, and reads one that was written anew', async () => {
  const root = temporaryFolder();
  const file = writeLog(root, 'chats', events);
  utimesSync(file, 0, 0);
  const state = await follow(root);
  expect(state.ids).toEqual([]);
  writeFileSync(file, events.slice(0, middle));
  await expect.poll(() => state.ids).toEqual(ALL.slice(0, 2));
});

test('says where in its log each call stands', async () => {
  const file = writeLog(temporaryFolder(), 'chats', events);
  const items = await new LogTail(file, 0, (error) => expect.fail(String(error))).read(
    events.length,
  );
  const lineOf = (id) => events.split('\n').findIndex((line) => line.includes(id)) + 1;
  expect(items.map(({ log }) => log)).toEqual(ALL.map((id) => ({ file, line: lineOf(id) })));
});

test('a call that is nested too deeply to store costs only itself', async () => {
  const deep = `"x":${'['.repeat(20_000)}${']'.repeat(20_000)},`;
  const text = events.replace('"arguments":{', `$&${deep}`);
  const errors = [];
  const tail = new LogTail(writeLog(temporaryFolder(), 'chats', text), 0, (it) => errors.push(it));
  const settings = { source: 'observed', options: {}, findSchema: () => undefined };
  const changes = checkLoggedCalls(await tail.read(text.length), settings, () =>
    errors.push('too deep'),
  );
  expect(changes.map(({ record }) => record.callId)).toEqual(ALL.slice(1));
  expect(errors).toEqual(['too deep']);
});
