import { basename } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckOptions } from '../../../engine/types';
import { historyFolder } from '../../../history/home';
import { HistoryQueue } from '../../../history/queue';
import { readLines } from '../../../mcp/lines';
import { McpProxy } from '../../../mcp/proxy';
import { checkOptionsOf, historyLimitsOf } from '../../../session/settings';
import { addIfNew } from '../../../util/groups';
import { startChild, statusOf, stop } from './child';
import { settingsOf } from '../input/gateway-flags';
import { warn } from '../output/terminal';

/** How long a server may go on once its input has ended, when it is idle and when it has a call to finish. */
const [IDLE_GRACE_MS, BUSY_GRACE_MS] = [3000, 60_000];
/** A process that the server started may keep its output open for good. */
const LAST_OUTPUT_MS = 500;

export interface McpFlags extends CheckOptions {
  readonly server?: string;
  readonly observe?: boolean;
  readonly history: boolean;
}

/** Standard output carries only the protocol. The server's standard error is the client's too. */
export async function mcp(
  [command = '', ...args]: readonly string[],
  flags: McpFlags,
): Promise<number> {
  const child = await startChild(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const [input, output] = [child.stdin as Writable, child.stdout as Readable];
  const settings = settingsOf(flags);
  const warned = new Set<string>();
  const onError = (message: string): void => {
    if (addIfNew(warned, message)) warn(message);
  };
  const history = new HistoryQueue(historyFolder(), historyLimitsOf(settings), onError);
  const proxy = new McpProxy({
    mode: settings.mode,
    check: checkOptionsOf(settings),
    sink: history,
    workspace: process.cwd(),
    serverName: (own) => flags.server ?? own ?? basename(command),
    toServer: pacedWriter(input, process.stdin),
    toClient: pacedWriter(process.stdout, output),
    onError,
  });

  void readLines(process.stdin, (line) => proxy.fromClient(line)).then(async () => {
    await proxy.drain();
    input.end();
    setTimeout(() => stop(child), proxy.isBusy ? BUSY_GRACE_MS : IDLE_GRACE_MS).unref();
  });
  let isRead = false;
  const reading = readLines(output, (line) => proxy.fromServer(line)).then(() => (isRead = true));
  const status = await statusOf(child, (signal) => stop(child, signal)).catch((error: unknown) => {
    process.stdin.destroy();
    throw error;
  });
  do await Promise.race([reading, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
  while (!isRead && output.isPaused());
  for (const stream of [output, process.stdin]) stream.destroy();
  await proxy.end(`The server ended with status ${status} before it answered.`);
  await history.flush();
  return status;
}

/** Holds `source` back while `target` is full, so that a slow reader fills no memory. */
function pacedWriter(target: Writable, source: Readable): (line: Buffer | string) => void {
  let isOpen = true;
  target.on('drain', () => source.resume());
  target.on('close', () => {
    isOpen = false;
    source.resume();
  });
  return (line) => {
    if (isOpen && target.writable && !target.write(line)) source.pause();
  };
}
