import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readRecords, sampleText } from '../../../test/support/agent-logs';
import { endingOf, recordsIn } from '../../../test/support/logs';
import { replay } from '../../inspect/replay';
import { readRuntimeResult } from './results';

// Three runs of Copilot CLI 1.0.102, without the events that are not read.
const log = readFileSync('test/logs/copilot-cli-failures.jsonl', 'utf8');

test("reads each call's fate and cause from the runtime's log", async () => {
  expect((await recordsIn(log)).map((it) => `${it.tool} ${endingOf(it)}`)).toEqual([
    'edit failed edit-not-found',
    'edit failed edit-not-unique',
    'edit failed edit-no-change',
    'view failed path-not-found',
    'view ran',
    'create failed already-exists',
    'create failed path-not-found',
    'view ran',
    'bash failed command-failed',
    'bash ran',
    'bash ran',
    'read_bash ran',
    'grep failed path-not-found',
    'edit failed path-not-found',
    'view rejected',
    'nope rejected',
    'bash declined',
    // A sub-agent's.
    'view failed path-not-found',
    'task ran',
    'bash declined',
    'view declined',
    'glob declined',
    'glob declined',
    'apply_patch failed edit-not-found',
    'apply_patch failed path-not-found',
    'apply_patch failed already-exists',
    'apply_patch failed other',
    'apply_patch ran',
  ]);
});

test('gives a call the cost of its own reply, and no zeros', async () => {
  const records = await recordsIn(log);
  expect(records[0].cost).toEqual({ inputTokens: 1001, outputTokens: 21, milliseconds: 184 });
  expect(records.find(({ tool }) => tool === 'task').cost.inputTokens).toBe(1018);
  const [free] = await recordsIn(log.replace(/(Tokens|"duration)":\d+/g, '$1":0'));
  expect(free.cost).toBeUndefined();
});

test('keeps a free-form call as its text, unchecked also in a replay', async () => {
  const patch = (await recordsIn(log)).at(-1);
  expect(patch).toMatchObject({
    raw: expect.stringMatching(/^\*\*\* Begin Patch\n/),
    outcome: 'unchecked',
    reason: expect.stringContaining('free-form'),
  });
  expect(replay({ record: patch }, undefined, {}).change).toBe('unchanged');
});

test.each([
  ['edit', 'No match found: old_str not found in /a; no changes made', 'failed edit-not-found'],
  ['edit', 'Ambiguous match for old_str in /a: pattern starting', 'failed edit-not-unique'],
  ['view', 'Path /a does not exist. Please provide a valid path.', 'failed path-not-found'],
  ['view', 'Path /a does not exist. Please provide a valid path.\nand more', 'ran'],
  ['view', 'Invalid input: "path": Required', 'rejected'],
  ['create', 'Path /a already exists as a file. Use `view`', 'failed already-exists'],
  ['bash', 'No such file\n<shellId: 0 completed with exit code 2>', 'failed command-failed'],
  [
    'bash',
    'Invalid input: x\n<exited with exit code 1>\n<shellId: 1 completed with exit code 0>',
    'ran',
  ],
  ['bash', 'Permission to run this tool was denied due to the following rules', 'declined'],
  ['demo-tag', 'Denied by preToolUse hook: R', 'declined'],
  ['demo-tag', 'No such item', 'unknown'],
])('reads what the model is told by %s: %s', (tool, text, want) => {
  expect(endingOf(readRuntimeResult({ tool, text }))).toBe(want);
});

test('an event of a new kind is not reported as unknown', async () => {
  const event = JSON.stringify({ type: 'instruction.update', data: {} });
  const { skipped } = await readRecords(`${sampleText('copilot-cli-events.jsonl')}${event}\n`);
  expect(skipped).toBe('');
});
