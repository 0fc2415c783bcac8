import { asObject, asObjects, asText } from '../util/fields';
import { addIfNew } from '../util/groups';
import { isList, type JsonObject } from '../util/json';

/** The revision that opens with `initialize`, and the one in which each request names its own. */
export const HANDSHAKE_VERSION = '2025-11-25';
export const STATELESS_VERSION = '2026-07-28';

export const META = {
  version: 'io.modelcontextprotocol/protocolVersion',
  capabilities: 'io.modelcontextprotocol/clientCapabilities',
  client: 'io.modelcontextprotocol/clientInfo',
  server: 'io.modelcontextprotocol/serverInfo',
} as const;

const MAX_PAGES = 1000;

/** The server returned an error, no answer, or an answer that the protocol does not allow. */
export class ServerFault extends Error {}
export class ServerEnded extends ServerFault {}

/** Sends a request and returns its result. Rejects with a `ServerFault`. */
export type Request = (method: string, params: JsonObject) => Promise<JsonObject>;

/** Every page of the server's tools. */
export async function listPages(request: Request, params: JsonObject): Promise<JsonObject[]> {
  const pages: JsonObject[] = [];
  const cursors = new Set<unknown>();
  // An empty cursor is not the end.
  for (let cursor: unknown; pages.length === 0 || typeof cursor === 'string';) {
    if (!addIfNew(cursors, cursor) || pages.length === MAX_PAGES)
      throw new ServerFault('Its list of tools has no end.');
    const page = await request('tools/list', { ...params, cursor });
    if (!isList(page.tools)) throw new ServerFault('Its answer to tools/list has no "tools".');
    pages.push(page);
    cursor = page.nextCursor;
  }
  return pages;
}

export function serverNameIn(result: JsonObject): string | undefined {
  return (
    asText(asObject(result.serverInfo ?? asObject(result['_meta'])[META.server]).name) || undefined
  );
}

/** Returns a reply as a model would see it. */
export function outputOf({ result, error }: JsonObject): { text: string; isError: boolean } {
  if (result === undefined) {
    const { code, message } = asObject(error);
    const start = `MCP error ${JSON.stringify(code)}: `;
    return { text: start + asText(message).replace(start, ''), isError: true };
  }
  const { content, structuredContent, isError } = asObject(result);
  const parts = asObjects(content).map(({ type, text }) => asText(text) || `[${asText(type)}]`);
  return {
    text: parts.join('\n') || (JSON.stringify(structuredContent) ?? ''),
    isError: isError === true,
  };
}
