import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { temporaryFolder } from '../support/records';

/** Starts the built command with a home of its own. */
export function toolmend(args, env = {}, cwd = '.') {
  const home = temporaryFolder();
  const child = spawn(process.execPath, [resolve('dist/cli.cjs'), ...args], {
    cwd,
    env: { TOOLMEND_HOME: home, ...env },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].on('data', (it) => (output[name] += it));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const printed = async (pattern) => {
    await expect.poll(() => output.stdout, { timeout: 30_000 }).toMatch(pattern);
    return pattern.exec(output.stdout)[0];
  };
  return { child, home, ended, printed };
}

export async function serve(flags, env) {
  const started = toolmend(['serve', '--port', '0', ...flags], env);
  const port = await started.printed(/(?<=Listening on \S+:)\d+(?=\n)/);
  return { ...started, port, url: `http://127.0.0.1:${port}` };
}
