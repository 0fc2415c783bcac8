import { expect, test } from 'vitest';
import { chatLog, failing, tool } from '../../test/support/chat-log';
import { LogParser } from './log-parser';

test('a log that is read as it grows gives a failed edit the same evidence as a finished one', () => {
  const edit = { file_path: '/p/a.js', old_string: 'let totl = 1;', new_string: '' };
  const log = chatLog([
    tool('Read', { file_path: '/p/a.js' }, '1\tlet total = 1;'),
    failing('Edit', edit, 'String to replace not found in file.'),
  ]);
  function evidenceOf(isLive) {
    const parser = new LogParser();
    const items = log
      .trim()
      .split('\n')
      .flatMap((line) => [...parser.read(JSON.parse(line)), ...(isLive ? parser.pending() : [])]);
    return [...items, ...parser.finish()].flatMap(({ evidence }) => evidence ?? []);
  }
  const [finished] = evidenceOf(false);
  expect(finished.wasJustRead).toBe(true);
  expect(evidenceOf(true)).toEqual([finished, finished]);
});
