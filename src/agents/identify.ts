import type { Tool } from '../engine/types';
import { asObject } from '../util/fields';
import { isList } from '../util/json';
import { AGENTS } from '.';
import type { Agent, FindSchema, KnownSchema } from './agent';

/**
 * How many built-in tools identify an agent. Any program may share one or two, like `create_file`.
 */
const MIN_BUILT_IN = 3;

/** The lookups are created once, since they may read the disk and only their snapshots are used. */
let lookups: (FindSchema | undefined)[] | undefined;

/** Identifies the agent that offers these tools by counting its built-in tools among them. */
export function agentOffering(tools: readonly Tool[]): Agent | undefined {
  lookups ??= AGENTS.map((agent) => agent.schemas?.());
  const counts = lookups.map(
    (find) => tools.filter((tool) => isBuiltIn(tool, find?.(tool.name))).length,
  );
  const most = Math.max(...counts);
  return most >= MIN_BUILT_IN ? AGENTS[counts.indexOf(most)] : undefined;
}

/** The chat that a request to a model names, in any agent's header. */
export function chatNamedIn(
  headers: Readonly<Record<string, string | string[] | undefined>>,
): string | undefined {
  return AGENTS.map(({ chatHeader }) => chatHeader && headers[chatHeader]?.toString()).find(
    Boolean,
  );
}

/** Whether a tool is an agent's built-in one. Names are common, so the fields must match too. */
function isBuiltIn({ inputSchema }: Tool, known: KnownSchema | undefined): boolean {
  if (known?.origin !== 'snapshot') return false;
  const { required } = asObject(known.schema);
  const fields = asObject(asObject(inputSchema).properties);
  return !isList(required) || required.every((field) => String(field) in fields);
}
