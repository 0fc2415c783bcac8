import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { asObject, asObjects, asText } from '../engine/fields';
import { isList, isObject, parseJson } from '../engine/json';
import type { JsonObject } from '../engine/types';
import { modelFacingName } from './tool-names';

const SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parameters', 'parametersJsonSchema'];
const SCHEMA_KEYWORDS = [
  'properties',
  'required',
  '$schema',
  '$ref',
  'anyOf',
  'oneOf',
  'allOf',
  'additionalProperties',
];

const MAX_MCP_NAME = 64;
/** VS Code keeps 13 characters of a server's name. */
const MAX_MCP_PREFIX = 'mcp__'.length + 13;

/** The file's fault, in words for the user. */
export class SchemaFileError extends Error {}

export interface FileTool {
  /** A bare schema has none. */
  readonly name: string | undefined;
  readonly inputSchema: object | undefined;
}

/** The tools in whatever a user has at hand: a schema, a tool, a list, an MCP reply, a package.json. */
export function readSchemaFile(text: string): FileTool[] {
  const tools = toolsIn(parseWithComments(text.replace(/^\ufeff/, '')));
  if (tools.length > 0) return tools;
  throw new SchemaFileError(
    'It holds no schema. Expected a JSON Schema, a tool with "inputSchema", "input_schema" or "parameters", a list of tools, an MCP tools/list reply, or a package.json with languageModelTools.',
  );
}

function parseWithComments(text: string): unknown {
  const strict = parseJson(text);
  if (strict !== undefined) return strict;
  if (text.trim() === '') throw new SchemaFileError('It is empty.');
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
  const complaint = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new SchemaFileError(
    `It is not JSON: ${complaint} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}.`,
  );
}

/** Also reads the list of tools in a request body. */
export function toolsIn(value: unknown): FileTool[] {
  if (isList(value)) return asObjects(value).flatMap((item) => toolOf(item, true) ?? []);
  const document = asObject(value);
  const list =
    document.tools ??
    asObject(document.result).tools ??
    asObject(document.contributes).languageModelTools;
  if (isList(list)) return toolsIn(list);
  const tool = toolOf(document, false);
  if (tool) return [tool];
  const isSchema =
    isObject(value) &&
    (document.type === 'object' ||
      Object.keys(document).length === 0 ||
      SCHEMA_KEYWORDS.some((key) => key in document));
  return isSchema ? [{ name: undefined, inputSchema: document }] : [];
}

function toolOf(entry: JsonObject, isListed: boolean): FileTool | undefined {
  const tool = isObject(entry.function) ? entry.function : entry;
  const name = asText(tool.name) || undefined;
  const inputSchema = SCHEMA_KEYS.map((key) => tool[key]).find(isObject);
  return inputSchema || (isListed && name) ? { name, inputSchema } : undefined;
}

/** The tools that a call's name can mean: the same name, or else the longest behind an editor's prefix. */
export function toolsCalled(called: string, tools: readonly FileTool[]): FileTool[] {
  const exact = tools.filter(
    ({ name }) => name === called || (name && modelFacingName(name) === called),
  );
  if (exact.length > 0) return exact;
  const isPrefixed = ({ name }: FileTool): boolean =>
    name !== undefined &&
    called.endsWith(name) &&
    /^(?:mcp_.+_|.+(?:__|[-./]))$/.test(called.slice(0, -name.length));
  const prefixed = tools.filter(isPrefixed);
  if (prefixed.length === 0) return tools.filter(({ name }) => name && isCutFrom(called, name));
  const longest = Math.max(...prefixed.map(({ name = '' }) => name.length));
  return prefixed.filter(({ name = '' }) => name.length === longest);
}

/** VS Code cuts `mcp_server_tool` to its limit, which takes the end of a long name. */
function isCutFrom(called: string, name: string): boolean {
  if (called.length !== MAX_MCP_NAME || !called.startsWith('mcp_')) return false;
  const joints = [...called.slice(0, MAX_MCP_PREFIX).matchAll(/_/g)].slice(1);
  return joints.some(({ index }) => name.startsWith(called.slice(index + 1)));
}
