import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../test/support/records';
import { readWorkspaceFile } from './workspace-file';

test('reads only a small text file that is inside the workspace', async () => {
  const root = temporaryFolder();
  const workspace = join(root, 'work');
  mkdirSync(join(workspace, 'folder'), { recursive: true });
  const files = { 'a.txt': 'a', '../out.txt': 'out', big: 'x'.repeat(1_000_001), binary: 'abc\0' };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(workspace, name), text);
  symlinkSync(root, join(workspace, 'link'), 'junction');
  const read = (path, base) => readWorkspaceFile(path, base, [workspace]);

  expect([read(join(workspace, 'a.txt')), read('a.txt', workspace)]).toEqual(['a', 'a']);
  for (const name of ['../out.txt', 'link/out.txt', 'big', 'binary', 'folder', 'none'])
    expect(read(name, workspace), name).toBeUndefined();
  expect(read('out.txt', root)).toBeUndefined();
  expect(read('a.txt')).toBeUndefined();
});

test('honours a byte-order mark, and says so when bytes do not decode', async () => {
  const workspace = temporaryFolder();
  function read(text, encoding) {
    writeFileSync(join(workspace, 'a.txt'), text, encoding);
    return readWorkspaceFile('a.txt', workspace, [workspace]);
  }
  expect(read('\ufeffcafé au lait', 'utf8')).toBe('café au lait');
  expect(read('\ufeffcafé au lait', 'utf16le')).toBe('café au lait');
  expect(read('café au lait', 'latin1')).toEqual({ isUndecodable: true });
});
