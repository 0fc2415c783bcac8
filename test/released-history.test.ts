import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCalls } from '../src/hosts/cli/input/call-set';
import { diffOf } from '../src/inspect/diff/diff';
import { textAfter } from '../src/inspect/diff/segments';
import { CallImport } from '../src/logs/import-calls';
import { sampleText } from './support/agent-logs';
import { changesIn } from './support/logs';
import { openHistory, temporaryFolder } from './support/records';

const linesOf = (name) =>
  readFileSync(`test/logs/${name}`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function open(name) {
  const folder = temporaryFolder();
  copyFileSync(`test/logs/${name}`, join(folder, 'released.jsonl'));
  const history = openHistory(folder);
  await history.load();
  return history;
}

// The first two were written by 41036d9, and the others by 2c7edd1.
test.each([
  'toolmend-v1-history.jsonl',
  'toolmend-v1.jsonl',
  'toolmend-v1-second-history.jsonl',
  'toolmend-v1-second.jsonl',
])('%s opens whole: every call, field, result and schema', async (name) => {
  const [history, lines] = [await open(name), linesOf(name)];
  const stored = lines.filter(({ type }) => type === 'call');
  const inTerminal = [];
  for await (const call of (await readCalls([`test/logs/${name}`], 'whole')).whole())
    inTerminal.push(call);
  expect([history.calls.length, inTerminal.length]).toEqual([stored.length, stored.length]);
  for (const [at, { type: _call, schemaId, ...fields }] of stored.entries()) {
    const { type: _ending, ...result } =
      lines.find((it) => it.type === 'ending' && it.id === fields.id) ?? {};
    for (const { record, schema } of [await history.get(fields.id), inTerminal[at]]) {
      const { cause, ...facts } = { ...fields, ...result };
      expect(record).toMatchObject(facts);
      // A vague cause gains from today's rules.
      if (!['command-failed', 'other', 'invalid-call'].includes(cause))
        expect(record).toMatchObject(cause ? { cause } : {});
      expect(schema).toEqual(lines.find((it) => it.id === schemaId && schemaId)?.schema);
    }
  }
});

test('each repaired call of the first release still has a diff that leads to what ran', async () => {
  const name = 'toolmend-v1-history.jsonl';
  const history = await open(name);
  const repaired = linesOf(name).filter(({ outcome }) => outcome === 'repaired');
  expect(repaired.length).toBeGreaterThan(20);
  for (const { id, input } of repaired) {
    const { raw, repairs } = (await history.get(id)).record;
    expect(JSON.parse(textAfter(diffOf(raw, repairs)))).toEqual(input);
  }
});

test("the gateway's stored calls are those of the agent's log, and gain its late results", async () => {
  const history = await open('toolmend-v1-second-history.jsonl');
  const { length } = history.calls;
  await new CallImport(history).take(await changesIn(sampleText('claude-code-background.jsonl')));
  expect(history.calls).toHaveLength(length);
  expect(history.calls.filter(({ fate }) => fate === 'failed')).toHaveLength(2);
});
