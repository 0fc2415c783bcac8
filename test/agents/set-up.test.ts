import { expect, test } from 'vitest';
import { launcherFor } from '../../src/agents/launch';
import { setUpText } from '../../src/agents/set-up-text';
import { setUp } from '../gateway/set-up';
import { pasteSetUp } from '../support/paste-set-up';
import { temporaryFolder } from '../support/records';

// Claude Code's is tested from the editor's clipboard.
test.each([
  ['codex', 'exec_command', 'cmd'],
  ['opencode', 'bash', 'command'],
])('the set-up that the editor copies takes %s through a gateway', async (program, tool, key) => {
  const replies = [{ calls: [[tool, `{"${key}":"echo pasted",}`]] }, { text: 'It ran.' }];
  const { gateway, records } = await setUp(replies);
  const launcher = launcherFor(program);
  const launch = launcher.launch({
    url: gateway.url,
    key: 'k',
    model: 'mock-7b',
    models: [],
    args: [],
    env: {},
  });
  const folders = { home: temporaryFolder(), workspace: temporaryFolder() };
  expect(await pasteSetUp(setUpText(launcher, launch, false), program, folders)).toContain(
    'It ran.',
  );
  expect(records).toMatchObject([
    { tool, outcome: 'repaired', result: expect.stringContaining('pasted') },
  ]);
});
