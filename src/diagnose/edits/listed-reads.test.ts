import { expect, test } from 'vitest';
import { fileUsesOf } from './file-use';

const readOf = (tool, args, result) =>
  fileUsesOf({ tool, args, result, fate: 'ran' }).map((it) => [
    it.path,
    ...it.passages().map(({ text }) => text),
  ]);

test.each([
  [
    'read_files',
    { files: [{ path: 'a' }, { path: 'b' }] },
    '==> a <==\n1 | one\n2 | two\n==> b <==\n1 | three\n2 | four',
  ],
  [
    'read_file',
    { args: { file: [{ path: 'a' }, { path: 'b' }] } },
    '<files>\n<file><path>a</path>\n<content lines="1-2">\n1 | one\n2 | two\n</content>\n</file>\n<file><path>b</path>\n<content lines="1-2">\n1 | three\n2 | four\n</content>\n</file>\n</files>',
  ],
])('%s gives each file its own text', (tool, args, result) => {
  expect(readOf(tool, args, result)).toEqual([
    ['a', 'one\ntwo'],
    ['b', 'three\nfour'],
  ]);
});

test("leaves out pi's words after a part of a file", () => {
  const result = 'one\ntwo\n\n[Showing lines 1-2 of 9. Use offset=3 to continue.]';
  const [use] = fileUsesOf({ tool: 'read', args: { path: 'a' }, result, fate: 'ran' });
  expect(use.passages()).toMatchObject([{ text: 'one\ntwo', isOpenBelow: true }]);
});
