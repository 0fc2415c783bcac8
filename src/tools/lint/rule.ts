import type { Key } from '../../engine/json-path';
import type { JsonObject } from '../../util/json';
import type { Edit } from './finding';
import type { Subschema } from './subschemas';
import type { Rejections, Target } from './targets';

export interface LintedTool {
  readonly name: string | undefined;
  /** All that was written of it. */
  readonly fields: JsonObject;
  readonly schemaKey: string | undefined;
  /** The name of its MCP server, if it is known to have one. */
  readonly server: string | undefined;
  /** A live MCP server has listed it. */
  readonly isLive: boolean;
  /** It has MCP's form, so a client stands between it and the provider. */
  readonly isMcp: boolean;
  /** Those that were asked for, and the strict mode that the tool itself turns on. */
  readonly targets: readonly Target[];
  /** The root first. None if it has no usable schema. */
  readonly subschemas: readonly Subschema[];
  /** Why it has none. */
  readonly failure?: string;
}

export interface Fault {
  readonly message: string;
  readonly fix: string;
  readonly rejectedBy?: Rejections;
  /** No call could be right, or no reader could tell which is. That is an error whoever reads it. */
  readonly isContradiction?: boolean;
  /** Where it is, from what the rule was given. So are the keys of `edits`. */
  readonly keys?: readonly Key[];
  /** Only where the fix is certain. */
  readonly quickFix?: { readonly title: string; readonly edits: readonly Edit[] } | undefined;
}

/** Looks at one or more of a list, a tool's own fields, a schema's root and each of its subschemas. */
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
