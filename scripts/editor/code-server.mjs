import { spawn } from 'node:child_process';
import { run, vsixFile } from '../run.mjs';
import { provideEditor } from './provision.mjs';

const FLAGS = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];

/** Installs the packaged VSIX as a user would, and serves the editor on a free loopback port. */
export async function startCodeServer(profile, { password, env: extraEnv }) {
  const [node, entry] = provideEditor();
  const command = [entry, ...profile.flags, '--config', `${profile.userData}/code-server.yaml`];
  const env = {
    ...extraEnv,
    TOOLMEND_HOME: profile.toolmendHome,
    EXTENSIONS_GALLERY: '{}',
    ...(password && { PASSWORD: password }),
  };
  run(node, [...command, '--install-extension', vsixFile, '--force'], { env, stdio: 'pipe' });

  const access = ['--auth', password ? 'password' : 'none', '--bind-addr', '127.0.0.1:0'];
  const args = [...command, ...access, ...FLAGS, profile.workspace];
  // In a group of its own, so that its extension hosts end with it.
  const server = spawn(node, args, { env, detached: true });
  const stop = () => {
    if (server.exitCode === null && server.signalCode === null)
      process.kill(-Number(server.pid), 'SIGKILL');
    process.off('exit', stop);
  };
  process.on('exit', stop);

  let log = '';
  const url = await new Promise((resolve, reject) => {
    server.once('exit', () => reject(new Error(`The editor did not start:\n${log}`)));
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (data) => {
        log = (log + data).slice(-100_000);
        const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(log) ?? [];
        if (address) resolve(address);
      });
    }
  });
  return { url, stop, log: () => log };
}
