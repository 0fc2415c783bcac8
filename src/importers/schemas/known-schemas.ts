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

/**
 * The schemas that can be had without an editor. The MCP cache is read once, on first need.
 *
 * @param caller Whose tool is meant where Copilot Chat and the runtime each have one of a name.
 */
export function schemasOnDisk(caller: 'chat' | 'runtime' = 'chat'): FindSchema {
  let mcpTools: ReadonlyMap<string, object> | undefined;
  return (tool) => {
    const cached = tool.includes('-') ? (mcpTools ??= readMcpCache()).get(tool) : undefined;
    if (cached) return { schema: cached, origin: 'mcp-cache' };
    // The runtime shows some models its `grep` as `rg`.
    const ofRuntime = getOwn(runtimeTools, tool === 'rg' ? 'grep' : tool);
    const ofChat = getOwn(chatTools, tool);
    const schema = caller === 'runtime' ? (ofRuntime ?? ofChat) : (ofChat ?? ofRuntime);
    return isObject(schema) ? { schema, origin: 'snapshot' } : undefined;
  };
}
