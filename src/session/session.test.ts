import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { noteSchema, openHistory, temporaryFolder } from '../../test/support/records';
import { copilotChat } from '../agents/copilot-chat';
import { Session } from './session';
import { readSettings } from './settings';

function start(settings = {}) {
  const history = openHistory(temporaryFolder());
  const errors = [];
  const session = new Session({
    sink: history,
    settings: () => readSettings((name) => settings[name]),
    workspace: () => '/project',
    agentFor: () => copilotChat,
    onError: (message) => errors.push(message),
  });

  /** One round in which the model gives these replies in turn, each a list of raw arguments. */
  function round(replies, { chat = 'one', messages = [], model = 'qwen', end } = {}) {
    let turn = 0;
    async function* ask() {
      const calls = replies[turn++].map((args, at) => ({ id: `call_${at}`, name: 'note', args }));
      if (calls.length === 0) yield { type: 'text', text: 'Done.' };
      yield { type: 'end', cutOff: false, calls, ...end };
    }
    const tools = [{ name: 'note', inputSchema: noteSchema }];
    return session.runRound({
      source: 'endpoint',
      model,
      chat,
      messages,
      tools,
      ask,
      onText() {},
      onReasoning() {},
      onActivity() {},
    });
  }
  const records = () =>
    Promise.all(history.calls.map(async ({ id }) => (await history.get(id)).record));
  return { session, history, errors, round, records };
}

const [sound, repairable, hopeless] = ['{"path":"a"}', '{"path":"a",}', '{}'];
const result = (text, callId = 'call_0') => ({
  role: 'tool',
  callId,
  content: [{ type: 'text', text }],
});

test('remembers for each model whether its server says that it has finished', async () => {
  const { round } = start();
  const end = { cutOff: true, stop: 'unfinished' };
  await round([[sound]]);
  await round([[sound], [sound]], { model: 'other', end });
  expect((await round([[sound]], { model: 'other', end })).calls).toHaveLength(1);
  await expect(round([[sound], [sound], [sound]], { end })).rejects.toThrow('more calls may');
});

test('the answer about a call in text is recorded as its retry', async () => {
  const { session, records } = start();
  const quoted = (path) =>
    `Voici.\n<tool_call>{"name":"note","arguments":{"path":"${path}"}}</tool_call>\nVoilà.`;
  const replies = [
    [quoted('a'), []],
    [quoted('b'), [{ id: 'x', name: 'note', args: sound }]],
  ];
  async function* ask() {
    const [text, calls] = replies.shift();
    yield* [
      { type: 'text', text },
      { type: 'end', cutOff: false, calls },
    ];
  }
  const tools = [{ name: 'note', inputSchema: noteSchema }];
  const round = { source: 'endpoint', model: 'qwen', messages: [], tools, ask };
  await session.runRound({ ...round, onText() {}, onActivity() {} });
  const all = await records();
  expect(all).toMatchObject([
    { cause: 'maybe-quoted', retry: 0 },
    { fate: 'forwarded', retry: 1, retryOf: all[0].id },
  ]);
});

test('records every attempt of a round, and links each retry to the call that it replaces', async () => {
  const { round, records } = start({ strict: true });
  await round([
    [sound, hopeless],
    [sound, '{"path":"b",}'],
  ]);
  const all = await records();
  expect(all).toMatchObject([
    { outcome: 'valid', fate: 'withheld', retry: 0, callId: 'call_0' },
    { outcome: 'refused', fate: 'withheld', retry: 0, callId: 'call_1' },
    { outcome: 'valid', fate: 'forwarded', retry: 1, retryOf: all[0].id },
    { outcome: 'repaired', fate: 'forwarded', retry: 1, retryOf: all[1].id, raw: '{"path":"b",}' },
  ]);
  const shared = {
    request: all[0].request,
    source: 'endpoint',
    model: 'qwen',
    chat: 'one',
    workspace: '/project',
    options: { strict: true },
  };
  for (const record of all) expect(record).toMatchObject(shared);
});

test('marks only the last attempt as given up', async () => {
  const { round, records } = start({ maxRetries: 1 });
  await expect(round([[hopeless], [hopeless]])).rejects.toThrow(/still wrong after 2 attempts/);
  expect((await records()).map(({ gaveUp }) => gaveUp)).toEqual([undefined, true]);
});

test('in observe mode, records what it would have done', async () => {
  const { round, records } = start({ mode: 'observe', maxRetries: 0 });
  expect((await round([[hopeless, repairable]])).calls).toMatchObject([{ input: {} }]);
  const all = await records();
  expect(all).toMatchObject([
    { outcome: 'refused', fate: 'forwarded', watched: true },
    { outcome: 'repaired', fate: 'withheld', watched: true },
  ]);
  expect(all.some(({ gaveUp }) => gaveUp)).toBe(false);
});

const prompt = { role: 'user', content: [{ type: 'text', text: 'Go.' }] };
const reply = (path, id = 'call_0') => ({
  role: 'assistant',
  text: '',
  calls: [{ id, name: 'note', input: { path } }],
});
const ERROR = 'ERROR while calling tool: no';

test('pairs a result with the newest call of its id in its own chat', async () => {
  const { round, records } = start({ mode: 'observe' });
  const first = [prompt, reply('a'), result('first')];
  await round([[sound]], { messages: [prompt] });
  await round([[sound]], { messages: [prompt], chat: 'two' });
  await round([[sound]], { messages: first });
  await round([[]], { messages: [...first, reply('a'), result(ERROR)] });
  expect((await records()).map((it) => [it.fate, it.result])).toEqual([
    ['ran', 'first'],
    ['forwarded', undefined],
    ['failed', ERROR],
  ]);
});

test.each([
  ['a', 'b'],
  ['a', 'a'],
])(
  'two chats that look like one keep their own results, with the paths %s and %s',
  async (one, two) => {
    const { round, records } = start();
    for (const path of [one, two])
      await round([[JSON.stringify({ path })]], { messages: [prompt] });
    const first = [prompt, reply(one), result('first')];
    const [{ id }] = (await round([['{"path":"c"}']], { messages: first })).calls;
    // This repeats the first result, which must not go to the other chat's call.
    await round([[]], { messages: [...first, reply('c', id), result('third', id)] });
    await round([[]], { messages: [prompt, reply(two), result(ERROR)] });
    expect((await records()).map((it) => it.result)).toEqual(['first', ERROR, 'third']);
  },
);

test('stops waiting for the oldest results when too many never come', async () => {
  const { round, records } = start();
  for (let chat = 0; chat <= 1000; chat++) await round([[sound]], { chat: String(chat) });
  for (const chat of ['0', '1']) await round([[]], { chat, messages: [result('late')] });
  expect((await records()).slice(0, 2).map(({ fate }) => fate)).toEqual(['forwarded', 'ran']);
});

test('a history that throws costs the record, not the call', async () => {
  const { history, errors, round } = start();
  history.add = () => {
    throw new Error('Out of order.');
  };
  expect((await round([[sound]])).calls).toHaveLength(1);
  expect(errors).toEqual(['A call could not be recorded: Out of order.']);
});

const tool = { name: 'note', inputSchema: noteSchema };

test.each([
  ['repair', repairable, { path: 'a' }, { outcome: 'repaired', fate: 'forwarded' }],
  ['repair', hopeless, undefined, { outcome: 'refused', fate: 'withheld' }],
  ['observe', hopeless, {}, { outcome: 'refused', fate: 'forwarded', watched: true }],
  ['observe', repairable, undefined, { outcome: 'repaired', fate: 'withheld', watched: true }],
])('checks a single call in %s mode: %s', async (mode, raw, input, recorded) => {
  const { session, records } = start({ mode });
  expect(session.checkCall(tool, raw, { source: 'api', model: 'm' }).accepted?.input).toEqual(
    input,
  );
  expect(await records()).toMatchObject([{ ...recorded, source: 'api', raw }]);
});

test('a single call that came through a round is that call', async () => {
  const { session, round, records } = start();
  await round([[repairable]]);
  for (const text of ['first', 'again']) {
    await sleep(5);
    session
      .checkCall(tool, { path: 'a' }, { source: 'api', model: '' })
      .addResult({ fate: 'ran', result: text });
  }
  expect(await records()).toMatchObject([
    { source: 'endpoint', result: 'first' },
    { source: 'api', result: 'again' },
  ]);
});
