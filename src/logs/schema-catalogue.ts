import type { FindSchema } from '../agents/agent';
import { COPILOT_CHAT } from '../agents/copilot-chat/id';
import { agentOffering } from '../agents/identify';
import { schemasOnDisk } from '../agents/known-schemas';
import type { Tool } from '../engine/types';

/** Finds the best available schema for a tool name, for replays and for logs that have none. */
export class SchemaCatalogue {
  private readonly offered = new Map<string, object>();

  /** @param findRegistered The schema of a tool that the editor lends to an agent. */
  constructor(
    private readonly findRegistered: (tool: string, agent: string) => object | undefined,
  ) {}

  noteOffered(tools: readonly Tool[]): void {
    const agent = agentOffering(tools)?.id ?? COPILOT_CHAT;
    for (const { name, inputSchema } of tools)
      if (inputSchema) this.offered.set(`${agent} ${name}`, inputSchema);
  }

  /**
   * Returns a lookup that reads the disk at most once, so get a new one for each batch of calls.
   */
  lookup(): FindSchema {
    const onDisk = schemasOnDisk();
    return (name, agent) => {
      const owner = agent ?? COPILOT_CHAT;
      const offered = this.offered.get(`${owner} ${name}`);
      if (offered) return { schema: offered, origin: 'request' };
      const own = onDisk(name, agent);
      // Copilot Chat's own tools are registered too. Another agent's may only share a name with
      // one.
      const registered =
        owner === COPILOT_CHAT || !own ? this.findRegistered(name, owner) : undefined;
      return registered ? { schema: registered, origin: 'editor' } : own;
    };
  }
}
