import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import {
  causesOf,
  followAgent,
  foundRecords,
  jsonLines,
  readRecords,
  sampleText,
  writeAt,
} from '../../../test/support/agent-logs';
import { changesIn } from '../../../test/support/logs';
import { temporaryFolder } from '../../../test/support/records';
import { pi } from '.';

afterEach(() => vi.unstubAllEnvs());

const messy = sampleText('pi-messy.jsonl');
const entries = messy
  .trim()
  .split('\n')
  .map((it) => JSON.parse(it));

test('reads every call of a real messy run', async () => {
  const { records, skipped } = await readRecords(messy);
  expect(causesOf(records)).toEqual([
    'read ran',
    'edit edit-not-found',
    'edit edit-not-unique',
    'edit edit-no-change',
    'edit ran',
    'edit path-not-found',
    'read path-not-found',
    'read is-directory',
    'read ran',
    'bash ran',
    'bash path-not-found',
    'bash program-missing',
    'bash timeout',
    'read invalid-call',
    'open_file unknown-tool',
    'read other',
  ]);
  expect(skipped).toBe('');
  expect(records[0]).toMatchObject({
    agent: 'pi',
    model: 'mock-7b',
    workspace: '/home/dev/project',
    schemaOrigin: 'log',
    duration: 10,
    cost: { inputTokens: 10, outputTokens: 5, milliseconds: 109 },
  });
  expect(records[1].evidence).toMatchObject([{ seen: 'whole' }]);
  expect(records[13].outcome).toBe('refused');
});

test('gives the calls that a fork has copied the same ids', async () => {
  const idsIn = async (text) => (await readRecords(text)).records.map(({ id }) => id);
  expect(await idsIn(messy.replace(entries[0].id, 'fork'))).toEqual(await idsIn(messy));
});

test("reads the calls in a result of the sub-agents' extension", async () => {
  const [reply, result] = structuredClone(entries.slice(5, 7));
  reply.message.content[0].name = 'subagent';
  result.message.details = { results: [{ messages: entries.slice(7, 9).map((it) => it.message) }] };
  const { records } = await readRecords(jsonLines([entries[0], reply, result]));
  expect(records).toMatchObject([
    { cause: 'edit-not-found', chat: entries[0].id, subagent: 'call_1 0' },
    { tool: 'subagent', fate: 'ran' },
  ]);
});

const failed = {
  ...entries[5],
  message: { ...entries[5].message, content: [], stopReason: 'error', errorMessage: '400 No.' },
};
const stop = {
  type: 'stop',
  agent: 'pi',
  message: '400 No.',
  model: 'mock-7b',
  chat: entries[0].id,
};

test.each([
  ['failed twice', [failed, failed], [stop]],
  [
    'failed before the next prompt',
    [failed, { ...failed, message: { role: 'user' } }, entries[5]],
    [stop],
  ],
  ['worked when it was tried again', [failed, entries[5]], []],
  ['was cancelled', [{ ...failed, message: { ...failed.message, stopReason: 'aborted' } }], []],
])('reads whether a request that %s stopped the chat', async (_, more, stops) => {
  const notes = (await changesIn([entries[0], ...more])).flatMap((it) => it.note ?? []);
  expect(notes).toMatchObject(stops);
});

test("finds and follows a folder's sessions, and not those of one that is named alike", async () => {
  const home = temporaryFolder();
  vi.stubEnv('PI_CODING_AGENT_DIR', home);
  const folder = join(home, 'sessions', '--home-dev-project--');
  const file = writeAt(join(folder, 'a.jsonl'), jsonLines(entries.slice(0, 7)));
  writeAt(join(folder, 'b.jsonl'), messy.replaceAll('/home/dev/', '/home/dev-'));
  const { calls } = await followAgent(pi, '/home/dev/project');
  expect(calls).toHaveLength(1);
  appendFileSync(file, jsonLines(entries.slice(7)));
  await expect.poll(() => calls.length).toBe(16);
  expect(await foundRecords('/home/dev/project')).toHaveLength(16);
});
