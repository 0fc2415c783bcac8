import {
  copyFileSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { readFile } from 'node:fs/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callOf, openHistory, temporaryFolder } from '../../test/support/records';
import { findCalls } from '../inspect/find-calls';
import { callLines, resultLine } from './encode';

const filesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));
const note = (content = '') => callOf(JSON.stringify({ path: 'a', content }));

async function store(folder, calls, limits) {
  const history = openHistory(folder, limits);
  for (const call of calls) {
    history.add(call);
    await history.flush();
  }
  return history;
}

async function reopen(folder, limits) {
  const history = openHistory(folder, limits);
  await history.load();
  return history;
}

test('survives a restart whole, in private files, with each schema once', async () => {
  const folder = join(temporaryFolder(), 'history');
  const calls = [note('größe 😀'), callOf('{"path":"a","tags":"x",}'), callOf('{"path')];
  const first = await store(folder, calls);
  first.addResult(calls[0].record.id, { fate: 'failed', result: 'No space.' });
  await first.flush();

  const history = await reopen(folder);
  const ended = {
    ...calls[0],
    record: {
      ...calls[0].record,
      fate: 'failed',
      cause: 'other',
      result: 'No space.',
      errorLine: 'No space.',
    },
  };
  expect(await Promise.all(history.calls.map(({ id }) => history.get(id)))).toEqual([
    ended,
    calls[1],
    { ...calls[2], record: { ...calls[2].record, errorLine: calls[2].record.problems[0].message } },
  ]);
  expect(history.calls[0].fate).toBe('failed');
  const [file] = filesIn(folder);
  expect(readFileSync(file, 'utf8').match(/"type":"schema"/g)).toHaveLength(1);
  expect([folder, file].map((it) => statSync(it).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('opens a file of format version 1', async () => {
  const folder = temporaryFolder();
  copyFileSync('test/logs/toolmend-v1.jsonl', join(folder, 'old.jsonl'));
  const history = await reopen(folder);
  expect(history.calls.map(({ outcome, fate }) => [outcome, fate])).toEqual([
    ['refused', 'withheld'],
    ['repaired', 'ran'],
  ]);
  const { record, schema } = await history.get('b');
  expect(record).toMatchObject({ retryOf: 'a', input: { tags: ['x'] }, result: 'done' });
  expect(schema.required).toEqual(['tags']);
});

test('loses only the torn line to a kill in mid-write', async () => {
  const folder = temporaryFolder();
  await store(folder, [note('one'), note('two')]);
  const [file] = filesIn(folder);
  truncateSync(file, statSync(file).size - 20);
  await store(folder, [note('three')]);
  expect((await reopen(folder)).calls.map(({ preview }) => JSON.parse(preview).content)).toEqual([
    'one',
    'three',
  ]);
});

test("two windows see each other's calls, and each other's clearing", async () => {
  const folder = join(temporaryFolder(), 'not', 'yet');
  const [left, right] = [await reopen(folder), await reopen(folder)];
  for (let round = 0; round < 20; round++) for (const history of [left, right]) history.add(note());
  await expect.poll(() => [left.calls.length, right.calls.length]).toEqual([40, 40]);
  await left.clear();
  await expect.poll(() => right.calls).toEqual([]);
  const later = note();
  right.add(later);
  await expect.poll(() => left.get(later.record.id)).toEqual(later);
});

test('warns once when the disk fails, and keeps the calls in memory', async () => {
  const blocker = join(temporaryFolder(), 'file');
  writeFileSync(blocker, '');
  const calls = [note(), note()];
  const history = await store(join(blocker, 'history'), calls);
  expect(history.warnings).toEqual([expect.stringContaining('ENOTDIR')]);
  expect(await history.get(calls[1].record.id)).toEqual(calls[1]);
});

test('writes nothing when it is turned off, and keeps memory bounded', async () => {
  const folder = temporaryFolder();
  const history = await store(
    folder,
    Array.from({ length: 2010 }, () => note()),
    { enabled: false },
  );
  expect(filesIn(folder)).toEqual([]);
  expect(history.calls).toHaveLength(2000);
});

test('deletes the oldest calls beyond its size and age', async () => {
  const folder = temporaryFolder();
  const calls = Array.from({ length: 60 }, () => note('x'.repeat(5000)));
  const history = await store(folder, calls, { maxBytes: 100_000 });
  expect(filesIn(folder).reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(120_000);
  expect(history.summary(calls[0].record.id)).toBeUndefined();
  expect(history.calls.at(-1).id).toBe(calls.at(-1).record.id);

  const old = new Date(Date.now() - 31 * 86_400_000);
  for (const file of filesIn(folder)) utimesSync(file, old, old);
  expect((await reopen(folder)).calls).toEqual([]);
  expect(filesIn(folder)).toEqual([]);
});

test('leaves a file of a newer version alone, and says so', async () => {
  const folder = temporaryFolder();
  const file = join(folder, 'future.jsonl');
  const content = readFileSync('test/logs/toolmend-v1.jsonl', 'utf8').replace(
    '"version":1',
    '"version":3',
  );
  writeFileSync(file, content);
  utimesSync(file, 0, 0);
  const history = await reopen(folder);
  expect(history.calls).toEqual([]);
  expect(history.warnings).toEqual([expect.stringContaining('newer version')]);
  await history.clear();
  expect(readFileSync(file, 'utf8')).toBe(content);
});

test('filters by any mix of outcome, tool, model and text, deep in long arguments too', async () => {
  const calls = [
    note(`${'x'.repeat(9000)} Nee"dle.`),
    callOf('{}', { model: 'kimi' }),
    callOf('{"path":"b"}', { tool: 'read', fate: 'failed' }),
  ];
  const history = await store(temporaryFolder(), calls);
  const find = async (filter) =>
    (await findCalls(history, filter)).map(({ id }) =>
      calls.findIndex((it) => it.record.id === id),
    );
  expect(await find({ text: 'nee\\"DLE.' })).toEqual([0]);
  expect(await find({ text: 'withheld' })).toEqual([]);
  expect(await find({ text: 'KIMI' })).toEqual([1]);
  expect(await find({ status: 'valid', model: 'qwen' })).toEqual([0, 2]);
  expect(await find({ status: 'failed' })).toEqual([2]);
  expect(await find({ tool: 'write_note', field: 'path' })).toEqual([1]);
});

test('follows a file that was cleared and written again under its name', async () => {
  const folder = temporaryFolder();
  const [first, second] = [note('x'.repeat(500)), note()];
  const write = (call) =>
    writeFileSync(
      join(folder, 'hook.jsonl'),
      callLines(call, () => false),
    );
  write(first);
  const history = await reopen(folder);
  write(second);
  await history.catchUp();
  expect(history.calls.map(({ id }) => id)).toEqual([second.record.id]);
});

test('an older file does not undo how a call ended', async () => {
  const folder = temporaryFolder();
  const call = note();
  const { id } = call.record;
  const older = join(folder, 'older.jsonl');
  writeFileSync(older, callLines(call, () => false) + resultLine(id, { fate: 'unknown' }));
  utimesSync(older, new Date(), new Date(Date.now() - 60_000));
  writeFileSync(join(folder, 'newer.jsonl'), resultLine(id, { fate: 'ran' }));
  expect((await reopen(folder)).summary(id).fate).toBe('ran');
});

const DAY = 86_400_000;
const idsOf = (calls) => calls.map(({ record }) => record.id);
const storedText = (folder) =>
  filesIn(folder)
    .map((file) => readFileSync(file, 'utf8'))
    .join('');
const small = { maxBytes: 200_000 };
const large = (facts) => callOf(JSON.stringify({ path: 'a', content: 'x'.repeat(2000) }), facts);

test('clearing while another window writes leaves whole files and no warning', async () => {
  const folder = temporaryFolder();
  const [writing, clearing] = [await reopen(folder), await reopen(folder)];
  let isDone = false;
  const cleared = (async () => {
    for (let round = 0; round < 40; round++) await clearing.clear();
    isDone = true;
  })();
  for (let extra = 3; extra > 0; extra -= Number(isDone)) {
    writing.add(note());
    await writing.flush();
    for (const file of filesIn(folder)) {
      const text = await readFile(file, 'utf8').catch(() => '');
      if (text) expect(text).toMatch(/^\{"type":"header".*\n\{"type":"schema"/);
    }
  }
  await cleared;
  const history = await reopen(folder);
  expect(history.calls.length).toBeGreaterThan(1);
  expect(writing.calls.map(({ id }) => id)).toEqual(history.calls.map(({ id }) => id));
  expect([...writing.warnings, ...clearing.warnings]).toEqual([]);
});

test('a result is not stored for a call that was cleared elsewhere, or made with the history off', async () => {
  const folder = temporaryFolder();
  const limits = {};
  const [cleared, unsaved] = [note(), note()];
  const history = await store(folder, [cleared], limits);
  await openHistory(folder).clear();
  history.addResult(cleared.record.id, { fate: 'ran', result: 'private' });
  limits.enabled = false;
  history.add(unsaved);
  limits.enabled = true;
  history.addResult(unsaved.record.id, { fate: 'ran', result: 'private' });
  await history.flush();
  expect(storedText(folder)).toBe('');
  expect(history.calls.map(({ id, fate }) => [id, fate])).toEqual([[unsaved.record.id, 'ran']]);
});

test('clearing reaches the calls that another window has only in memory', async () => {
  const folder = temporaryFolder();
  const other = await reopen(folder, { enabled: false });
  other.add(note());
  await other.flush();
  await openHistory(folder).clear();
  await expect.poll(() => other.calls).toEqual([]);
});

test.each([
  ['2024', Date.parse('2024-01-01')],
  ['an hour ago', Date.now() - DAY / 24],
])("an import of calls from %s displaces its own oldest, not today's", async (_, start) => {
  const folder = temporaryFolder();
  const today = Array.from({ length: 30 }, () => large());
  const history = await store(folder, today, small);
  const old = Array.from({ length: 300 }, (_, at) =>
    large({ time: new Date(start + at * 1000).toISOString() }),
  );
  for (const call of old) history.add(call);
  await history.flush();
  const kept = (await reopen(folder, small)).calls.map(({ id }) => id);
  expect(kept.length).toBeGreaterThan(today.length + 20);
  expect(kept).toEqual(idsOf([...old, ...today].slice(-kept.length)));
  expect(storedText(folder).length).toBeLessThanOrEqual(small.maxBytes);
});

test('a clock that was set back costs the calls from before, not the new ones', async () => {
  const folder = temporaryFolder();
  vi.setSystemTime(Date.now() + DAY);
  onTestFinished(() => vi.useRealTimers());
  await store(
    folder,
    Array.from({ length: 80 }, () => large()),
    small,
  );
  for (const file of filesIn(folder)) utimesSync(file, new Date(), new Date());
  vi.useRealTimers();
  const later = Array.from({ length: 40 }, () => large());
  await store(folder, later, small);
  expect((await reopen(folder, small)).calls.map(({ id }) => id)).toEqual(
    expect.arrayContaining(idsOf(later)),
  );
});

test('an import that comes in many small parts makes few files', async () => {
  const folder = temporaryFolder();
  const old = Array.from({ length: 20 }, (_, at) =>
    large({ time: new Date(1e12 + at).toISOString() }),
  );
  await store(folder, old);
  expect(filesIn(folder)).toHaveLength(1);
  expect((await reopen(folder)).calls.map(({ id }) => id)).toEqual(idsOf(old));
});

test('a clearing is noted even if only the deleting makes room for that', async () => {
  const folder = temporaryFolder();
  const history = openHistory(folder);
  history.add(callOf('{"path":"a"}'));
  await history.flush();
  vi.spyOn(history.pauses, 'noteClearing').mockRejectedValueOnce(new Error('ENOSPC'));
  await history.clear();
  const other = openHistory(folder);
  await other.load();
  expect([history.calls, other.calls, other.pauses.clearings]).toEqual([[], [], 1]);
});

test('finds a stored call by its error line', async () => {
  const folder = temporaryFolder();
  const facts = { tool: 'bash', fate: 'failed', result: 'Building\nfatal: not a git repository' };
  await store(folder, [note('a'), callOf('{"command":"git status"}', facts, { type: 'object' })]);
  const history = await reopen(folder);
  expect(await history.search(history.calls, 'Git Repo')).toMatchObject([
    { cause: 'wrong-directory' },
  ]);
});
