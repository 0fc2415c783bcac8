import type { CallRecord } from '../model/call';
import type { ToolDefinition } from '../tools/definitions';
import { isCutName, vsCodePrefix } from '../tools/prefixed-names';
import { foldName } from '../util/text';
import { toolsCalled } from './tools-called';

/** The fields that identify which tool, on which server, a call is for. */
export type Called = Pick<CallRecord, 'tool' | 'source' | 'endpoint' | 'agent'>;

/**
 * How a call names its MCP server: the proxy records it, and an agent puts it before the tool's
 * name.
 */
export interface ServerMark {
  /** The server's name, or an empty string if the call does not give it. */
  readonly server: string;
  readonly prefix: string;
}

/** Returns how a call names its server, assuming that it calls the tool `name`. */
export function markOf({ tool, source, endpoint = '' }: Called, name: string): ServerMark {
  if (source === 'mcp') return { server: endpoint, prefix: '' };
  const prefix = tool.endsWith(name)
    ? tool.slice(0, -name.length)
    : (vsCodePrefix(tool, name) ?? '');
  return { server: prefix.replace(/^mcp__?|(?:__?|[-./])$/g, ''), prefix };
}

export function hasMark(
  { tool, source, endpoint = '' }: Called,
  { server, prefix }: ServerMark,
): boolean {
  return source === 'mcp'
    ? prefix === '' && endpoint === server
    : prefix !== '' && tool.startsWith(prefix);
}

/** The tool's own name, if the call is to this server. */
export function nameOnServer(
  { tool, source, endpoint = '', agent }: Called,
  server: string,
): string | undefined {
  if (source === 'mcp') return foldName(endpoint) === foldName(server) ? tool : undefined;
  const plain = server.replace(/[^\w-]/g, '_');
  const prefixes = [
    `mcp__${plain}__`,
    `mcp_${plain}_`,
    // VS Code keeps only 13 characters of the server's name.
    `mcp_${server
      .toLowerCase()
      .replace(/[^\w.-]+/g, '_')
      .slice(0, 13)}_`,
    ...['__', '-', '.', '/', ...(agent === 'opencode' ? ['_'] : [])].map((joint) => plain + joint),
  ];
  const prefix = prefixes.find((it) => tool.toLowerCase().startsWith(it.toLowerCase()));
  return prefix && tool.slice(prefix.length);
}

/** Finds the tool that a call is for. If `server` is given, only calls to that server count. */
export function toolFor(
  call: Called,
  tools: readonly ToolDefinition[],
  server?: string,
): ToolDefinition | undefined {
  // The proxy sees a tool's own name, so none of it is a prefix.
  const own =
    server === undefined
      ? call.source === 'mcp'
        ? call.tool
        : undefined
      : nameOnServer(call, server);
  if (own === undefined) return server === undefined ? toolsCalled(call.tool, tools)[0] : undefined;
  return (
    tools.find(({ name }) => name === own) ??
    tools.find(({ name }) => isCutName(call.tool) && name?.startsWith(own))
  );
}
