import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { environmentFor, programs } from '../support/real-agents';
import { temporaryFolder } from '../support/records';
import { startUpstream } from '../support/upstream.mjs';

/** Runs a real agent through `toolmend run`, against a server with these replies. */
export async function runAgent(
  name,
  args,
  replies,
  model = ['--model', 'mock-7b'],
  inherited = {},
) {
  const upstream = await startUpstream(...replies);
  onTestFinished(upstream.close);
  const home = temporaryFolder();
  const cwd = join(home, 'project');
  mkdirSync(cwd);
  const env = {
    ...environmentFor(home),
    TOOLMEND_API_KEY: 'upstream-key',
    ANTHROPIC_API_KEY: 'vendor-login',
    OPENAI_API_KEY: 'vendor-login',
    ...inherited,
  };
  const toolmend = (...words) => {
    const running = promisify(execFile)(process.execPath, [join(root, 'dist/cli.cjs'), ...words], {
      cwd,
      env,
      timeout: 100_000,
    });
    running.child.stdin.end();
    return running.catch((error) => error);
  };
  const {
    code = 0,
    stdout,
    stderr,
  } = await toolmend('run', '--upstream', upstream.url, ...model, '--', programs[name], ...args);
  return { code, stdout, stderr, cwd, toolmend, requests: upstream.requests };
}
