import { expect, test } from 'vitest';
import { endsOf, jsonLines, readRecords, sampleText } from '../../test/support/agent-logs';
import { LogParser } from '../logs/log-parser';

const entriesOf = (name) =>
  sampleText(`${name}-background.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const recordsOf = async (entries) => (await readRecords(jsonLines(entries))).records;
const endsIn = async (entries) => endsOf(await recordsOf(entries)).map((it) => it.split(' ')[1]);
const FAILED = 'command-failed';

test("Claude Code's command that timed out, or ran in the background, ends as its notification says", async () => {
  const entries = entriesOf('claude-code');
  const records = await recordsOf(entries);
  expect(await endsIn(entries)).toEqual(['ran', 'ran', 'ran', FAILED, FAILED, 'ran', 'ran', 'ran']);
  expect(records[3].result).toMatch(/=>.* failed with exit code 3$/);
  expect(Date.parse(records[3].ended) - Date.parse(records[3].time)).toBeGreaterThan(4000);

  const unnotified = entries.filter((it) => !JSON.stringify(it).includes('<task-notification>'));
  expect((await endsIn(unnotified)).slice(3, 6)).toEqual(['unknown', 'unknown', 'unknown']);
  expect((await recordsOf(unnotified))[3].ended).toBeUndefined();
});

test.each([
  ['its event', () => true, FAILED],
  ['only a poll', ({ payload }) => payload.type !== 'item_completed', 'unknown'],
])("Codex's slow command ends as %s says, and the poll has worked", async (_, isKept, unpolled) => {
  const ends = await endsIn(entriesOf('codex').filter(isKept));
  expect(ends.slice(1)).toEqual([unpolled, 'ran', FAILED, 'ran']);
});

test("Copilot's command in the background fails, and not the call that reads it", async () => {
  expect(await endsIn(entriesOf('copilot-cli'))).toEqual([FAILED, 'ran', 'ran', 'ran']);
});

test("Qwen Code's command in the background is open until its notification", async () => {
  const entries = entriesOf('qwen-code');
  expect(await endsIn(entries)).toEqual(['timeout', 'unknown', 'unknown', 'ran', 'ran']);
  const [id] = /bg_\w+/.exec(jsonLines(entries));
  const text = `<task-notification>\n<task-id>${id}</task-id>\n<status>failed</status>\n<exit-code>3</exit-code>\n<output-tail truncated="false">a &lt; b</output-tail>\n</task-notification>`;
  const notification = { ...entries[0], subtype: 'notification', message: { parts: [{ text }] } };
  expect((await recordsOf([...entries, notification]))[1]).toMatchObject({
    cause: FAILED,
    result: 'a < b',
  });
});

test('a timeout that Qwen Code marks as a success has failed', async () => {
  const text = jsonLines(entriesOf('qwen-code'))
    .replace('"response":{"error":', '"response":{"output":')
    .replace('"status":"error"', '"status":"success"');
  expect((await readRecords(text)).records[0].cause).toBe('timeout');
});

test.each(['claude-code', 'codex', 'qwen-code', 'copilot-cli'])(
  "%s's call shows before it has a result",
  (name) => {
    const parser = new LogParser();
    const first = entriesOf(name).findIndex((it) => /"call_\d+"/.test(JSON.stringify(it)));
    for (const entry of entriesOf(name).slice(0, first + 1)) parser.read(entry);
    expect(parser.pending()).toMatchObject([{ fate: 'unknown' }]);
  },
);

test('a long result keeps its start and its end, and a reply its cached tokens', async () => {
  const text = jsonLines(entriesOf('claude-code'))
    .replace('"content":"a.txt"', `"content":"start${'\\nmiddle'.repeat(2000)}\\nthe error"`)
    .replaceAll(
      /"usage":\{"input_tokens":10,(?:"cache\w+":0,)*/g,
      '"usage":{"input_tokens":10,"cache_read_input_tokens":90,',
    );
  const { result, cost } = (await readRecords(text)).records[2];
  expect(result).toMatch(/^start\n[^]*\n…\nmiddle[^]*\nthe error$/);
  expect(result.length).toBeLessThanOrEqual(4000);
  expect(cost).toMatchObject({ inputTokens: 100, cachedTokens: 90 });
});

test("a poll does not keep its task's exit code", async () => {
  const records = await recordsOf(entriesOf('codex'));
  const polls = records.filter(({ tool }) => tool === 'write_stdin');
  expect(polls.map(({ fate, exitCode }) => [fate, exitCode])).toEqual([['ran', undefined]]);
});
