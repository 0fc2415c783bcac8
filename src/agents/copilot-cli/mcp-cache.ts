import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asObjects, asText } from '../../util/fields';
import { isObject, parseJson, type JsonObject } from '../../util/json';
import { copilotCache } from './folders';

/** The MCP tools that the Copilot runtime has cached, by the names that it shows the model. */
export function readMcpCache(): Map<string, object> {
  const folder = join(copilotCache(), 'mcp-tools');
  const updated = (file: JsonObject): number => Date.parse(asText(file.updatedAt)) || 0;
  const files = (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => asObject(attempt(() => parseJson(readFileSync(join(folder, name), 'utf8')))))
    .toSorted((a, b) => updated(a) - updated(b));
  // A server can have several files, and the newest one wins.
  const servers = new Map(files.map((file) => [asText(file.serverName), asObjects(file.tools)]));
  return new Map(
    [...servers].flatMap(([server, tools]) =>
      tools.flatMap(({ name, inputSchema }): [string, object][] =>
        isObject(inputSchema) ? [[`${server}-${asText(name)}`, inputSchema]] : [],
      ),
    ),
  );
}

/** Returns undefined on any error, since another program owns the cache and may change it. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
