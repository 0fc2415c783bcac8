import type { Tool } from '../engine/types';
import { asObject } from '../util/fields';
import { isList } from '../util/json';
import { AGENTS } from '.';
import type { Agent, FindSchema, KnownSchema } from './agent';

/** One or two tools, such as a `create_file`, may be any program's. */
const MIN_BUILT_IN = 3;

/** Made once, since a lookup may read the disk and only its snapshot is used here. */
let lookups: (FindSchema | undefined)[] | undefined;

/** The agent that offers these tools, told by how many of them are its own built-in ones. */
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

/** Any program may have a `read_file`, an `edit` and a `glob`, so the fields must agree too. */
function isBuiltIn({ inputSchema }: Tool, known: KnownSchema | undefined): boolean {
  if (known?.origin !== 'snapshot') return false;
  const { required } = asObject(known.schema);
  const fields = asObject(asObject(inputSchema).properties);
  return !isList(required) || required.every((field) => String(field) in fields);
}
