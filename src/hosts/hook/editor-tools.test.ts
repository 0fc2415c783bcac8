import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { writeFile } from '../../../scripts/editor/profile.mjs';
import { temporaryFolder } from '../../../test/support/records';
import { editorSchemas, shareEditorTools, toolsFolder, withdrawEditorTools } from './editor-tools';

const [older, newer] = [{ required: ['a'] }, { required: ['b'] }];
const schemaIn = (folder, tool = 'note') => editorSchemas(folder)(tool)?.schema;
const otherWindow = (pid, shared) => writeFile(join(toolsFolder(), `${pid}.json`), shared);

beforeEach(() => void vi.stubEnv('TOOLMEND_HOME', temporaryFolder()));

test('a tool has the schema of the window that has its folder, and none where windows differ', async () => {
  await shareEditorTools({ folders: ['/mine'], tools: { note: older, same: older } });
  otherWindow(process.ppid, { folders: ['/theirs'], tools: { note: newer, same: older } });
  expect(['/mine/src', '/theirs', '/worktree'].map((it) => schemaIn(it))).toEqual([
    older,
    newer,
    undefined,
  ]);
  expect([schemaIn('/worktree', 'same'), schemaIn('/mine', 'constructor')]).toEqual([
    older,
    undefined,
  ]);
});

test('a window that has closed or crashed has no say, and leaves no file', async () => {
  expect(schemaIn('/mine')).toBeUndefined();
  otherWindow(spawnSync(process.execPath, ['-e', '']).pid, {
    folders: ['/mine'],
    tools: { note: newer },
  });
  expect(schemaIn('/mine')).toBeUndefined();
  await shareEditorTools({ folders: [], tools: {} });
  withdrawEditorTools();
  expect(readdirSync(toolsFolder())).toEqual([]);
});
