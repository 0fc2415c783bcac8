import { expect, test } from 'vitest';
import { readRecords, sampleText } from '../../test/support/agent-logs';
import { startersOf } from './subagents';
import { summaryOf } from './summary';

test.each([
  ['Agent', 'claude-code-messy.jsonl', 'claude-code-subagent.jsonl'],
  ['Agent', 'claude-code-stream.jsonl'],
  ['agent', 'qwen-code-messy.jsonl', 'qwen-code-subagent.jsonl'],
  ['task', 'copilot-cli-failures.jsonl'],
  ['invoke_agent', 'gemini-cli-messy.jsonl', 'gemini-cli-subagent.jsonl'],
])('a call to %s started the sub-agent in %s', async (tool, ...logs) => {
  const read = await Promise.all(logs.map((it) => readRecords(sampleText(it))));
  const calls = read.flatMap(({ records }) => records.map((it) => summaryOf(it)));
  const { subagent } = calls.find((it) => it.subagent);
  expect(startersOf(calls.toSorted((a, b) => a.time - b.time)).get(subagent)?.tool).toBe(tool);
});

test("an id that is made from a call's names the latest call with that id, and no other", () => {
  const [old, latest] = [{ callId: 'call_1' }, { callId: 'call_1' }];
  const nested = ['call_1', 'call_1 0', 'my-explorer-call_1', 'explorer-call_11'];
  const starters = startersOf([old, latest, ...nested.map((subagent) => ({ subagent }))]);
  expect(nested.map((it) => starters.get(it) === latest)).toEqual([true, true, true, false]);
});
