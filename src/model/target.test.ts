import { expect, test } from 'vitest';
import { callOf } from '../../test/support/records';
import { summaryOf, targetOf } from './summary';
import { findTarget } from './target';

const json = JSON.stringify;
const patch = '*** Begin Patch\n*** Update File: src/a.ts\n@@\n-path: "b"\n*** End Patch';

test.each([
  ['a path', json({ file_path: '/a/b.ts', limit: 2 }), '/a/b.ts'],
  ['a command before its folder', json({ dir: '/a', command: 'npm test' }), 'npm test'],
  ['a command as a list', json({ command: ['git', 'log'], cwd: '/a' }), 'git log'],
  ['a query before its path', json({ path: 'src', pattern: 'a\\.b' }), 'a\\.b'],
  ['the path of a sub-command', json({ command: 'view', path: 'a.ts' }), 'a.ts'],
  ['the path of a list of edits', json({ edits: [{ old: 'x', filePath: 'a.ts' }] }), 'a.ts'],
  ['the first of several paths', json({ filePaths: ['a.ts', 'b.ts'] }), 'a.ts'],
  ['a patch in a field', json({ input: patch }), 'src/a.ts'],
  ['a bare patch', patch, 'src/a.ts'],
  ['no key from a value', json({ content: '{"path": "x", file: \'y\'} \\', path: 'a' }), 'a'],
  ['no nested query', json({ data: { query: 'x' } }), undefined],
  ['no value of the next field', json({ path: 1, title: 'x' }), undefined],
  ['relaxed syntax', "{path: 'a.ts',}", 'a.ts'],
  ['a badly escaped path', '{"path": "C:\\Users\\a.ts"}', 'C:\\Users\\a.ts'],
  ['a path that looks escaped', '{"path": "C:\\new\\tab.ts"}', 'C:\\new\\tab.ts'],
  ['a call that was cut off', '{"path": "a.ts", "content": "hal', 'a.ts'],
  ['nothing in prose', "I can't do that", undefined],
])('finds %s', (_, raw, want) => {
  expect(findTarget(raw)?.text).toBe(want);
});

test.each([0, 350, 360, 5000])('a summary has the path after %i characters', (length) => {
  const path = '/work/project/src/server.ts';
  const { record } = callOf(
    json({ command: 'create', content: 'x'.repeat(length), path, tags: ['y'.repeat(500)] }),
  );
  const summary = summaryOf(record);
  expect(targetOf(summary)).toEqual({ kind: 'path', text: path, isCut: false });
  expect(summary.laterTarget === undefined).toBe(length === 0);
});
