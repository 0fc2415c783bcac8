import { expect, test } from 'vitest';
import { causesOf, jsonLines, readRecords, sampleText } from '../../test/support/agent-logs';
import { Fold, summaryOfCall } from '../model/fold';
import { summaryOf } from '../model/summary';

const stream = sampleText('claude-code-stream.jsonl');

test("reads Claude Code's stream-json, with its sub-agent", async () => {
  const { records, skipped } = await readRecords(stream);
  expect(causesOf(records)).toEqual([
    'Bash path-not-found',
    'Write declined',
    'Read path-not-found',
    'Agent ran',
  ]);
  expect(skipped).toBe('');
  expect(records[2]).toMatchObject({
    agent: 'claude-code',
    agentVersion: '2.1.358',
    workspace: '/home/dev/project',
    subagent: 'a4690ad1d07d69a82',
    cost: { inputTokens: 10 },
  });
});

test.each([
  ['with times', stream],
  ['without times', stream.replace(/,"timestamp":"[^"]*"/g, '')],
])('counts a call once that is in a session and in its stream %s', async (_, text) => {
  const texts = [text, sampleText('claude-code-stream-session.jsonl')];
  const records = (await Promise.all(texts.map((it) => readRecords(it)))).flatMap(
    (it) => it.records,
  );
  const calls = Array.from(new Fold(records.map((it) => summaryOf(it))).calls(), summaryOfCall);
  expect(records).toHaveLength(7);
  expect(calls).toHaveLength(4);
  expect(calls.find(({ tool }) => tool === 'Bash').time).toBeGreaterThan(0);
});

test("reads Qwen Code's stream-json in its own wording", async () => {
  const { records } = await readRecords(sampleText('qwen-code-stream.jsonl'));
  expect(causesOf(records)).toEqual([
    'run_shell_command path-not-found',
    'read_file path-not-found',
    'read_file ran',
  ]);
  expect(records[0].agent).toBe('qwen-code');
});

test('reads codex exec --json', async () => {
  const more = [
    {
      id: 'item_4',
      type: 'command_execution',
      command: 'rm a',
      exit_code: null,
      status: 'declined',
    },
    {
      id: 'item_5',
      type: 'mcp_tool_call',
      server: 'a',
      tool: 'b',
      error: { message: 'No.' },
      status: 'failed',
    },
  ].map((item) => ({ type: 'item.completed', item }));
  const started = {
    type: 'item.started',
    item: { id: 'item_6', type: 'command_execution', command: 'ls' },
  };
  const { records, skipped } = await readRecords(
    sampleText('codex-exec.jsonl') + jsonLines([...more, started]),
  );
  expect(causesOf(records)).toEqual([
    'exec_command path-not-found',
    'apply_patch ran',
    'exec_command ran',
    'exec_command declined',
    'mcp__a__b other',
    'exec_command unknown',
  ]);
  expect(records[0]).toMatchObject({
    agent: 'codex',
    raw: '{"cmd":"cat missing.txt"}',
    outcome: 'unchecked',
  });
  expect(skipped).toBe('');
});

test("codex exec --json gives way to its chat's own log, and to no other", async () => {
  const read = async (text) => (await readRecords(text)).records.map((it) => summaryOf(it));
  const [printout, log] = [sampleText('codex-exec.jsonl'), sampleText('codex-messy.jsonl')];
  const [printed, logged] = [await read(printout), await read(log)];
  const own = await read(printout.replaceAll(printed[0].chat, logged[0].chat));
  const count = (fold) => [...fold.calls()].length;
  expect(count(new Fold([...printed, ...logged]))).toBe(3 + logged.length);
  const fold = new Fold([...own, ...logged]);
  expect(count(fold)).toBe(logged.length);
  for (const record of logged) fold.delete(record);
  expect(count(fold)).toBe(3);
});
