import { run, succeeds } from '../run.mjs';

/** Runs a command where only loopback exists, so that the editor and its agents reach nothing else. */
export function runOffline(command) {
  const unshare = process.getuid?.() === 0 ? ['-n'] : ['-r', '-n'];
  if (succeeds('unshare', [...unshare, 'ip', 'link', 'set', 'lo', 'up'])) {
    run('unshare', [...unshare, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command]);
  } else {
    console.log(
      'No network namespace is to be had here, so the editor is not cut off from the network.',
    );
    run(command[0], command.slice(1));
  }
}
