import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { parseJson } from '../util/json';
import { definitionOf, entriesIn, type ToolDefinition, type ToolEntry } from './definitions';

/** An error in a schema file, with a message for the user. */
export class SchemaFileError extends Error {}

/**
 * The tools in whatever a user has at hand: a schema, a tool, a list, an MCP reply, a package.json.
 */
export function readSchemaFile(text: string): ToolDefinition[] {
  return readToolEntries(text).map(definitionOf);
}

/** A lone schema that names no tool stands for whichever tool is meant. */
export function isBareSchema(tools: readonly ToolDefinition[]): boolean {
  return tools.length === 1 && tools[0]?.name === undefined;
}

export function readToolEntries(text: string): ToolEntry[] {
  const entries = entriesIn(parseWithComments(text.replace(/^\ufeff/, '')));
  if (entries.length > 0) return entries;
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
