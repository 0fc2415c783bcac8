import { expect, test } from 'vitest';
import { callOf } from '../../../test/support/records';
import { summaryOf } from '../../model/summary';
import { ChatCache } from './chat-data';
import { readState } from './read-state';
import { inspectorViewOf } from './view';

const START = Date.UTC(2026, 5, 1);
const at = (seconds) => new Date(START + 1000 * seconds).toISOString();
const call = (id, seconds, facts) =>
  summaryOf(
    callOf('{"path":"a"}', { id, time: at(seconds), chat: 'c', fate: 'ran', ...facts }).record,
  );

async function contentOf(calls, state) {
  const data = {
    chats: new ChatCache().chatsOf(calls, []),
    now: START,
    textOf: () => undefined,
    search: async () => [],
    lessonsFor: () => [],
  };
  return (await inspectorViewOf(data, { filter: {}, ...state })).content;
}

test("a sub-agent's calls stand together under its heading, although another ran at the same time", async () => {
  const calls = [
    call('start', 0),
    call('a1', 1, { subagent: 'a' }),
    call('b1', 2, { subagent: 'b' }),
    call('a2', 3, { subagent: 'a' }),
    call('end', 4),
  ];
  const { rows } = await contentOf(calls, { page: 'chats', chat: 'c' });
  expect(rows.map((it) => (it.type === 'call' ? it.id : it.calls))).toEqual([
    'start',
    2,
    'a1',
    'a2',
    1,
    'b1',
    'end',
  ]);
});

test('each sub-agent follows the call that started it, also if another sub-agent made that', async () => {
  const calls = [
    call('start a', 0, { started: 'a' }),
    call('start b', 0, { started: 'b' }),
    call('b1', 1, { subagent: 'b' }),
    call('a1', 2, { subagent: 'a', started: 'c' }),
    call('a2', 3, { subagent: 'a' }),
    call('c1', 4, { subagent: 'c' }),
  ];
  const { rows } = await contentOf(calls, { page: 'chats', chat: 'c' });
  expect(rows.flatMap((it) => (it.type === 'call' ? it.id : [])).join()).toBe(
    'start a,a1,c1,a2,start b,b1',
  );
});

test("the user's pause is left out of the timeline, and a tool's long run is not", async () => {
  const calls = [
    call('a', 0, { ended: at(600) }),
    call('b', 603, { cost: { milliseconds: 3000 } }),
    call('c', 9000),
  ];
  const { rows } = await contentOf(calls, { page: 'chats', chat: 'c' });
  expect(rows.map((it) => it.at)).toEqual([0, 603_000, 605_000]);
});

test('an interval is wider where the failures are all in one chat', async () => {
  const widthWith = async (hasFailed) => {
    const calls = Array.from({ length: 200 }, (_, n) =>
      call(`${n}`, n, { chat: `${Math.floor(n / 20)}`, fate: hasFailed(n) ? 'failed' : 'ran' }),
    );
    const [{ low, high, failures }] = (await contentOf(calls, { page: 'trends' })).models;
    expect(failures).toEqual({ unknown: 20 });
    return high - low;
  };
  expect(await widthWith((n) => n < 20)).toBeGreaterThan(
    3 * (await widthWith((n) => n % 10 === 0)),
  );
});

test('a chat is worked out again when one of its calls gets its result', () => {
  const [cache, open] = [new ChatCache(), call('a', 0, { fate: 'forwarded' })];
  expect(cache.chatsOf([open], [])[0].failures).toEqual([]);
  expect(cache.chatsOf([call('a', 0, { fate: 'failed' })], [])[0].failures).toHaveLength(1);
});

test('a state that was edited by hand loses only what is wrong with it', () => {
  expect(
    readState({
      page: 'x',
      filter: { model: 'a', reason: 'constructor', from: '1', text: 7 },
      row: {},
    }),
  ).toEqual({ page: 'problems', filter: { model: 'a' } });
});

test('a single chat has an ordinary interval, whatever its share rounds to', async () => {
  const calls = Array.from({ length: 49 }, (_, n) =>
    call(`${n}`, n, { chat: 'c', fate: n === 0 ? 'failed' : 'ran' }),
  );
  const [{ low, high }] = (await contentOf(calls, { page: 'trends' })).models;
  expect([low, high]).toEqual([expect.closeTo(0.004, 3), expect.closeTo(0.107, 3)]);
});

test('chats that began alike have different names', async () => {
  const calls = ['first-111111', 'second-222222'].map((chat, n) => call(chat, n, { chat }));
  const other = summaryOf(callOf('{"path":"b"}', { chat: 'other', time: at(9) }).record);
  const { rows } = await contentOf([...calls, other], { page: 'chats' });
  expect(rows.map(({ name }) => name)).toEqual(['b', 'a (222222)', 'a (111111)']);
});

test('a likely failure is a problem, and counts as failed in no figure', async () => {
  const calls = [
    call('sure', 0, { fate: 'failed' }),
    { ...call('likely', 1, { tool: 'other', fate: 'unknown' }), cause: 'other' },
  ];
  const [problems, chats, trends, opened] = await Promise.all([
    ...['problems', 'chats', 'trends'].map((page) => contentOf(calls, { page })),
    contentOf(calls, { page: 'calls', filter: { failure: 'unknown' } }),
  ]);
  expect([problems.total, chats.rows[0].failed, trends.models[0].failures, opened.total]).toEqual([
    2,
    1,
    { unknown: 1 },
    1,
  ]);
});

test.each([
  ['not installed', ['a']],
  ['Program-Missing', ['a']],
  ['timeout', ['b']],
  ['no such thing', []],
])('a search for %j finds calls by their cause', async (text, ids) => {
  const calls = [
    call('a', 0, { fate: 'failed', cause: 'program-missing' }),
    call('b', 1, { fate: 'failed', cause: 'timeout' }),
  ];
  const { rows } = await contentOf(calls, { page: 'calls', filter: { text } });
  expect(rows.map(({ id }) => id)).toEqual(ids);
});
