import type { CheckOptions } from '../engine/types';
import { inputOf, type RecordedCall } from '../model/call';
import { REMOVED, SCHEMA_GONE, type Break } from '../tools/breaking-changes';
import type { ToolDefinition } from '../tools/definitions';
import { asObject } from '../util/fields';
import { replay, type Replayed } from './replay';

/** What a schema file now has for a call's tool. */
export interface NextTool {
  /** The tool, or undefined if it has been removed. */
  readonly tool: ToolDefinition | undefined;
  /** True if its schema is under another API's key, where an MCP client would not find it. */
  readonly isOddlyKeyed?: boolean | undefined;
}

/**
 * Replays a call against a file's tool, which may be gone or have lost its schema. `isChosen` means
 * that the schema is not the call's own, so it counts even against a call that ran.
 */
export function replayTool(
  call: RecordedCall,
  { tool, isOddlyKeyed }: NextTool,
  options: CheckOptions,
  isChosen = true,
): Replayed {
  if (!tool) return brokenBy(REMOVED, call);
  // A client puts a prefix before the name of an MCP server's tool.
  const isMcp = call.record.source === 'mcp' || call.record.tool !== tool.name;
  const schema = isOddlyKeyed && isMcp ? undefined : tool.inputSchema;
  // A tool that takes no input needs no schema.
  const needsSchema = [inputOf(call.record), asObject(call.schema).properties].some(
    (it) => Object.keys(asObject(it)).length > 0,
  );
  return !schema && needsSchema
    ? brokenBy(SCHEMA_GONE, call)
    : replay(call, schema, options, isChosen);
}

export function brokenBy(loss: Break, { record: { tool, raw } }: RecordedCall): Replayed {
  const now = { tool, raw, outcome: 'unchecked', repairs: [] } as const;
  return { now, change: 'now broken', isWorse: true, breaks: [loss] };
}
