import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { temporaryFolder } from '../../../test/support/records';
import { fixIndexFile, pastFixes, readingMarkFile } from './past-fixes';

const PROJECT = '/shop';
const fixes = { problem: { type: 'command', text: 'python3' } };

beforeEach(() => {
  vi.stubEnv('TOOLMEND_HOME', temporaryFolder());
  mkdirSync(dirname(readingMarkFile(PROJECT)), { recursive: true });
  writeFileSync(readingMarkFile(PROJECT), '');
});

function finishReading() {
  writeFileSync(fixIndexFile(PROJECT), JSON.stringify({ milliseconds: 1, fixes }));
  rmSync(readingMarkFile(PROJECT));
}

test("a failure waits for the first reading, which the chat's start began", async () => {
  const waiting = pastFixes(PROJECT);
  finishReading();
  expect(await waiting).toEqual(fixes);
});

test.each([
  ['has already taken long', -10],
  ['began before the clock was set back', 60],
])('a failure does not wait for a reading that %s', async (_, seconds) => {
  const time = Date.now() / 1000 + seconds;
  utimesSync(readingMarkFile(PROJECT), time, time);
  const waiting = pastFixes(PROJECT);
  finishReading();
  expect(await waiting).toEqual({});
});
