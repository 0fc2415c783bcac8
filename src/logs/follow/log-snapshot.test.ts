import { expect, test } from 'vitest';
import { isRewritten } from './log-snapshot';

test.each([
  ['/data/opencode.db#ses_1', true],
  ['/data/work.db#ses_1', true],
  ['/data/chat.jsonl', false],
])('%s is read whole at each change: %s', (path, expected) => {
  expect(isRewritten(path)).toBe(expected);
});
