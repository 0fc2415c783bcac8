import type { CallRecord } from '../model/call';
import type { ToolDefinition } from '../tools/definitions';
import { isCutName, vsCodePrefix } from '../tools/prefixed-names';
import { foldName } from '../util/text';
import { toolsCalled } from './tools-called';

/** All that tells whose tool a call is to. */
export type Called = Pick<CallRecord, 'tool' | 'source' | 'endpoint' | 'agent'>;

/** How a call names its MCP server: the proxy records it, and an agent puts it before the tool's name. */
export interface ServerMark {
  /** Empty if the call does not say. */
  readonly server: string;
  readonly prefix: string;
}

/** The mark that a call has, if it is to this tool. */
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
    // VS Code keeps 13 characters.
    `mcp_${server
      .toLowerCase()
      .replace(/[^\w.-]+/g, '_')
      .slice(0, 13)}_`,
    ...['__', '-', '.', '/', ...(agent === 'opencode' ? ['_'] : [])].map((joint) => plain + joint),
  ];
  const prefix = prefixes.find((it) => tool.toLowerCase().startsWith(it.toLowerCase()));
  return prefix && tool.slice(prefix.length);
}

/** The tool that a call is to. With a server, only its calls count. */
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
