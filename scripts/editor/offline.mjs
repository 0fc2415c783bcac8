import { run, succeeds } from '../run.mjs';

/** The command, made to run where only loopback exists, so that the editor and its agents reach nothing else. */
export function offline(command) {
  const unshare = process.getuid?.() === 0 ? ['-n'] : ['-r', '-n'];
  if (succeeds('unshare', [...unshare, 'ip', 'link', 'set', 'lo', 'up']))
    return ['unshare', ...unshare, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command];
  console.log(
    'No network namespace is to be had here, so the editor is not cut off from the network.',
  );
  return command;
}

export function runOffline(command) {
  const [program, ...args] = offline(command);
  run(program, args);
}
