import { execFile, spawn } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { pastChatsAreRead } from '../support/past-fixes';
import { AGENTS, environmentFor, programs } from '../support/real-agents';
import { temporaryFolder } from '../support/records';
import { startUpstream } from '../support/upstream.mjs';

const call = (name, input) => ({ calls: [[name, JSON.stringify(input)]] });
const [WRONG, RIGHT] = ['const totl = price * count;', 'const total = price * count;'];
const EDITS = {
  claude: (file_path) => [
    call('Read', { file_path }),
    call('Edit', { file_path, old_string: WRONG, new_string: 'x' }),
  ],
  qwen: (file_path) => [
    call('read_file', { file_path }),
    call('edit', { file_path, old_string: WRONG, new_string: 'x' }),
  ],
  copilot: (path) => [call('edit', { path, old_str: WRONG, new_str: 'x' })],
  codex: () => [
    call('exec_command', {
      cmd: `apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.js\n@@\n-${WRONG}\n+x\n*** End Patch\nEOF`,
    }),
  ],
};

function setUp({ name, shell, key = 'command', args, more }) {
  const home = temporaryFolder();
  const [cwd, env] = [join(home, 'project'), environmentFor(home)];
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'a.js'), `// Prices.\n${RIGHT}\n`);
  writeFileSync(join(cwd, 'package.json'), '{"scripts":{"type-check":"true"}}');
  async function toolmend(...words) {
    const running = promisify(execFile)(process.execPath, [join(root, 'dist/cli.cjs'), ...words], {
      cwd,
      env,
      timeout: 100_000,
    });
    running.child.stdin.end();
    return (await running).stdout;
  }
  /** Gives the text of each request that offered tools. */
  async function chat(...replies) {
    const upstream = await startUpstream(...replies, { text: 'Done.' });
    onTestFinished(upstream.close);
    await toolmend(
      'run',
      '--upstream',
      upstream.url,
      '--model',
      'mock-7b',
      '--',
      programs[name],
      ...args,
    );
    return upstream.requests
      .filter(({ body }) => body?.tools?.length)
      .map(({ body }) => JSON.stringify(body));
  }
  const run = (command) => call(shell, { [key]: command, ...(more && { description: 'Run' }) });
  return { home, cwd, env, toolmend, chat, run };
}

/** What a user does with /hooks. */
async function trustCodexHooks({ home, cwd, env }) {
  const server = spawn(programs.codex, ['app-server'], { cwd, env });
  onTestFinished(() => server.kill());
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [cwd] } });
    if (id !== 2) continue;
    for (const hook of result.data[0].hooks)
      appendFileSync(
        join(home, '.codex/config.toml'),
        `[hooks.state."${hook.key}"]\ntrusted_hash = "${hook.currentHash}"\n`,
      );
    return server.stdin.end();
  }
}

describe.each(AGENTS.filter(({ name }) => name in EDITS))('$name', (agent) => {
  test('gets a hint in the request after a failed edit and a failed command, and none after one that worked', async () => {
    const world = setUp(agent);
    await world.toolmend('hook', 'install', '--agent', agent.name);
    if (agent.name === 'codex') await trustCodexHooks(world);
    const edit = EDITS[agent.name](join(world.cwd, 'a.js'));
    const requests = await world.chat(
      world.run('echo fine'),
      ...edit,
      world.run('npm run typecheck'),
    );
    const [afterEdit, afterCommand] = requests.slice(-2);
    expect(requests.at(-3)).not.toContain('Toolmend,');
    expect(afterEdit).toMatch(
      /Toolmend, on the .*nearest text in the file is at line 2.*2\|const total = price \* count;/,
    );
    expect(afterEdit).not.toContain('has the scripts');
    expect(afterCommand).toContain('`package.json` has the scripts `type-check`.');

    // The gateway reads each result with the hint in it, and must not take that for the tool's words.
    const calls = (await world.toolmend('export', '--no-mask'))
      .trim()
      .split('\n')
      .map((it) => JSON.parse(it))
      .filter(({ type }) => type === 'call');
    expect(calls.slice(-2)).toMatchObject([
      { fate: 'failed', cause: 'edit-not-found' },
      {
        fate: 'failed',
        cause: 'script-missing',
        errorLine: 'npm error Missing script: "typecheck"',
      },
    ]);
  });
});

test('three chats with one mistake give a lesson, which the next chat starts with, and a hint of what worked', async () => {
  const world = setUp(AGENTS[0]);
  const mistake = [
    world.run('npm run typecheck'),
    world.run('npm run type-check'),
    world.run('python9 -c 1'),
    world.run('python3 -c 1'),
  ];
  for (let count = 0; count < 3; count++) await world.chat(...mistake);
  const { lessons } = JSON.parse(await world.toolmend('learn', '--json'));
  const texts = [
    'This project has no script `typecheck`. Use `npm run type-check`.',
    '`python9` is not installed on this machine. Use `python3`.',
  ];
  expect(lessons.map(({ text }) => text).sort()).toEqual(texts);
  await world.toolmend('learn', '--apply', ...lessons.map(({ id }) => id));
  await world.toolmend('hook', 'install', '--agent', 'claude');
  const [first] = await world.chat();
  for (const text of texts) expect(first).toContain(text);
  await pastChatsAreRead(join(world.home, '.local/share/toolmend'));
  const [, second] = await world.chat(world.run('python9 -c 2'));
  expect(second).toContain(
    'When this failed before in this project, `python3` worked in its place.',
  );
  expect(readFileSync(join(world.cwd, 'AGENTS.md'), 'utf8')).not.toContain('python');
});

test.each(AGENTS.slice(1))('$name loads both the files that its lessons go into', async (agent) => {
  const world = setUp(agent);
  const calls = [1, 2, 3].flatMap((chat) =>
    [
      ['python9 a.py', 'bash: python9: command not found'],
      ['rg a --type tsx', 'rg: unrecognized file type: tsx'],
    ].map(([command, result]) => ({
      tool: 'bash',
      raw: JSON.stringify({ command }),
      outcome: 'valid',
      fate: 'failed',
      cause: 'command-failed',
      exitCode: 2,
      result,
      chat: `${chat}`,
      agent: agent.id,
      workspace: world.cwd,
    })),
  );
  const log = join(world.home, 'calls.jsonl');
  writeFileSync(log, calls.map((it) => JSON.stringify(it)).join('\n'));
  const { lessons } = JSON.parse(await world.toolmend('learn', log, '--json'));
  await world.toolmend('learn', log, '--apply', ...lessons.map(({ id }) => id));
  const [first] = await world.chat();
  expect(first).toContain('`python9` is not installed on this machine.');
  expect(first).toContain("`rg` has no file type `tsx` here. Use `--glob '*.tsx'`.");
});
