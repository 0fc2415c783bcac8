import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { run, vsixFile } from '../run.mjs';
import { provideEditor } from './provision.mjs';

const FLAGS = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];

function commandFor(profile, extraEnv) {
  const [node, entry] = provideEditor();
  const args = [entry, ...profile.flags, '--config', `${profile.userData}/code-server.yaml`];
  return {
    node,
    args,
    env: { ...extraEnv, TOOLMEND_HOME: profile.toolmendHome, EXTENSIONS_GALLERY: '{}' },
  };
}

/** Installs the packaged VSIX as a user would. */
export function installVsix(profile, extraEnv) {
  const { node, args, env } = commandFor(profile, extraEnv);
  run(node, [...args, '--install-extension', vsixFile, '--force'], { env, stdio: 'pipe' });
}

/** Serves the editor on loopback, by default on a free port. */
export async function startCodeServer(profile, { password, env: extraEnv, port = 0 }) {
  const {
    node,
    args: common,
    env,
  } = commandFor(profile, { ...extraEnv, ...(password && { PASSWORD: password }) });
  const access = ['--auth', password ? 'password' : 'none', '--bind-addr', `127.0.0.1:${port}`];
  const args = [...common, ...access, ...FLAGS, profile.workspace];
  // In a group of its own, so that its extension hosts end with it.
  const server = spawn(node, args, { env, detached: true });
  const exited = once(server, 'exit');
  const stop = () => {
    if (server.exitCode === null && server.signalCode === null)
      process.kill(-Number(server.pid), 'SIGKILL');
    process.off('exit', stop);
    return exited;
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
  return { url, stop };
}
