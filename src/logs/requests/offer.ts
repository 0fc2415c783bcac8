import type { Agent } from '../../agents/agent';
import { agentOffering } from '../../agents/identify';
import { schemasByName } from '../../agents/log-fields';
import { fullName } from '../../tools/prefixed-names';
import { asObjects } from '../../util/fields';
import type { JsonObject } from '../../util/json';

/** The tools of a request, and the agent that they identify as its sender. */
export interface Offer {
  readonly schemas: ReturnType<typeof schemasByName>;
  readonly agent: Agent | undefined;
}

export function offerOf(listed: readonly JsonObject[]): Offer {
  const schemas = schemasByName(listed.flatMap(withoutNamespace));
  const tools = [...schemas].flatMap(([name, inputSchema]) =>
    name ? [{ name, inputSchema }] : [],
  );
  return { schemas, agent: agentOffering(tools) };
}

function withoutNamespace(tool: JsonObject): JsonObject[] {
  if (tool.type !== 'namespace') return [tool];
  return asObjects(tool.tools).map((it) => ({ ...it, name: fullName(tool.name, it.name) }));
}
