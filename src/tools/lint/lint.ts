import { childPath, type Key } from '../../engine/json-path';
import { jsonSchemaIn } from '../../engine/schema/forms';
import { asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import { listOf, messageOf } from '../../util/text';
import { entriesIn, type ToolEntry } from '../definitions';
import type { Finding, PlacedFinding } from './finding';
import type { Fault, LintedTool, LintRule } from './rule';
import { LINT_RULES } from './rules';
import { subschemasOf } from './subschemas';
import {
  isRejection,
  isStrictMode,
  isTarget,
  MAIN_TARGETS,
  TARGETS,
  type Effect,
  type Rejections,
  type Target,
} from './targets';

export interface LintOptions {
  /** Anything that one of these targets rejects or rewrites is reported as an error too. */
  readonly targets?: readonly Target[] | undefined;
  /** The name that clients give the tools' MCP server, which lengthens the tools' names. */
  readonly server?: string | undefined;
}

interface Subject extends LintedTool {
  readonly entry: ToolEntry;
}

/**
 * Finds what providers and agents reject in tools' definitions. Throws if `tools` holds no tool.
 *
 * @param tools A tool or a list of tools in any form that `checkToolCall` takes, a schema, a
 * request body, an MCP `tools/list` result or an extension's manifest.
 */
export function lintTools(tools: unknown, options: LintOptions = {}): Finding[] {
  const unknown = options.targets?.map(String).find((it) => !isTarget(it));
  if (unknown !== undefined)
    throw new TypeError(`"${unknown}" is no target. Use ${listOf(Object.keys(TARGETS), 'or')}.`);
  const entries = entriesIn(tools);
  const isEmptyList = Array.isArray(tools) && tools.length === 0;
  if (entries.length === 0 && !isEmptyList)
    throw new TypeError('There is no tool to lint. Give a tool, a list of tools or a schema.');
  return lintEntries(entries, options).map(withoutPlace);
}

export function withoutPlace({ keys: _keys, quickFix: _fix, ...finding }: PlacedFinding): Finding {
  return finding;
}

export function lintEntries(
  entries: readonly ToolEntry[],
  { targets = [], server, isLive = false }: LintOptions & { readonly isLive?: boolean } = {},
): PlacedFinding[] {
  // A strict mode also has the limits of its provider.
  const chosen = targets.flatMap((it) => [it, it.replace(/-strict$/, '')]).filter(isTarget);
  const subjects = entries.map((entry) => subjectOf(entry, chosen, server, isLive));
  const findings: PlacedFinding[] = [];

  /**
   * @param inSchema The path from the schema's root to what the rule saw. Unset for the tool
   * itself.
   */
  function add(rule: string, fault: Fault, subject?: Subject, inSchema?: readonly Key[]): void {
    const { message, fix, keys = [], quickFix, isContradiction } = fault;
    const asked = subject?.targets ?? chosen;
    const rejectedBy = withoutUnasked(fault.rejectedBy ?? {}, asked);
    // Gemini's schema limits apply only to `parameters`, not to its JSON Schema field.
    if (inSchema && /json_?schema$/i.test(subject?.schemaKey ?? '')) delete rejectedBy.gemini;
    if (fault.rejectedBy && Object.keys(rejectedBy).length === 0) return;
    const isError =
      isContradiction ||
      asked.some((it) => isRejection(rejectedBy[it])) ||
      MAIN_TARGETS.some((it) => isRejection(rejectedBy[it]) && rejectedBy[it] !== 'rewritten');
    const start = [...(subject?.entry.keys ?? [])];
    if (inSchema) start.push(subject?.schemaKey ?? '', ...inSchema);
    findings.push({
      tool: subject?.name ?? '',
      rule,
      path: inSchema ? [...inSchema, ...keys].reduce<string>(childPath, '') : '',
      severity: isError ? 'error' : 'warning',
      message,
      rejectedBy,
      fix,
      keys: [...start, ...keys],
      quickFix: quickFix && {
        title: quickFix.title,
        edits: quickFix.edits.map((it) => ({ ...it, keys: [...start, ...it.keys] })),
      },
    });
  }

  function apply(rule: LintRule, subject: Subject): void {
    const [root] = subject.subschemas;
    for (const fault of rule.tool?.(subject) ?? []) add(rule.id, fault, subject);
    for (const fault of (root && rule.root?.(root.schema, subject)) ?? [])
      add(rule.id, fault, subject, []);
    for (const subschema of rule.subschema ? subject.subschemas : [])
      for (const fault of rule.subschema?.(subschema, subject) ?? [])
        add(rule.id, fault, subject, subschema.keys);
  }

  for (const rule of LINT_RULES)
    for (const fault of rule.list?.(subjects) ?? []) add(rule.id, fault, fault.tool as Subject);
  for (const subject of subjects) for (const rule of LINT_RULES) apply(rule, subject);
  return findings;
}

function subjectOf(
  entry: ToolEntry,
  chosen: readonly Target[],
  server: string | undefined,
  isLive: boolean,
): Subject {
  const { fields, schemaKey } = entry;
  const tool = {
    entry,
    name: asText(fields.name) || undefined,
    fields,
    schemaKey,
    server,
    isLive,
    isMcp: isLive || hasMcpForm(entry),
    targets: [...chosen, ...ownStrictMode(entry, chosen)],
  };
  const schema = jsonSchemaIn(schemaKey && fields[schemaKey]);
  if (typeof schema === 'string') return { ...tool, subschemas: [], failure: schema };
  try {
    return {
      ...tool,
      subschemas: subschemasOf(schemaKey === 'parameters' ? fromGemini(schema) : schema),
    };
  } catch (error) {
    return {
      ...tool,
      subschemas: [],
      failure: `The input schema is too large to check: ${messageOf(error)}.`,
    };
  }
}

/** Gemini's own form writes types in capitals. */
function fromGemini(schema: JsonObject): JsonObject {
  if (schema.type !== 'OBJECT') return schema;
  const lowered = (key: string, value: unknown): unknown =>
    key === 'type' && typeof value === 'string' ? value.toLowerCase() : value;
  return JSON.parse(JSON.stringify(schema), lowered) as JsonObject;
}

/**
 * Whether a tool has MCP's form. Others use `inputSchema` too, but under a name or in a manifest.
 */
function hasMcpForm({ schemaKey, keys }: ToolEntry): boolean {
  return (
    schemaKey === 'inputSchema' && typeof keys.at(-1) !== 'string' && keys[0] !== 'contributes'
  );
}

function ownStrictMode({ fields, schemaKey }: ToolEntry, chosen: readonly Target[]): Target[] {
  if (fields.strict !== true) return [];
  if (schemaKey === 'input_schema') return ['anthropic-strict'];
  // DeepSeek's tools have OpenAI's form.
  if (!chosen.includes('deepseek')) return ['openai-strict'];
  return chosen.includes('openai') ? ['openai-strict', 'deepseek-strict'] : ['deepseek-strict'];
}

/** Drops strict modes and doubtful effects unless their target was asked for. */
function withoutUnasked(
  rejectedBy: Rejections,
  asked: readonly string[],
): { [target in Target]?: Effect } {
  return Object.fromEntries(
    Object.entries(rejectedBy).filter(
      ([target, effect]) =>
        asked.includes(target) || (!isStrictMode(target) && isRejection(effect)),
    ),
  );
}
