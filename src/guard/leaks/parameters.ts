import { parseJson } from '../../engine/json';
import { compiledSchema } from '../../engine/schema/cache';
import type { Tool } from '../../engine/types';
import type { Parameter } from './format';

/**
 * Reads a run of parameters. `open` is sticky, and has the key and perhaps a "true" or "false" for
 * "is a string" as its groups. A value ends at the first `close` that another parameter or the end follows.
 */
export function readParameters(body: string, open: RegExp, close: RegExp): Parameter[] | undefined {
  const text = body.trim();
  const parameters: Parameter[] = [];
  const opensAt = (at: number): RegExpExecArray | null => {
    open.lastIndex = at;
    return open.exec(text);
  };
  for (let at = 0; at < text.length;) {
    const [head, key, isString] = opensAt(at) ?? [];
    if (head === undefined || key === undefined) return undefined;
    const start = at + head.length;
    close.lastIndex = start;
    let end = close.exec(text);
    while (end && close.lastIndex < text.length && !opensAt(close.lastIndex))
      end = close.exec(text);
    if (!end) return undefined;
    parameters.push({
      key,
      text: text.slice(start, end.index),
      isString: isString === undefined ? undefined : isString === 'true',
    });
    at = end.index + end[0].length;
  }
  return parameters;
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
    const isJson =
      value !== undefined && (isString === false || !takesText || (isNamed && !isString));
    return `${JSON.stringify(key)}: ${isJson ? text.trim() : JSON.stringify(text)}`;
  });
  return `{${members.join(', ')}}`;
}
