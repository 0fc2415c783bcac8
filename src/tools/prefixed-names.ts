import { asText } from '../util/fields';
import type { ToolDefinition } from './definitions';

const MAX_MCP_NAME = 64;

/** VS Code keeps 13 characters of a server's name. */
const MAX_MCP_PREFIX = 'mcp__'.length + 13;

/** Returns the tools whose name ends `called` after a server's prefix, preferring the longest. */
export function toolsBehindPrefix(
  called: string,
  tools: readonly ToolDefinition[],
): ToolDefinition[] {
  const isPrefixed = ({ name }: ToolDefinition): boolean =>
    name !== undefined &&
    called.endsWith(name) &&
    /^(?:mcp_.+_|.+(?:__|[-./]))$/.test(called.slice(0, -name.length));
  const prefixed = tools.filter(isPrefixed);
  if (prefixed.length === 0) return tools.filter(({ name }) => name && vsCodePrefix(called, name));
  const longest = Math.max(...prefixed.map(({ name = '' }) => name.length));
  return prefixed.filter(({ name = '' }) => name.length === longest);
}

/** Whether VS Code may have truncated a name of the form `mcp_server_tool` to its length limit. */
export function isCutName(called: string): boolean {
  return called.length === MAX_MCP_NAME && called.startsWith('mcp_');
}

/** Returns the server prefix if `called` is a prefixed and truncated form of `name`. */
export function vsCodePrefix(called: string, name: string): string | undefined {
  if (!isCutName(called)) return undefined;
  const joints = [...called.slice(0, MAX_MCP_PREFIX).matchAll(/_/g)].slice(1);
  const joint = joints.find(({ index }) => name.startsWith(called.slice(index + 1)));
  return joint && called.slice(0, joint.index + 1);
}

/** Joins a Responses tool's namespace and name. The namespace `functions` means none. */
export function fullName(namespace: unknown, name: unknown): string {
  const prefix = asText(namespace).replace(/^functions$|__$/, '');
  return prefix ? `${prefix}__${asText(name)}` : asText(name);
}
