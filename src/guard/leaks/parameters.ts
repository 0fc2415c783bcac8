import { parseJson } from '../../engine/json';
import { compiledSchema } from '../../engine/schema/cache';
import type { Tool } from '../../engine/types';
import type { Parameter } from './format';
import { matchAt, ownEnds, skipSpace, type Span } from './scan';

/**
 * Reads a run of parameters. `open` is sticky, and has the key and perhaps a "true" or "false" for
 * "is a string" as its groups. A value ends at the first `close` of its own that another parameter
 * or the end follows.
 */
export function readParameters(body: string, open: RegExp, close: RegExp): Parameter[] | undefined {
  const parameters: Parameter[] = [];
  for (let at = skipSpace(body, 0); at < body.length;) {
    const [head, key, isString] = matchAt(open, body, at) ?? [];
    if (head === undefined || key === undefined) return undefined;
    const start = at + head.length;
    let end: Span | undefined;
    for (const candidate of ownEnds(body, start, open, close)) {
      at = skipSpace(body, candidate.to);
      if (at < body.length && !matchAt(open, body, at)) continue;
      end = candidate;
      break;
    }
    if (!end) return undefined;
    parameters.push({
      key,
      text: body.slice(start, end.from),
      isString: isString === undefined ? undefined : isString === 'true',
    });
  }
  // A key that comes twice shows that a value was split in the wrong place.
  return new Set(parameters.map(({ key }) => key)).size === parameters.length
    ? parameters
    : undefined;
}

/** The parameters as JSON text. A value stays a string wherever the schema takes one. */
export function toJson(parameters: readonly Parameter[], tool: Tool): string {
  const schema = compiledSchema(tool.inputSchema, false);
  const shapes = typeof schema === 'string' ? [] : schema.shapes;
  const members = parameters.map(({ key, text, isString }) => {
    const field = shapes.flatMap((shape) => shape.field(key).shapes);
    const value = parseJson(text);
    const takesText = field.length === 0 || field.some((it) => it.admits(text));
    // A list, object or null that the schema asks for by name is not meant as text.
    const isNamed = typeof value === 'object' && field.some((it) => it.types && it.admits(value));
    const isMarked =
      isString === false && (field.length === 0 || field.some((it) => it.admits(value)));
    const isJson = value !== undefined && (isMarked || !takesText || (isNamed && !isString));
    return `${JSON.stringify(key)}: ${isJson ? text.trim() : JSON.stringify(text)}`;
  });
  return `{${members.join(', ')}}`;
}
