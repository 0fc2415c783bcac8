import { validateHeaderName, validateHeaderValue } from 'node:http';
import { constants } from 'node:os';
import { basename } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { RequestKeys } from '../../../gateway/keys';
import { HttpServer } from '../../../mcp/http-server';
import { UsageError } from '../usage-error';
import { SIGNALS, startChild, statusOf, stop } from './child';

/** An MCP server, whether it is a command or a URL. */
export interface McpServer {
  /** For messages, and for records if the server gives no name. */
  readonly name: string;
  readonly input: Writable;
  readonly output: Readable;
  readonly keys?: RequestKeys;
  /** Its exit status. A signal to this process ends it. */
  readonly ended: Promise<number>;
  stop(): void;
}

export function isServerUrl(word: string): boolean {
  return /^https?:\/\//i.test(word);
}

export async function openServer([first = '', ...args]: readonly string[]): Promise<McpServer> {
  if (isServerUrl(first)) return connect(first, args);
  const child = await startChild(first, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = statusOf(child, (signal) => stop(child, signal));
  // It may fail before it is awaited.
  ended.catch(() => {});
  const [input, output] = [child.stdin as Writable, child.stdout as Readable];
  return { name: basename(first), input, output, ended, stop: () => stop(child) };
}

function connect(address: string, rest: readonly string[]): McpServer {
  if (rest.length > 0) throw new UsageError("Put Toolmend's options before the server's URL.");
  if (!URL.canParse(address)) throw new UsageError("The server's URL cannot be read.");
  const [url, headers] = [new URL(address), headersIn(process.env.TOOLMEND_MCP_HEADERS ?? '')];
  if (url.username || url.password)
    throw new UsageError('The URL must not hold a password. Send it in TOOLMEND_MCP_HEADERS.');
  // Whatever its name, a header from the environment may be a key.
  const keys = new RequestKeys(url, { authorization: Object.values(headers) });
  const server = new HttpServer({ url, headers, hide: (text) => keys.hide(text) });
  let end: (status: number) => void;
  const ended = new Promise<number>((resolve) => (end = resolve)).finally(() => server.close());
  void server.done.then(() => end(0));
  for (const signal of SIGNALS) process.once(signal, () => end(128 + constants.signals[signal]));
  return {
    name: url.host,
    input: server.input,
    output: server.output,
    keys,
    ended,
    stop: () => end(0),
  };
}

function headersIn(text: string): Record<string, string> {
  const lines = text.split(/\r?\n/).filter((it) => it.trim() !== '');
  const entries = lines.map((line, at): [string, string] => {
    const [, name = '', value = ''] = /^\s*([^:]*):(.*)$/.exec(line) ?? [];
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new UsageError(
        `Line ${at + 1} of TOOLMEND_MCP_HEADERS must have the form "Name: value".`,
      );
    }
    return [name.toLowerCase(), value.trim()];
  });
  return Object.fromEntries(entries);
}
