import { expect, test } from 'vitest';
import { openHistory, temporaryFolder } from '../../test/support/records';
import { resultOf } from '../model/result';
import { Session } from './session';
import { readSettings } from './settings';

const text = (it) => [{ type: 'text', text: it }];
const user = { role: 'user', content: text('Go on.') };
const edit = {
  name: 'edit',
  input: { path: 'a.ts', old_string: 'const total = 1', new_string: '' },
};
const read = { name: 'read_file', input: { path: 'a.ts' } };
const write = { name: 'write_file', input: { path: 'b.ts' } };
const command = { name: 'shell', input: { command: 'make' } };
const tools = [edit, read, write, command].map(({ name }) => ({ name, inputSchema: {} }));

/** An earlier call and its result. A result of `!cause` is a failure. */
const past = (call, result = 'done') => [
  { role: 'assistant', text: '', calls: [{ id: 'call_0', ...call }] },
  { role: 'tool', callId: 'call_0', content: text(result) },
];
const twice = (call, cause) => [...past(call, `!${cause}`), ...past(call, `!${cause}`)];
const readResult = (output) =>
  output.text[0] === '!'
    ? resultOf('failed', output.text, output.text.slice(1))
    : resultOf('ran', output.text);

function start(settings = {}) {
  const history = openHistory(temporaryFolder());
  const session = new Session({
    sink: history,
    settings: () => readSettings((name) => settings[name]),
    workspace: () => undefined,
    agentFor: () => ({ id: 'agent', readResult }),
    onError: (message) => expect.fail(message),
  });
  const told = [];
  function round(messages, ...replies) {
    async function* ask(followUp) {
      if (followUp.length > 0) told.push(followUp.at(-1).content[0].text);
      const calls = (replies.shift() ?? []).map(({ name, input }, at) => ({
        id: `call_${at}`,
        name,
        args: JSON.stringify(input),
      }));
      yield { type: 'text', text: 'Well.' };
      yield { type: 'end', cutOff: false, calls, usage: { inputTokens: 900, outputTokens: 50 } };
    }
    const listener = { onText() {}, onReasoning() {}, onActivity() {} };
    return session.runRound({
      source: 'endpoint',
      model: 'm',
      chat: 'c',
      messages: [user, ...messages],
      tools,
      ask,
      ...listener,
    });
  }
  const records = () =>
    Promise.all(history.calls.map(async ({ id }) => (await history.get(id)).record));
  return { round, told, records };
}

const notFound = twice(edit, 'edit-not-found');
const once = notFound.slice(0, 2);
const byTurns = (count) =>
  Array(count)
    .fill([...once, ...past(read)])
    .flat();
const missing = twice(read, 'path-not-found');

test.each([
  ['an edit that failed twice', notFound, [edit]],
  ['an edit by turns with a read that shows nothing new', byTurns(3), [edit]],
  [
    'an edit with only another failure since',
    [...notFound, ...past(write, '!already-exists')],
    [edit],
  ],
  [
    'an edit that failed twice more after a change',
    [...notFound, ...past(write), ...notFound],
    [edit],
  ],
  ['the same when both are in one reply', byTurns(3), [read, edit]],
  [
    'a wait that does not end',
    [...past(command), ...Array(5).fill(twice(read, 'path-not-found')).flat()],
    [read],
  ],
  ['a read of a file that is not there', twice(read, 'path-not-found'), [read]],
])('holds back %s', async (_, messages, reply) => {
  const { round, told } = start();
  expect((await round(messages, reply)).calls).toEqual([]);
  expect(told).toEqual([expect.stringMatching(/was not run: the same call has failed \d+ times/)]);
});

test.each([
  ['an edit that failed once', once, [edit], 1],
  ['another edit', notFound, [{ ...edit, input: { ...edit.input, old_string: 'x' } }], undefined],
  ['an edit after the user has spoken', [...notFound, user], [edit], undefined],
  ['an edit after a fresh read', [...notFound, ...past(read)], [edit], 2],
  [
    'an edit after a read that shows something new',
    [...byTurns(3), ...past(read, 'new')],
    [edit],
    3,
  ],
  ['an edit after a read in the same reply', notFound, [read, edit], 2],
  ['a read after a search', [...missing, ...past({ name: 'Glob', input: {} })], [read], 2],
  [
    'a wait for a task from before the last message',
    [...past({ name: 'Task', input: { run_in_background: true } }), user, ...missing],
    [read],
    2,
  ],
  ['a call that the model cannot be asked about', missing, [read], 2, { maxRetries: 0 }],
  ['an edit after a change', [...notFound, ...past(write)], [edit], 2],
  ['an edit with a change in between', [...once, ...past(write), ...once], [edit], 2],
  [
    'an edit after a command that failed',
    [...notFound, ...past(command, '!command-failed')],
    [edit],
    2,
  ],
  ['an edit after a change in the same reply', notFound, [write, edit], 2],
  [
    'an edit once its file has been read',
    [...twice(edit, 'not-read-first'), ...past(read)],
    [edit],
    2,
  ],
  ['a command', twice(command, 'command-failed'), [command], 2],
  ['a command with a missing path', twice(command, 'path-not-found'), [command], 2],
  [
    'a wait for what a command writes',
    [...past(command), ...twice(read, 'path-not-found')],
    [read],
    2,
  ],
  ['a call that timed out', twice(read, 'timeout'), [read], 2],
  ['a call that failed for no known cause', twice(read, 'other'), [read], 2],
  ['an edit, with the setting off', notFound, [edit], 2, { stopLoops: false }],
  ['an edit, in observe mode', notFound, [edit], 2, { mode: 'observe' }],
])('lets through %s', async (_, messages, reply, failedBefore, settings) => {
  const { round, records } = start(settings);
  expect((await round(messages, reply)).calls).toMatchObject(reply);
  expect((await records()).at(-1).failedBefore).toBe(failedBefore);
});

test.each([
  ['a first look', [], [read], undefined],
  ['polling', [...past(read), ...past(read), ...past(read)], [read], 3],
  ['polling with a command in between', [...past(read), ...past(command)], [read], 1],
  ['the same command', past(command), [command], 1],
  ['a command after a change', [...past(command), ...past(write)], [command], undefined],
  ['a look after a change in the same reply', past(read), [write, read], undefined],
])('counts earlier runs, and holds nothing back, for %s', async (_, messages, reply, ranBefore) => {
  const { round, records } = start();
  expect((await round(messages, reply)).calls).toMatchObject(reply);
  expect((await records()).at(-1).ranBefore).toBe(ranBefore);
});

test('gives the nearest text only from what the model has read of that file', async () => {
  const { round, told } = start();
  await round(
    [...past({ ...read, input: { path: 'b.ts' } }, 'const total = 3;'), ...notFound],
    [edit],
  );
  await round([...past(read, '1\tlet a;\n2\tconst total = 2;'), user, ...notFound], [edit]);
  expect(told[0]).toContain('Read the file again');
  expect(told[1]).toContain('as you read it earlier, is:\nconst total = 2;\n');
});

test('lets the call through once when the model insists, and then ends the request', async () => {
  const { round, records, told } = start({ maxRetries: 1 });
  expect((await round(notFound, [edit], [edit])).calls).toMatchObject([edit]);
  const again = [...notFound, ...once];
  await expect(round(again, [edit], [edit])).rejects.toThrow(
    /kept sending the same call to `edit`/,
  );
  expect(told).toEqual([
    expect.stringMatching(/run once more\.$/),
    expect.stringMatching(/as it is\.$/),
  ]);
  const [first, passed, third, last] = await records();
  const held = { outcome: 'valid', fate: 'withheld', cause: 'repeated' };
  expect(first).toMatchObject({
    ...held,
    failedBefore: 2,
    cost: { inputTokens: 900, outputTokens: 50 },
  });
  expect([first.gaveUp, passed.retryOf]).toEqual([undefined, first.id]);
  expect(last).toMatchObject({ ...held, failedBefore: 3, gaveUp: true, retryOf: third.id });

  // The user has created the file, and clicks Try Again.
  expect((await round(again, [edit], [edit])).calls).toMatchObject([edit]);
});

test('the model may insist again once something has happened', async () => {
  const { round } = start();
  await round(notFound, [edit], [edit]);
  const later = [...notFound, ...once, ...past(write), ...notFound];
  expect((await round(later, [edit], [edit])).calls).toMatchObject([edit]);
});
