import { fromSnapshot, type FindSchema } from '../agent';
import { readMcpCache } from './mcp-cache';
import tools from './tools.json';

/** The runtime's built-in tools, and those of its MCP servers. */
export function runtimeSchemas(): FindSchema {
  let mcpTools: ReadonlyMap<string, object> | undefined;
  return (tool) => {
    const cached = tool.includes('-') ? (mcpTools ??= readMcpCache()).get(tool) : undefined;
    if (cached) return { schema: cached, origin: 'mcp-cache' };
    // The runtime shows some models its `grep` as `rg`.
    return fromSnapshot(tools, tool === 'rg' ? 'grep' : tool);
  };
}
