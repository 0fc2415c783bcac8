import { checkToolCall } from '../engine/check';
import type { CheckOptions, Tool, Verdict } from '../engine/types';
import { asObject, asText } from '../util/fields';
import { entryOf } from './definitions';

interface NamedTool {
  readonly name?: string | undefined;
  readonly description?: string | null | undefined;
  readonly inputSchema?: unknown;
  readonly input_schema?: unknown;
  readonly parameters?: unknown;
  readonly parametersJsonSchema?: unknown;
}

/** A tool as MCP, VS Code, the `ai` package, OpenAI, Anthropic, Gemini or Bedrock define one. */
export type AnyTool =
  | Tool
  | (NamedTool & { readonly type?: unknown })
  | { readonly type?: unknown; readonly function: NamedTool }
  | { readonly toolSpec?: NamedTool | undefined };

/**
 * Checks a tool call against the tool's schema, and repairs what has only one reading.
 * Synchronous, does no I/O, never throws and never changes what it is given.
 *
 * @param tool Its schema may be JSON Schema, or a Standard Schema that can give one, such as zod's.
 * @param args The raw argument text, or input that something else has parsed. Absent, it is `{}`.
 */
export function checkAnyTool(tool: AnyTool, args?: unknown, options?: CheckOptions): Verdict {
  return checkToolCall(
    isPlain(tool) ? tool : plainToolOf(tool),
    args as string | object | undefined,
    options,
  );
}

function isPlain(tool: AnyTool): tool is Tool {
  const { name, inputSchema } = asObject(tool);
  return inputSchema !== undefined && name !== undefined;
}

/** Converts a tool, keeping the same schema object so that the engine's cache still finds it. */
function plainToolOf(tool: AnyTool): Tool {
  const { fields, schemaKey = '' } = entryOf(asObject(tool));
  return {
    name: asText(fields.name) || 'the tool',
    description: asText(fields.description),
    inputSchema: fields[schemaKey] as object | undefined,
  };
}
