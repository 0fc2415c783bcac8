import { appendFileSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { sampleText } from '../../test/support/agent-logs';
import { temporaryFolder } from '../../test/support/records';
import { Follower } from '../logs/follow/follower';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilotCli } from './copilot-cli';
import { qwenCode } from './qwen-code';

afterEach(() => vi.unstubAllEnvs());

function homeIn(variable) {
  const home = temporaryFolder();
  vi.stubEnv(variable, home);
  const write = (path, sample, cwd = '/home/dev/project') => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    const text = sampleText(`${sample}.jsonl`);
    appendFileSync(
      join(home, path),
      text.replaceAll('/home/dev/project', JSON.stringify(cwd).slice(1, -1)),
    );
  };
  const found = async (agent, folder = '/home/dev/project') => {
    const { files } = await agent.logLocations({ folders: [folder] })[0].list();
    return new Set(files.map(({ path }) => relative(home, path).replaceAll('\\', '/')));
  };
  return { write, found };
}

test("finds Claude Code's sessions of a folder, and not those of one that is named alike", async () => {
  const { write, found } = homeIn('CLAUDE_CONFIG_DIR');
  const ours = [
    'projects/-home-dev-project/a.jsonl',
    'projects/-home-dev-project/a/subagents/agent-1.jsonl',
    'projects/-home-dev-project/a/subagents/workflows/w/agent-2.jsonl',
    'projects/-home-dev-project-src/b.jsonl',
  ];
  for (const path of ours.slice(0, 3)) write(path, 'claude-code-subagent');
  write(ours[3], 'claude-code-subagent', '/home/dev/project/src');
  for (const path of ['c.jsonl', 'c/subagents/agent-3.jsonl'])
    write(`projects/-home-dev-project/${path}`, 'claude-code-subagent', '/home/dev-project');
  write('projects/-home-dev-project-src/d.jsonl', 'claude-code-subagent', '/home/dev/project-src');
  expect(await found(claudeCode)).toEqual(new Set(ours));
});

test('finds the sessions of a folder that was opened through a link', async () => {
  const { write, found } = homeIn('CLAUDE_CONFIG_DIR');
  const [real, link] = [realpathSync(temporaryFolder()), join(temporaryFolder(), 'link')];
  symlinkSync(real, link, 'junction');
  const path = `projects/${real.replace(/[^a-z0-9]/gi, '-')}/a.jsonl`;
  write(path, 'claude-code-subagent', real);
  expect(await found(claudeCode, link)).toEqual(new Set([path]));
});

test("finds the Copilot runtime's sessions of a folder that was opened through a link", async () => {
  const { write } = homeIn('COPILOT_HOME');
  const [real, link] = [realpathSync(temporaryFolder()), join(temporaryFolder(), 'link')];
  symlinkSync(real, link, 'junction');
  write('session-state/ours/events.jsonl', 'copilot-cli-events', real);
  write('session-state/theirs/events.jsonl', 'copilot-cli-events');
  const { folders } = await copilotCli.logLocations({ folders: [link] })[0].list();
  expect(folders.map((it) => basename(it))).toEqual(['ours']);
});

test("finds Codex's and Qwen Code's", async () => {
  const inCodex = homeIn('CODEX_HOME');
  inCodex.write('sessions/2026/01/02/a.jsonl', 'codex-messy');
  inCodex.write('sessions/2026/01/02/b.jsonl', 'codex-messy', '/home/dev/other');
  expect(await inCodex.found(codex)).toEqual(new Set(['sessions/2026/01/02/a.jsonl']));

  const inQwen = homeIn('QWEN_RUNTIME_DIR');
  const ours = ['chats/a.jsonl', 'subagents/a/agent-1.jsonl'].map(
    (it) => `projects/-home-dev-project/${it}`,
  );
  for (const path of ours) inQwen.write(path, 'qwen-code-subagent');
  expect(await inQwen.found(qwenCode)).toEqual(new Set(ours));
});

test.each([
  [claudeCode, 'CLAUDE_CONFIG_DIR', 'projects/-home-dev-project/a.jsonl', 26],
  [codex, 'CODEX_HOME', 'sessions/2026/01/02/a.jsonl', 22],
  [qwenCode, 'QWEN_RUNTIME_DIR', 'projects/-home-dev-project/chats/a.jsonl', 20],
])('follows the first log that $id ever writes', async (agent, variable, path, count) => {
  const { write } = homeIn(variable);
  const ids = new Set();
  const follower = new Follower({
    locations: agent.logLocations({ folders: ['/home/dev/project'], editor: {} }),
    progress: {},
    onProgress() {},
    onCalls: async (_, items) => items.forEach((it) => ids.add((it.of ?? it).callId)),
    onError: (error) => ids.add(error),
  });
  onTestFinished(() => follower.dispose());
  await follower.scan();
  write(path, `${agent.id}-messy`);
  await expect.poll(() => ids.size).toBe(count);
});
