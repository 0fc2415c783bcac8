import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { version } from '../../../../package.json';
import { listTools, type ServerTools } from '../../../mcp/list-tools';
import { ServerEnded, ServerFault } from '../../../mcp/protocol';
import { startChild, statusOf, stop } from './child';
import { UsageError } from '../usage-error';

/** Starts an MCP server, takes its list of tools, and stops it. */
export async function toolsOfServer(words: readonly string[]): Promise<ServerTools> {
  const [command = ''] = words;
  const listed = await listToolsOf(words, true)
    // Some servers of the older revision end at a method that they do not know.
    .catch((error: unknown) =>
      error instanceof ServerEnded ? listToolsOf(words, false) : Promise.reject(error),
    )
    .catch((error: unknown) => {
      throw error instanceof ServerFault
        ? new UsageError(`${command} gave no list of tools. ${error.message}`)
        : error;
    });
  if (listed.tools.length === 0) throw new UsageError(`${command} has no tools.`);
  return listed;
}

async function listToolsOf(
  [command = '', ...args]: readonly string[],
  probes: boolean,
): Promise<ServerTools> {
  const child = await startChild(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const [input, output] = [child.stdin as Writable, child.stdout as Readable];
  const ended = statusOf(child, (signal) => {
    stop(child, signal);
    process.exit(128 + constants.signals[signal]);
  });
  // It is awaited below, but may fail before that.
  ended.catch(() => {});
  try {
    return await listTools(input, output, { version, probes });
  } finally {
    input.end();
    setTimeout(() => stop(child), 500).unref();
    await ended;
    output.destroy();
  }
}
