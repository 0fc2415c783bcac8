import { asList, asObject, asObjects, asText } from '../../util/fields';
import { isList, isObject, type JsonObject } from '../../util/json';
import { plainSchema } from './plain-schema';

/** The request with each tool's schema replaced by a looser copy. */
export function withSchemas(body: JsonObject, copyOf: (schema: object) => JsonObject): JsonObject {
  function changed(tool: JsonObject): JsonObject {
    if (isObject(tool.function)) return { ...tool, function: changed(tool.function) };
    if (isList(tool.tools)) return { ...tool, tools: asObjects(tool.tools).map(changed) };
    const key = 'input_schema' in tool ? 'input_schema' : 'parameters';
    const isFunction = 'name' in tool && (tool.type ?? 'function') === 'function';
    if (!isFunction && !isObject(tool[key])) return tool;
    const schema = { type: 'object', ...asObject(tool[key]) };
    // A strict tool's schema would have to be closed.
    return { ...tool, [key]: copyOf(schema), ...(tool.strict === true && { strict: false }) };
  }
  return isList(body.tools) ? changed(body) : body;
}

/** Gives every parameter a `type`. One that has alternatives gets the list of their types. */
export function typedSchema(schema: object): JsonObject {
  const plain = plainSchema(schema);
  const fields = Object.entries(asObject(plain.properties)).map(([name, it]) => {
    const field = asObject(it);
    const types = new Set(asObjects(field.anyOf).map(({ type }) => type));
    return [name, { type: [...types], ...field }];
  });
  return { ...plain, properties: Object.fromEntries(fields) as JsonObject };
}

/** Keeps only the keywords that every server accepts, and moves the rest into the description. */
export function bareSchema(schema: object): JsonObject {
  return bare(plainSchema(schema));
}

function bare(schema: JsonObject): JsonObject {
  const {
    type,
    description,
    properties,
    required,
    items,
    anyOf,
    additionalProperties: _open,
    ...others
  } = schema;
  const { enum: choices, ...bounds } = others;
  const notes = type === 'string' ? bounds : others;
  const text = [asText(description), Object.keys(notes).length > 0 && JSON.stringify(notes)]
    .filter(Boolean)
    .join(' ');
  const fields = Object.entries(asObject(properties)).map(([name, it]) => [
    name,
    bare(asObject(it)),
  ]);
  const kept = {
    type,
    description: text || undefined,
    enum: type === 'string' ? choices : undefined,
    properties: type === 'object' ? (Object.fromEntries(fields) as JsonObject) : undefined,
    required,
    // Some servers insist on a type for the items.
    items: type === 'array' ? bare(asObject(items ?? { type: 'string' })) : undefined,
    anyOf: anyOf && asList(anyOf).map((it) => bare(asObject(it))),
  };
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined));
}
