import { expect, test } from 'vitest';
import { readRecords } from '../../test/support/agent-logs';
import { resultWordOf } from '../inspect/results';
import { resultSentence, resultWord } from '../inspect/wording';
import { mergeResults, resultOf } from '../model/result';
import { diagnose } from './diagnose';

async function diagnosed(name, content, flag = {}) {
  const calls = [{ id: 'a', function: { name, arguments: '{"command":"python3 a.py"}' } }];
  const messages = [
    { role: 'assistant', tool_calls: calls },
    { role: 'tool', tool_call_id: 'a', content, ...flag },
  ];
  const [record] = (await readRecords(JSON.stringify(messages))).records;
  return diagnose(record, record);
}

const TRACEBACK =
  'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\nKeyError: 1';

test.each([
  ['open', 'Error: ENOENT: no such file or directory', 'path-not-found'],
  ['lookup', 'ERROR: no such customer', 'other'],
  ['lookup', 'TypeError: a is not a function\n    at b (c.js:1:1)', 'other'],
  ['bash', TRACEBACK, 'script-error'],
  ['bash', `Starting.\n${TRACEBACK}\n`, 'script-error'],
  ['open', `A log:\n${TRACEBACK}`, undefined],
  ['open', 'Errors are handled below.', undefined],
  ['open', 'No error: all is well.', undefined],
])(
  'without a flag, %s with %j stays unknown, with the likely cause %s',
  async (tool, text, cause) => {
    expect(await diagnosed(tool, text)).toMatchObject({ fate: 'unknown', cause });
  },
);

test('a flag outranks the look of a result, in its own source or in another', async () => {
  const worked = { fate: 'ran', cause: undefined };
  expect(await diagnosed('open', 'Error: quoted', { is_error: false })).toMatchObject(worked);
  expect(mergeResults(await diagnosed('open', 'Error: quoted'), resultOf('ran', ''))).toMatchObject(
    worked,
  );
});

test('is worded as likely', async () => {
  const record = await diagnosed('open', 'Error: ENOENT: no such file or directory');
  expect(resultWordOf(record)).toBe('unknown');
  expect(resultWord(record)).toMatch(/^likely /);
  expect(resultSentence(record)).toContain('likely, not certain');
});
