import { parse } from 'jsonc-parser';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { temporaryFolder } from '../../../test/support/records';
import { HINT_HOOKS } from '../../agents/hint-hooks';
import { installHook, uninstallHook } from './install';
import { isHookInstalled } from './installed';
import { hookFolder } from './settings';

const BUNDLES = ['hint-index.cjs', 'hint-text.cjs', 'hint.cjs', 'hook.cjs', 'patterns.cjs'];
const [claude, codex, copilot] = HINT_HOOKS;
let home, dist;

beforeEach(() => {
  [home, dist] = [temporaryFolder(), temporaryFolder()];
  for (const name of [
    'TOOLMEND_HOME',
    'COPILOT_HOME',
    'CLAUDE_CONFIG_DIR',
    'CODEX_HOME',
    'QWEN_HOME',
  ])
    vi.stubEnv(name, join(home, name));
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of BUNDLES) writeFileSync(join(dist, name), name);
});

function writeSettings(text) {
  mkdirSync(join(home, 'CLAUDE_CONFIG_DIR'));
  writeFileSync(claude.settingsFile(), text);
}
const settings = () => readFileSync(claude.settingsFile(), 'utf8');

test('installs that overlap all succeed, and leave no draft', async () => {
  await Promise.all(Array.from({ length: 8 }, () => installHook(copilot, dist)));
  expect(readFileSync(join(hookFolder(), 'hook.cjs'), 'utf8')).toBe('hook.cjs');
  expect(readdirSync(hookFolder()).toSorted()).toEqual([...BUNDLES, 'made.json'].sort());
});

test("no kind of quote in a folder's name ends a string of the PowerShell command", async () => {
  vi.stubEnv('TOOLMEND_HOME', join(home, "a'b‘c’d‚e‛f"));
  await installHook(copilot, dist);
  const [{ powershell }] = JSON.parse(readFileSync(copilot.settingsFile(), 'utf8')).hooks
    .preToolUse;
  expect(powershell).toContain(`$env:TOOLMEND_HOME='${join(home, "a''b‘‘c’’d‚‚e‛‛f")}';`);
});

test('each agent keeps its hook until it is uninstalled, and the last leaves nothing', async () => {
  for (const hook of HINT_HOOKS) await installHook(hook, dist);
  for (const [at, hook] of HINT_HOOKS.entries()) {
    expect(HINT_HOOKS.filter(isHookInstalled)).toEqual(HINT_HOOKS.slice(at));
    expect([uninstallHook(hook), uninstallHook(hook)]).toEqual([true, false]);
  }
  expect(readdirSync(home)).toEqual([]);
});

test('says that Codex needs trust', async () => {
  expect(await installHook(codex, dist)).toContain('/hooks');
});

const MINE = '{ "hooks": [{ "type": "command", "command": "mine" }] }';

test.each([
  '',
  '{}',
  '{ }\n',
  '\ufeff{\r\n\t"model": "größe" // mine\r\n}\r\n',
  '{\n  // nothing yet\n}\n',
  '{"a":1,"hooks":{}}',
  '{\n  "hooks": { "SessionStart": [] },\n  "url": "http://a",\n}',
  `{\n    /* mine */\n    "hooks": {\n        "PostToolBatch": [${MINE}, ], "Stop": [${MINE}]\n    }\n}\n`,
])('adds only its own entries to %j, once, and gives that back', async (old) => {
  writeSettings(old);
  await installHook(claude, dist);
  const installed = settings();
  const [errors, options] = [[], { allowTrailingComma: true }];
  const { hooks, ...rest } = parse(installed.replace('\ufeff', ''), errors, options);
  const { hooks: oldHooks, ...oldRest } = parse(old.replace('\ufeff', '') || '{}', [], options);
  expect([errors, rest]).toEqual([[], oldRest]);
  const ours = {
    hooks: [
      expect.objectContaining({ command: expect.stringMatching(/hint\.cjs' claude.* \|\| true$/) }),
    ],
  };
  expect(hooks).toEqual({
    ...oldHooks,
    PostToolBatch: [...(oldHooks?.PostToolBatch ?? []), ours],
    SessionStart: [ours],
  });
  await installHook(claude, dist);
  expect(settings()).toBe(installed);
  uninstallHook(claude);
  expect(settings()).toBe(old);
});

test('keeps what the user added after it, also after the agent has written the file anew', async () => {
  await installHook(claude, dist);
  const { hooks } = JSON.parse(settings());
  hooks.PostToolBatch.push(JSON.parse(MINE));
  hooks.SessionStart[0].hooks.push({ command: 'other' });
  writeFileSync(claude.settingsFile(), JSON.stringify({ hooks, theme: 'dark' }, undefined, 1));
  uninstallHook(claude);
  expect(JSON.parse(settings())).toEqual({
    hooks: { PostToolBatch: [JSON.parse(MINE)], SessionStart: [{ hooks: [{ command: 'other' }] }] },
    theme: 'dark',
  });
});

test('keeps a link, and the mode of its file', async () => {
  const real = join(home, 'mine.json');
  writeFileSync(real, '{}');
  chmodSync(real, 0o664);
  mkdirSync(join(home, 'CLAUDE_CONFIG_DIR'));
  symlinkSync(real, claude.settingsFile());
  await installHook(claude, dist);
  expect([lstatSync(claude.settingsFile()).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([
    true,
    0o664,
  ]);
});

test.each([
  ['{\n"a": 1\n"b": 2}', /not a JSON object \(line 3\)/],
  ['{"hooks": []}', /"hooks" is not what the agent expects/],
  [Buffer.from('\ufeff{}', 'utf16le'), /UTF-16/],
])('leaves a file alone that it cannot change safely, %#', async (old, message) => {
  writeSettings(old);
  await expect(installHook(claude, dist)).rejects.toThrow(message);
  expect([readFileSync(claude.settingsFile()), readdirSync(home)]).toEqual([
    Buffer.from(old),
    ['CLAUDE_CONFIG_DIR'],
  ]);
});
