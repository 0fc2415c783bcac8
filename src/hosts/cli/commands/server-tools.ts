import { constants } from 'node:os';
import { version } from '../../../../package.json';
import { listTools, type ServerTools } from '../../../mcp/list-tools';
import { ServerEnded, ServerFault } from '../../../mcp/protocol';
import { shownUrl } from '../../../upstream/endpoint';
import { UsageError } from '../usage-error';
import { SIGNALS } from './child';
import { isServerUrl, openServer } from './mcp-server';

/** Starts an MCP server, takes its list of tools, and stops it. */
export async function toolsOfServer(words: readonly string[]): Promise<ServerTools> {
  const [first = ''] = words;
  const command = isServerUrl(first) ? shownUrl(first) : first;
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

async function listToolsOf(words: readonly string[], probes: boolean): Promise<ServerTools> {
  const server = await openServer(words);
  const { input, output } = server;
  let signal: NodeJS.Signals | undefined;
  const onSignal = (it: NodeJS.Signals): void => void (signal = it);
  for (const it of SIGNALS) process.on(it, onSignal);
  try {
    return await listTools(input, output, { version, probes });
  } finally {
    input.end();
    setTimeout(() => server.stop(), 500).unref();
    await server.ended;
    if (signal) process.exit(128 + constants.signals[signal]);
    for (const it of SIGNALS) process.off(it, onSignal);
    output.destroy();
  }
}
