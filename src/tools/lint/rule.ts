import type { Key } from '../../engine/json-path';
import type { JsonObject } from '../../util/json';
import type { Edit } from './finding';
import type { Subschema } from './subschemas';
import type { Rejections, Target } from './targets';

export interface LintedTool {
  readonly name: string | undefined;
  /** All of the tool's fields as they were written. */
  readonly fields: JsonObject;
  readonly schemaKey: string | undefined;
  /** The name of its MCP server, if it is known to have one. */
  readonly server: string | undefined;
  /** True if a live MCP server listed the tool. */
  readonly isLive: boolean;
  /** True if the tool has MCP's form, so a client stands between it and the provider. */
  readonly isMcp: boolean;
  /** The targets that were asked for, and any strict mode that the tool itself turns on. */
  readonly targets: readonly Target[];
  /** All subschemas, the root first. Empty if the tool has no usable schema. */
  readonly subschemas: readonly Subschema[];
  /** Why the tool has no usable schema. */
  readonly failure?: string;
}

export interface Fault {
  readonly message: string;
  readonly fix: string;
  readonly rejectedBy?: Rejections;
  /** True if the schema is contradictory or ambiguous, which is an error for every target. */
  readonly isContradiction?: boolean;
  /** The fault's path, relative to what the rule was given, as are the keys of `edits`. */
  readonly keys?: readonly Key[];
  /** An automatic fix, offered only if it is certain. */
  readonly quickFix?: { readonly title: string; readonly edits: readonly Edit[] } | undefined;
}

/** A rule can check the list of tools, a tool's fields, a schema's root and each subschema. */
export interface LintRule {
  readonly id: string;
  list?(tools: readonly LintedTool[]): Iterable<Fault & { readonly tool?: LintedTool }>;
  tool?(tool: LintedTool): Iterable<Fault>;
  root?(schema: JsonObject, tool: LintedTool): Iterable<Fault>;
  subschema?(subschema: Subschema, tool: LintedTool): Iterable<Fault>;
}

export function setTo(title: string, key: Key, value: unknown): Fault['quickFix'] {
  return { title, edits: [{ keys: [key], value }] };
}
