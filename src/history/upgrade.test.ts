import { readFileSync, writeFileSync } from 'node:fs';
import { diagnose } from '../diagnose/diagnose';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { changesIn, endingOf } from '../../test/support/logs';
import { callOf, noteSchema, temporaryFolder } from '../../test/support/records';
import { readCalls } from '../hosts/cli/input/call-set';
import { replay } from '../inspect/replay';
import { CallImport } from '../logs/import-calls';
import { History } from './history';

async function open(folder = temporaryFolder()) {
  const limits = () => ({ enabled: true, maxBytes: 1e8, maxDays: 30 });
  const history = new History({ diagnose, folder, limits, warn: expect.unreachable });
  onTestFinished(() => history.dispose());
  await history.load();
  return history;
}

/** The one call in these lines, as each reader of stored records has it. */
async function everyReading(lines) {
  const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'old.jsonl'), text);
  const stored = await open(folder);
  expect(readFileSync(join(folder, 'old.jsonl'), 'utf8')).toBe(text);
  const changes = await changesIn(text);
  const found = await readCalls([join(folder, 'old.jsonl')], 'whole');
  const { record } = (await found.whole().next()).value;
  const readings = [stored.calls[0], (await stored.get(record.id)).record, record];
  if (lines[0].type === 'ending') return readings;
  const imported = await open();
  await new CallImport(imported).take(changes);
  return [...readings, imported.calls[0], (await imported.get(record.id)).record];
}

const NOT_FOUND = 'String replacement failed: Could not find matching text to replace.';

test.each([
  ['endpoint', 'replace_string_in_file', 'ran', NOT_FOUND, 'failed edit-not-found'],
  ['observed', 'replace_string_in_file', 'ran', undefined, 'unknown'],
  ['observed', 'read_file', 'ran', NOT_FOUND, 'ran'],
  ['observed', 'read_file', 'failed', 'ERROR while calling tool: x\nmore of the file', 'ran'],
  ['wrapped', 'any', 'failed', 'The user chose to skip the tool call, they', 'declined'],
  [
    'endpoint',
    'run_in_terminal',
    'ran',
    'x\n\nCommand exited with code 1',
    'failed command-failed',
  ],
  ['endpoint', 'run_in_terminal', 'ran', `${'x'.repeat(3999)}…`, 'unknown'],
  ['endpoint', 'mcp_s_t', 'ran', 'Error', 'unknown'],
  ['api', 'copilot_readFile', 'failed', 'Invalid input path: a', 'failed path-not-absolute'],
  ['hook', 'edit', 'failed', 'No match found', 'failed edit-not-found'],
  ['observed', 'bash', 'ran', '<shellId: 0 completed with exit code 2>', 'failed command-failed'],
  ['imported', 'demo-tag', 'failed', 'Denied by preToolUse hook: R', 'declined'],
  ['imported', 'Read', 'ran', NOT_FOUND, 'ran'],
  ['imported', 'mcp__s__t', 'ran', 'Error', 'ran'],
  ['imported', 'mcp__s__t', 'failed', 'ENOENT', 'failed path-not-found'],
])('revises a stored call: %s, %s, %s (%#)', async (source, tool, fate, result, want) => {
  const call = { type: 'call', ...callOf('{"path":"a"}', { source, tool }).record };
  const ending = { type: 'ending', id: call.id, fate, result };
  for (const lines of [[{ ...call, fate, result }], [call, ending], [ending, call]])
    for (const reading of await everyReading(lines)) expect(endingOf(reading)).toBe(want);
});

test.each([
  [{ fate: 'ran' }, { fate: 'failed', cause: 'timeout' }],
  [
    { fate: 'failed', cause: 'other' },
    { fate: 'failed', cause: 'timeout' },
  ],
  [
    { fate: 'failed', cause: 'other' },
    { fate: 'declined', cause: 'declined' },
  ],
  [{ fate: 'unknown', wasRun: true }, { fate: 'ran' }],
])('%j gives way to %j, in either order', async (less, more) => {
  const call = { type: 'call', ...callOf('{"path":"a"}', { agent: 'copilot-chat' }).record };
  const endings = [less, more].map((it) => ({ type: 'ending', id: call.id, ...it }));
  for (const order of [endings, endings.toReversed()])
    for (const reading of await everyReading([call, ...order]))
      expect(endingOf(reading)).toBe(endingOf(more));
});

test('keeps the flag, the agent and the cost that a later log gave an old call', async () => {
  const call = { type: 'call', ...callOf('{"path":"a"}', { tool: 'mcp_s_t' }).record };
  const old = { type: 'ending', id: call.id, fate: 'ran', result: 'ok' };
  const later = { fate: 'ran', agent: 'copilot-chat', cost: { inputTokens: 9 } };
  const endings = [old, { ...old, ...later }];
  for (const order of [endings, endings.toReversed()])
    for (const reading of await everyReading([call, ...order]))
      expect(reading).toMatchObject(later);
});

test.each([
  ['snapshot', { fate: 'ran' }, 'unchecked'],
  ['editor', { fate: 'failed' }, 'unchecked'],
  ['snapshot', { fate: 'unknown', wasRun: true }, 'unchecked'],
  ['snapshot', { fate: 'rejected' }, 'refused'],
  ['log', { fate: 'ran' }, 'refused'],
])(
  'a call that does not fit a schema from %s, and then %j, is %s',
  async (origin, result, want) => {
    const facts = { source: 'observed', fate: 'unknown', watched: true, schemaOrigin: origin };
    const call = { type: 'call', ...callOf('{"limit":1}', facts).record };
    for (const lines of [
      [{ ...call, ...result }],
      [call, { type: 'ending', id: call.id, ...result }],
    ]) {
      const readings = await everyReading(lines);
      expect(new Set(readings.map(({ outcome }) => outcome))).toEqual(new Set([want]));
      expect(replay({ record: readings[2] }, noteSchema, {}).change).toBe('unchanged');
      expect(replay({ record: readings[2] }, noteSchema, {}, true).now.outcome).toBe('refused');
    }
  },
);

test('a repair that the hook made by a snapshot stays one', async () => {
  const facts = { source: 'hook', fate: 'ran', schemaOrigin: 'snapshot' };
  const call = { type: 'call', ...callOf('{"path":"a","tags":"x"}', facts).record };
  for (const { outcome } of await everyReading([call])) expect(outcome).toBe('repaired');
});
