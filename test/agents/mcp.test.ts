import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { provideAgents } from '../../scripts/editor/provision.mjs';
import { temporaryFolder } from '../support/records';
import { startUpstream } from '../support/upstream.mjs';

const CLI = resolve('dist/cli.cjs');
const TOOL = 'mcp__notes__search_notes';

test('Claude Code gets repairs and refusals through the proxy, and each call counts once', async () => {
  const programs = provideAgents();
  const upstream = await startUpstream(
    { calls: [[TOOL, '{}']] },
    { calls: [[TOOL, '{"tags":"work"}']] },
  );
  onTestFinished(upstream.close);
  const home = temporaryFolder();
  const cwd = join(home, 'project');
  mkdirSync(cwd);
  const env = {
    PATH: `${dirname(programs.node)}:/usr/bin:/bin`,
    HOME: home,
    ANTHROPIC_BASE_URL: upstream.origin,
    ANTHROPIC_API_KEY: 'none',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  function run(command, ...args) {
    const running = promisify(execFile)(command, args, { cwd, env, timeout: 100_000 });
    running.child.stdin.end();
    return running.catch((error) => error);
  }
  const notes = {
    command: process.execPath,
    args: [CLI, 'mcp', '--', process.execPath, resolve('test/support/notes-server.mjs')],
  };
  await run(
    programs.claude,
    '-p',
    'Go.',
    '--allowedTools',
    TOOL,
    '--mcp-config',
    JSON.stringify({ mcpServers: { notes } }),
  );
  expect(JSON.stringify(upstream.requests.at(-1).body.messages)).toMatch(
    /is required.*\[\\"work\\"\],\\"limit\\":10/,
  );
  expect(JSON.parse((await run(process.execPath, CLI, 'why', '--json')).stdout)).toMatchObject({
    calls: 2,
    failed: 1,
    history: { calls: 2 },
    leftOut: { repeated: 2 },
  });
});
