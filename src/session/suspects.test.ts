import { expect, test } from 'vitest';
import { openHistory, temporaryFolder } from '../../test/support/records';
import { object, shell, string } from '../../test/support/engine';
import { logLine } from '../inspect/log-line';
import { statisticsOf } from '../inspect/statistics';
import { filterCalls } from '../inspect/filter';
import { statusOf } from '../inspect/status';
import { Session } from './session';
import { readSettings } from './settings';

const tools = [
  { name: 'shell', inputSchema: shell },
  { name: 'note', inputSchema: object({ text: string }) },
];
const misspelt = ['shell', { command: 'rm a', dryRun: true }];
const corrected = ['shell', { command: 'rm a', dry_run: true }];
const note = (text) => ['note', { text }];

async function run(replies, settings = {}) {
  const folder = temporaryFolder();
  const history = openHistory(folder);
  const session = new Session({
    sink: history,
    settings: () => readSettings((name) => settings[name]),
    workspace: () => undefined,
    agentFor: () => ({ readResult: () => ({ fate: 'ran' }) }),
    onError: (message) => expect.fail(message),
  });
  const told = [];
  async function* ask(followUp) {
    if (followUp.length > 0) told.push(followUp.at(-1).content[0].text);
    const calls = (replies.shift() ?? []).map(([name, input], at) => ({
      id: `call_${at}`,
      name,
      args: JSON.stringify(input),
    }));
    yield { type: 'end', cutOff: false, calls };
  }
  const listener = { onText() {}, onReasoning() {}, onActivity() {} };
  const { calls } = await session.runRound({
    source: 'endpoint',
    model: 'm',
    chat: 'c',
    messages: [],
    tools,
    ask,
    ...listener,
  });
  await history.flush();
  const stored = openHistory(folder);
  await stored.load();
  const records = await Promise.all(
    stored.calls.map(async ({ id }) => (await stored.get(id)).record),
  );
  return {
    sent: calls.map(({ name, input }) => [name, input]),
    told,
    records,
    summaries: stored.calls,
  };
}

test('asks about a suspect call, and runs the corrected one', async () => {
  const { sent, told, records } = await run([[misspelt], [corrected]]);
  expect(sent).toEqual([corrected]);
  expect(told).toEqual([expect.stringMatching(/Did you mean "dry_run"\?\n.*again unchanged/)]);
  expect(records).toMatchObject([
    {
      outcome: 'valid',
      fate: 'withheld',
      cause: 'suspect',
      result: told[0],
      warnings: [{ kind: 'misspelt-key' }],
    },
    { fate: 'forwarded', retryOf: records[0].id },
  ]);
  expect(records[1].warnings).toBeUndefined();
});

test('trusts the same call the second time, and never shows it as plainly fine', async () => {
  const { sent, told, records, summaries } = await run([[misspelt], [misspelt]], { maxRetries: 5 });
  expect([sent, told.length]).toEqual([[misspelt], 1]);
  expect(statusOf({ ...records[1], fate: 'ran' })).toBe('suspect');
  expect(logLine(records[1])).toBe('tool_input_valid:shell model=m warnings=misspelt-key@dryRun');
  const [figure] = statisticsOf(summaries, false).warnings;
  expect(figure).toMatchObject({ name: 'misspelt-key', count: 2 });
  expect(filterCalls(summaries, figure.filter)).toHaveLength(2);
  expect(filterCalls(summaries, { warning: 'stray-text' })).toEqual([]);
});

test('asks again about a value that is damaged in a new way, until no retry is left', async () => {
  const damaged = ['a', 'b', 'c'].map((it) => note(`${it}</parameter>`));
  const { sent, told } = await run(damaged.map((it) => [it]));
  expect([sent, told.length]).toEqual([[damaged[2]], 2]);
});

test('holds the whole reply back, and tells the sound call why', async () => {
  const { sent, told } = await run([
    [misspelt, note('a')],
    [corrected, note('a')],
  ]);
  expect(sent).toEqual([corrected, note('a')]);
  expect(told).toEqual([expect.stringContaining('another call in the same reply was held back')]);
});

test('lets the call go if the model answers with nothing', async () => {
  const { sent, told } = await run([[misspelt]]);
  expect([sent, told.length]).toEqual([[misspelt], 1]);
});

test.each([
  [{ suspectCalls: 'show' }, 1],
  [{ mode: 'observe' }, 1],
  [{ maxRetries: 0 }, 1],
  [{ suspectCalls: 'off' }, undefined],
])('with %j, asks nothing', async (settings, warnings) => {
  const { sent, told, records } = await run([[misspelt]], settings);
  expect([sent, told]).toEqual([[misspelt], []]);
  expect(records[0].warnings?.length).toBe(warnings);
});
