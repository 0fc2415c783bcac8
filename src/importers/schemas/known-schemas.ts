import { getOwn, isObject } from '../../engine/json';
import type { SchemaOrigin } from '../../history/record';
import chatTools from './copilot-chat.json';
import runtimeTools from './copilot-runtime.json';
import { readMcpCache } from './mcp-cache';

export interface KnownSchema {
  readonly schema: object;
  readonly origin: SchemaOrigin;
}

export type FindSchema = (tool: string) => KnownSchema | undefined;

/** The schemas that can be had without an editor. The MCP cache is read once, on first need. */
export function schemasOnDisk(): FindSchema {
  let mcpTools: ReadonlyMap<string, object> | undefined;
  return (tool) => {
    const cached = tool.includes('-') ? (mcpTools ??= readMcpCache()).get(tool) : undefined;
    if (cached) return { schema: cached, origin: 'mcp-cache' };
    // The runtime shows some models its `grep` as `rg`.
    const schema = getOwn(chatTools, tool) ?? getOwn(runtimeTools, tool === 'rg' ? 'grep' : tool);
    return isObject(schema) ? { schema, origin: 'snapshot' } : undefined;
  };
}
