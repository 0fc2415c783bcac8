import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { KeeperOptions } from '../../../gateway/chat/keeper-protocol';

const START_MS = 10_000;

/** Starts the port's keeper as a process that outlives this window. */
export function startKeeper(options: KeeperOptions): Promise<void> {
  const child = spawn(process.execPath, [join(__dirname, 'port-keeper.cjs')], {
    cwd: tmpdir(),
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    const fail = (reason: string): void =>
      reject(new Error(`Toolmend could not start the chat's gateway: ${reason}`));
    const timer = setTimeout(() => child.kill('SIGKILL'), START_MS);
    child.on('error', ({ message }) => fail(message));
    child.once('exit', (code, signal) => fail(`its process ended with ${code ?? signal}.`));
    child.once('message', () => {
      clearTimeout(timer);
      child.disconnect();
      child.unref();
      resolve();
    });
    child.send(options);
  });
}
