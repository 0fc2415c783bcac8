import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { startEndpoint } from '../support/endpoint';
import { openHistory, temporaryFolder } from '../support/records';
import { snapshotOf } from '../support/schemas';
import { runCopilot } from '../support/copilot-cli';

async function setUp() {
  const root = temporaryFolder();
  const [home, workspace, toolmendHome] = [
    "the user's home",
    'project',
    "the user's home/toolmend",
  ].map((name) => join(root, name));
  for (const folder of [home, workspace]) mkdirSync(folder);
  const notes = join(workspace, 'notes.txt');
  writeFileSync(notes, 'alpha\nbeta\ngamma\n');
  const endpoint = await startEndpoint();
  onTestFinished(endpoint.close);
  const env = { HOME: home, TOOLMEND_HOME: toolmendHome };
  const toolmend = (...args) =>
    execFileSync(process.execPath, [resolve('dist/cli.cjs'), ...args], { env });
  return {
    home,
    workspace,
    toolmendHome,
    notes,
    endpoint,
    toolmend,
    hookFile: join(home, '.copilot/hooks/toolmend.json'),
  };
}

test("repairs and denies in the real Copilot CLI, and leaves built-in tools' refusals to it", async () => {
  const world = await setUp();
  world.toolmend('hook', 'install');
  const told = await runCopilot(world, world.endpoint, [
    ['view', JSON.stringify({ path: world.notes, view_range: '[2, 2]' })],
    ['view', '{"view_range": [1, 2]}'],
    ['demo-tag_items', '{"items": "a"}'],
    ['demo-tag_items', '{"things": 7}'],
  ]);
  expect(told).toEqual([
    expect.stringMatching(/^(\d+\. )?beta\s*$/),
    expect.stringMatching(/^(Invalid input: )?"path": Required$/),
    'got {"items":["a"]}',
    expect.stringMatching(
      /^Denied by preToolUse hook: The call to demo-tag_items was not run[^]*"items" is required/,
    ),
  ]);

  const history = openHistory(join(world.toolmendHome, 'history'));
  await history.load();
  expect(history.calls.map(({ source, outcome, watched }) => [source, outcome, watched])).toEqual([
    ['hook', 'repaired', undefined],
    ['hook', 'refused', true],
    ['hook', 'repaired', undefined],
    ['hook', 'refused', undefined],
  ]);
});

test("the shipped snapshot has the runtime's tools as it sends them", async () => {
  const world = await setUp();
  await runCopilot(world, world.endpoint, []);
  const builtIn = world.endpoint.requests[0].tools.filter(
    (tool) => !tool.function.name.startsWith('demo-'),
  );
  await expect(snapshotOf(builtIn)).toMatchFileSnapshot('../../src/agents/copilot-cli/tools.json');
});

test('a repair does not skip the permission prompt', async () => {
  const world = await setUp();
  world.toolmend('hook', 'install');
  const path = join(world.workspace, 'new.txt');
  const told = await runCopilot(
    world,
    world.endpoint,
    [['create', JSON.stringify({ path, fileText: 'x' })]],
    [],
  );
  expect(told).toEqual([expect.stringMatching(/permission/i)]);
  expect(existsSync(path)).toBe(false);
});

test.each([
  ['crashes', (script) => writeFileSync(script, 'process.exit(2)')],
  ['is gone', (script) => rmSync(script)],
])('a hook whose script %s blocks nothing', async (_, damage) => {
  const world = await setUp();
  world.toolmend('hook', 'install');
  damage(join(world.toolmendHome, 'hook/hook.cjs'));
  expect(
    await runCopilot(world, world.endpoint, [['view', JSON.stringify({ path: world.notes })]]),
  ).toEqual([expect.stringContaining('alpha')]);
});

test('works without node on the PATH, and exits 0 with no Node at all, bad input or no disk', async () => {
  const world = await setUp();
  world.toolmend('hook', 'install');
  const [{ bash }] = JSON.parse(readFileSync(world.hookFile, 'utf8')).hooks.preToolUse;
  const run = (command, input) => {
    const { status, stdout } = spawnSync('/bin/bash', ['-c', command], {
      input,
      env: { PATH: '/nowhere', HOME: world.home },
      encoding: 'utf8',
    });
    return [status, stdout];
  };
  const event = JSON.stringify({ toolName: 'view', toolArgs: { path: 7 } });
  writeFileSync(join(world.toolmendHome, 'history'), '');
  expect(run(bash, event)).toEqual([0, '{"modifiedArgs":{"path":"7"}}']);
  expect(run(bash.replace(process.execPath, '/nowhere/node'), event)).toEqual([0, '']);
  for (const input of [
    '',
    '{"toolName',
    // Copilot Chat has a tool of this name, whose field is `filePath`.
    '{"toolName":"create_file","toolArgs":{"file_path":"/a","content":""}}',
    '{"toolName":"apply_patch","toolArgs":"*** Begin"}',
    '{"hook_event_name":"PreToolUse","tool_name":"read_file","tool_input":{}}',
  ]) {
    expect(run(bash, input)).toEqual([0, '']);
  }
});

test('uninstalling leaves nothing behind, and other hooks untouched', async () => {
  const world = await setUp();
  for (const action of ['install', 'install', 'uninstall']) world.toolmend('hook', action);
  expect(readdirSync(world.home)).toEqual([]);
  writeFile(join(world.home, '.copilot/hooks/other.json'), '{}');
  for (const action of ['install', 'uninstall']) world.toolmend('hook', action);
  expect(readdirSync(world.home, { recursive: true })).toEqual([
    '.copilot',
    '.copilot/hooks',
    '.copilot/hooks/other.json',
  ]);
});
