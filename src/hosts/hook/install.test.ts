import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { temporaryFolder } from '../../../test/support/records';
import { hookFile } from '../../agents/copilot-cli/hook';
import { installHook } from './install';
import { hookFolder } from './settings';

test('installs that overlap all succeed, and leave no draft', async () => {
  const root = temporaryFolder();
  vi.stubEnv('TOOLMEND_HOME', join(root, 'toolmend'));
  vi.stubEnv('COPILOT_HOME', join(root, 'copilot'));
  onTestFinished(() => vi.unstubAllEnvs());
  writeFileSync(join(root, 'hook.cjs'), 'script');
  writeFileSync(join(root, 'patterns.cjs'), 'patterns');

  await Promise.all(Array.from({ length: 8 }, () => installHook(root)));
  expect(readFileSync(join(hookFolder(), 'hook.cjs'), 'utf8')).toBe('script');
  expect(readdirSync(hookFolder()).toSorted()).toEqual(['hook.cjs', 'made.json', 'patterns.cjs']);
});

test("no kind of quote in a folder's name ends a string of the PowerShell command", async () => {
  const root = temporaryFolder();
  vi.stubEnv('TOOLMEND_HOME', join(root, "a'b‘c’d‚e‛f"));
  vi.stubEnv('COPILOT_HOME', root);
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of ['hook.cjs', 'patterns.cjs']) writeFileSync(join(root, name), '');

  await installHook(root);
  const [{ powershell }] = JSON.parse(readFileSync(hookFile(), 'utf8')).hooks.preToolUse;
  expect(powershell).toContain(`$env:TOOLMEND_HOME='${join(root, "a''b‘‘c’’d‚‚e‛‛f")}';`);
});
