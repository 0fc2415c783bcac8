import { execAt, skipSpace } from '../../util/match';
import { parseJson } from '../../util/json';
import { soundsLikePath } from '../../engine/policy';
import { shapesOf } from '../../engine/schema/cache';
import type { Shape } from '../../engine/schema/shape';
import type { Tool } from '../../engine/types';
import { ownEnds, type Span } from './scan';

const MAX_DEPTH = 20;
/** Matches the names of fields in which whitespace is significant. */
const EXACT_TEXT = /content|text|body|code|patch|pattern|^(?:old|new|search|replace|insert)/i;
const ELEMENT = /<([\w-]{1,100})>/y;

/** An argument written as markup. The schema decides its type, unless the format states one. */
export interface Parameter {
  readonly key: string;
  readonly text: string;
  readonly isString?: boolean | undefined;
  /** True if the markup is padded, so the text's outer spaces may not belong to the value. */
  readonly isPadded?: boolean;
  /** True if a list or an object in this value is written as nested elements. */
  readonly isElement?: true;
}

/** Returns the body if it starts like a JSON object, which several formats allow for parameters. */
export function asJsonBody(body: string): string | undefined {
  const text = body.trim();
  return text.startsWith('{') ? text : undefined;
}

/**
 * Reads consecutive parameters. `open` is sticky, and captures the key and optionally a type or an
 * "is a string" flag. A value ends at the first matching `close` that is followed by another
 * parameter or the end of the body.
 */
export function readParameters(body: string, open: RegExp, close: RegExp): Parameter[] | undefined {
  const parameters: Parameter[] = [];
  for (let at = skipSpace(body, 0); at < body.length;) {
    const [head, key, isString] = execAt(open, body, at) ?? [];
    if (head === undefined || key === undefined) return undefined;
    const start = at + head.length;
    let end: Span | undefined;
    for (const candidate of ownEnds(body, start, open, close)) {
      at = skipSpace(body, candidate.to);
      if (at < body.length && !execAt(open, body, at)) continue;
      end = candidate;
      break;
    }
    if (!end) return undefined;
    parameters.push({
      key,
      text: body.slice(start, end.from),
      isString: isString === undefined ? undefined : isString === 'true' || isString === 'string',
    });
  }
  // A key that comes twice shows that a value was split in the wrong place.
  return new Set(parameters.map(({ key }) => key)).size === parameters.length
    ? parameters
    : undefined;
}

/** Reads consecutive `<K>V</K>` elements. */
export function readElements(body: string): Parameter[] | undefined {
  const elements: Parameter[] = [];
  for (let at = skipSpace(body, 0); at < body.length;) {
    const [head, key] = execAt(ELEMENT, body, at) ?? [];
    if (head === undefined || key === undefined) return undefined;
    const [end] = ownEnds(body, at + head.length, new RegExp(head), new RegExp(`</${key}>`));
    if (!end) return undefined;
    elements.push({ key, text: body.slice(at + head.length, end.from), isElement: true });
    at = skipSpace(body, end.to);
  }
  return elements;
}

/**
 * Converts parameters to JSON text, keeping a value as a string wherever the schema allows one.
 * Returns undefined if it is unclear where a file's text begins and ends.
 */
export function toJson(parameters: readonly Parameter[], tool: Tool): string | undefined {
  const isExact = ({ key, text }: Parameter): boolean =>
    EXACT_TEXT.test(key) || text.trim().includes('\n');
  const isText = ({ text }: Parameter): boolean => typeof parseJson(text) !== 'object';
  if (
    parameters.some((it) => it.isPadded && isText(it) && isExact(it) && !soundsLikePath(it.key, {}))
  )
    return undefined;
  const trimmed = parameters.map((it) =>
    it.isPadded || soundsLikePath(it.key, {}) ? { ...it, text: it.text.trim() } : it,
  );
  return objectOf(trimmed, shapesOf(tool.inputSchema), 0);
}

function objectOf(
  parameters: readonly Parameter[],
  shapes: readonly Shape[],
  depth: number,
): string {
  const members = parameters.map((parameter) => {
    const field = shapes.flatMap((shape) => shape.field(parameter.key).shapes);
    return `${JSON.stringify(parameter.key)}: ${valueOf(parameter, field, depth)}`;
  });
  return `{${members.join(', ')}}`;
}

function valueOf(parameter: Parameter, field: readonly Shape[], depth: number): string {
  const { text, isString, isElement } = parameter;
  const wants = (type: 'array' | 'object'): boolean => field.some((it) => it.wants(type));
  const children =
    isElement && depth < MAX_DEPTH && (wants('array') || wants('object')) && readElements(text);
  if (children && wants('array') && children.every(({ key }) => key === 'item')) {
    const items = children.map((item, at) =>
      valueOf(
        item,
        field.flatMap((it) => (it.wants('array') ? it.item(at).shapes : [])),
        depth + 1,
      ),
    );
    return `[${items.join(', ')}]`;
  }
  if (children && wants('object')) return objectOf(children, field, depth + 1);

  const value = parseJson(text);
  const takesText = field.length === 0 || field.some((it) => it.admits(text));
  // A list, object or null is not meant as text if the schema explicitly asks for that type.
  const isNamed = typeof value === 'object' && field.some((it) => it.types && it.admits(value));
  const isMarked =
    isString === false && (field.length === 0 || field.some((it) => it.admits(value)));
  const isJson = value !== undefined && (isMarked || !takesText || (isNamed && !isString));
  return isJson ? text.trim() : JSON.stringify(text);
}
