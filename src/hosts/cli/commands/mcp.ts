import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckOptions } from '../../../engine/types';
import { readLines } from '../../../mcp/lines';
import { McpProxy } from '../../../mcp/proxy';
import { checkOptionsOf } from '../../../session/settings';
import { addIfNew } from '../../../util/groups';
import { settingsOf } from '../input/gateway-flags';
import type { OtlpFlags } from '../input/otlp-flags';
import { warn } from '../output/terminal';
import { openServer } from './mcp-server';
import { startRecording } from './recording';

/** How long a server may go on once its input has ended, when it is idle and when it has a call to finish. */
const [IDLE_GRACE_MS, BUSY_GRACE_MS] = [3000, 60_000];
/** A process that the server started may keep its output open for good. */
const LAST_OUTPUT_MS = 500;

export interface McpFlags extends CheckOptions, OtlpFlags {
  readonly server?: string;
  readonly observe?: boolean;
  readonly history: boolean;
}

/** Standard output carries only the protocol. The server's standard error is the client's too. */
export async function mcp(words: readonly string[], flags: McpFlags): Promise<number> {
  const settings = settingsOf(flags);
  const warned = new Set<string>();
  const onError = (message: string): void => {
    if (addIfNew(warned, message)) warn(message);
  };
  const recording = await startRecording(settings, flags, onError);
  const server = await openServer(words);
  const { input, output } = server;
  const proxy = new McpProxy({
    mode: settings.mode,
    check: checkOptionsOf(settings),
    sink: recording.sink,
    mask: server.keys?.mask,
    workspace: process.cwd(),
    serverName: (own) => flags.server ?? own ?? server.name,
    toServer: pacedWriter(input, process.stdin),
    toClient: pacedWriter(process.stdout, output),
    onError,
  });

  void readLines(process.stdin, (line) => proxy.fromClient(line)).then(async () => {
    await proxy.drain();
    input.end();
    setTimeout(() => server.stop(), proxy.isBusy ? BUSY_GRACE_MS : IDLE_GRACE_MS).unref();
  });
  let isRead = false;
  const reading = readLines(output, (line) => proxy.fromServer(line)).then(() => (isRead = true));
  const status = await server.ended.catch((error: unknown) => {
    process.stdin.destroy();
    throw error;
  });
  do await Promise.race([reading, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
  while (!isRead && output.isPaused());
  for (const stream of [output, process.stdin]) stream.destroy();
  await proxy.end(`The server ended with status ${status} before it answered.`);
  const spans = await recording.end();
  if (spans) warn(spans);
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
