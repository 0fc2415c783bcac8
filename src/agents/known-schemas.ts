import { AGENTS } from '.';
import type { FindSchema } from './agent';

/** The schemas that can be had without an editor. */
export function schemasOnDisk(): FindSchema {
  const lookups = new Map(AGENTS.map((agent) => [agent.id, agent.schemas?.()]));
  return (tool, agent) =>
    agent === undefined
      ? [...lookups.values()].map((find) => find?.(tool)).find(Boolean)
      : lookups.get(agent)?.(tool);
}
