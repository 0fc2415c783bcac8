import { asObject, asObjects, asText } from '../util/fields';
import { isObject, type JsonObject } from '../util/json';
import { META } from './protocol';

/** Builds the headers in which the newer revision repeats parts of a request for routers. */
export class RoutingHeaders {
  private readonly schemas = new Map<unknown, unknown>();

  /** Remembers the tools' schemas, which say which arguments become headers. */
  learn(result: JsonObject): void {
    for (const { name, inputSchema } of asObjects(result.tools))
      this.schemas.set(name, inputSchema);
  }

  of({ method, params }: JsonObject): Record<string, string> {
    const { _meta: meta, name, uri, taskId, arguments: args } = asObject(params);
    const version = asText(asObject(meta)[META.version]);
    if (version === '') return {};
    const subject = asText(name ?? uri ?? taskId);
    return {
      'mcp-protocol-version': version,
      'mcp-method': asText(method),
      ...(subject !== '' && { 'mcp-name': encoded(subject) }),
      ...Object.fromEntries(
        method === 'tools/call' ? parameters(this.schemas.get(name), args) : [],
      ),
    };
  }
}

function parameters(schema: unknown, value: unknown): [string, string][] {
  const { 'x-mcp-header': name, properties } = asObject(schema);
  if (isObject(value))
    return Object.entries(asObject(properties)).flatMap(([key, it]) => parameters(it, value[key]));
  const isScalar =
    typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return typeof name === 'string' && isScalar
    ? [[`mcp-param-${name}`, encoded(String(value))]]
    : [];
}

function encoded(text: string): string {
  const isPlain = /^[!-~](?:[\t -~]*[!-~])?$/.test(text) && !text.startsWith('=?base64?');
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}
