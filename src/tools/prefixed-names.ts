import { asText } from '../util/fields';
import type { ToolDefinition } from './definitions';

const MAX_MCP_NAME = 64;

/** VS Code keeps 13 characters of a server's name. */
const MAX_MCP_PREFIX = 'mcp__'.length + 13;

/** The tools with the longest name that `called` has behind a server's prefix. */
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

/** VS Code cuts `mcp_server_tool` to its limit, which takes the end of a long name. */
export function isCutName(called: string): boolean {
  return called.length === MAX_MCP_NAME && called.startsWith('mcp_');
}

/** The prefix behind which `name` was cut to `called`, if it was. */
export function vsCodePrefix(called: string, name: string): string | undefined {
  if (!isCutName(called)) return undefined;
  const joints = [...called.slice(0, MAX_MCP_PREFIX).matchAll(/_/g)].slice(1);
  const joint = joints.find(({ index }) => name.startsWith(called.slice(index + 1)));
  return joint && called.slice(0, joint.index + 1);
}

/** Responses gives a tool's namespace apart from its name. `functions` is that of the tools without one. */
export function fullName(namespace: unknown, name: unknown): string {
  const prefix = asText(namespace).replace(/^functions$|__$/, '');
  return prefix ? `${prefix}__${asText(name)}` : asText(name);
}
