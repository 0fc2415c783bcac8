import spawn from 'cross-spawn';
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { asObject, asText } from '../../../util/fields';
import { messageOf } from '../../../util/text';
import { UsageError } from '../usage-error';

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** The MCP SDK kills this process two seconds after its signal, and the child must be gone by then. */
const KILL_DELAY_MS = 1200;

export async function startChild(
  command: string,
  args: readonly string[],
  options: SpawnOptions,
): Promise<ChildProcess> {
  const child = spawn(command, args, options);
  try {
    await once(child, 'spawn');
  } catch (error) {
    throw notStarted(command, error);
  }
  // Writing to a child that has ended is no fault of its own.
  child.stdin?.on('error', () => {});
  return child;
}

function notStarted(command: string, error: unknown): UsageError {
  return new UsageError(
    asObject(error).code === 'ENOENT'
      ? `There is no command "${command}".`
      : `${command} could not be started: ${messageOf(error)}`,
  );
}

/** Its exit status, as a shell would give it. Until then, the signals that this process gets go to `onSignal`. */
export async function statusOf(
  child: ChildProcess,
  onSignal: (signal: NodeJS.Signals) => void,
): Promise<number> {
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    if (child.exitCode === null && child.signalCode === null) await once(child, 'exit');
    return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
  } catch (error) {
    // On Windows a shell has started, and only its end shows that the command is missing.
    throw notStarted(asText(asObject(error).path) || child.spawnfile, error);
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}

/** Sends a signal, and kills a child that outlives it. */
export function stop(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM'): void {
  child.kill(signal);
  setTimeout(() => child.kill('SIGKILL'), KILL_DELAY_MS).unref();
}
