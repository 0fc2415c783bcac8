import { hasSchemaKeyword, jsonSchemaIn } from '../engine/schema/forms';
import type { Key } from '../engine/json-path';
import { asObject, asText } from '../util/fields';
import { isList, isObject, type JsonObject } from '../util/json';

/** The keys under which MCP, VS Code, Anthropic, OpenAI and Gemini keep a tool's schema. */
const SCHEMA_KEYS = [
  'inputSchema',
  'input_schema',
  'parameters',
  'parametersJsonSchema',
  'parameters_json_schema',
];
/** OpenAI and Bedrock keep a tool's fields one level down. */
const WRAPPER_KEYS = ['function', 'toolSpec'];
const LIST_PLACES = [
  ['tools'],
  ['result', 'tools'],
  ['toolConfig', 'tools'],
  ['contributes', 'languageModelTools'],
  ['functionDeclarations'],
  ['function_declarations'],
  ['functions'],
];

export interface ToolDefinition {
  /** The tool's name, which is undefined for a bare schema. */
  readonly name: string | undefined;
  readonly description?: string | undefined;
  /** The schema as JSON Schema, or as it was given if it cannot be converted. */
  readonly inputSchema: object | undefined;
}

/** A tool as it was written, and where. */
export interface ToolEntry {
  readonly fields: JsonObject;
  /** The path to `fields` from the top of the document. */
  readonly keys: readonly Key[];
  /** The key in `fields` that holds the schema. */
  readonly schemaKey: string | undefined;
  readonly isListed: boolean;
}

/** Returns the tool definitions in a value, which may also be a request body. */
export function toolsIn(value: unknown): ToolDefinition[] {
  return entriesIn(value).map(definitionOf);
}

export function entriesIn(value: unknown): ToolEntry[] {
  const listed = listedIn(value, []);
  if (listed) return listed;
  const entry = entryOf(asObject(value));
  if (entry.schemaKey) return [entry];
  const schema = jsonSchemaIn(value);
  // A package.json has a `type` too.
  const isSchema =
    typeof schema !== 'string' &&
    (/^object$/i.test(asText(schema.type)) ||
      Object.keys(schema).length === 0 ||
      hasSchemaKeyword({ ...schema, type: undefined, dependencies: undefined }));
  const fields = { inputSchema: value };
  return isSchema
    ? [{ fields, keys: [], schemaKey: 'inputSchema', isListed: false }]
    : toolSetIn(asObject(value));
}

/** Reads a tool set of the `ai` package, which is an object keyed by tool name. */
function toolSetIn(set: JsonObject): ToolEntry[] {
  const entries = Object.entries(set).map(([name, tool]) => ({
    ...entryOf({ ...asObject(tool), name }, [name]),
    isListed: true,
  }));
  return entries.every(({ schemaKey }) => schemaKey === 'inputSchema') ? entries : [];
}

/**
 * Whether a tool has its schema under another API's key, in a list whose other tools have MCP's.
 */
export function hasOddKey(
  { schemaKey, keys }: ToolEntry,
  list: readonly Pick<ToolEntry, 'schemaKey'>[],
): boolean {
  const isWrapped = typeof keys.at(-1) === 'string';
  return (
    !isWrapped &&
    (schemaKey ?? 'inputSchema') !== 'inputSchema' &&
    list.some((it) => it.schemaKey === 'inputSchema')
  );
}

function listedIn(value: unknown, keys: readonly Key[]): ToolEntry[] | undefined {
  if (isList(value)) {
    return value.flatMap((item, index) => {
      const entry = { ...entryOf(asObject(item), [...keys, index]), isListed: true };
      if (entry.schemaKey ?? asText(entry.fields.name)) return [entry];
      // Gemini lists groups of tools.
      return (keys.length < 2 && isObject(item) && listedIn(item, [...keys, index])) || [];
    });
  }
  for (const place of LIST_PLACES) {
    const list = place.reduce((parent, key) => asObject(parent)[key], value);
    if (isList(list)) return listedIn(list, [...keys, ...place]);
  }
  return undefined;
}

/** One tool, in the form of any vendor. */
export function entryOf(tool: JsonObject, keys: readonly Key[] = []): ToolEntry {
  const wrapper = WRAPPER_KEYS.find((key) => isObject(tool[key]));
  const fields = wrapper ? asObject(tool[wrapper]) : tool;
  return {
    fields,
    keys: wrapper ? [...keys, wrapper] : keys,
    schemaKey: SCHEMA_KEYS.find((key) => fields[key] !== undefined && fields[key] !== null),
    isListed: false,
  };
}

export function definitionOf({ fields, schemaKey }: ToolEntry): ToolDefinition {
  const given = schemaKey && fields[schemaKey];
  const schema = jsonSchemaIn(given);
  // An invalid schema is kept, so that a check can say what is wrong with it.
  const inputSchema =
    typeof schema !== 'string' ? schema : given && typeof given === 'object' ? given : undefined;
  return {
    name: asText(fields.name) || undefined,
    description: asText(fields.description) || undefined,
    inputSchema,
  };
}
