import {
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../test/support/records';
import { replaceNamedFile } from './replace-file';

function oldFile() {
  const folder = temporaryFolder();
  const file = join(folder, 'calls.jsonl');
  writeFileSync(file, 'old', { mode: 0o644 });
  return { folder, file };
}

test('a write that fails midway leaves the old file, and no draft', async () => {
  const { folder, file } = oldFile();
  async function* lines() {
    yield 'new';
    throw new Error('The history is gone.');
  }
  await expect(replaceNamedFile(file, lines())).rejects.toThrow('The history is gone.');
  expect([readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual(['old', ['calls.jsonl']]);
});

test.skipIf(process.platform === 'win32')(
  'a link stays, and its file becomes private',
  async () => {
    const { folder, file } = oldFile();
    const link = join(folder, 'link');
    symlinkSync(file, link);
    await replaceNamedFile(link, ['a\n', 'b\n']);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['a\nb\n', 0o600]);
  },
);
