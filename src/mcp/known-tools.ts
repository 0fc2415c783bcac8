import type { Tool } from '../engine/types';
import { asObjects, asText } from '../util/fields';
import { isObject, type JsonObject } from '../util/json';
import { listPages, ServerFault, type Request } from './protocol';

/** How long to stop asking after a failed listing, so that it does not delay every call. */
const PAUSE_MS = 30_000;

interface Known {
  readonly tool: Tool;
  readonly outputSchema: unknown;
  readonly expires: number;
}

/** Caches a server's tools, from the lists that the client or Toolmend requests. */
export class KnownTools {
  private tools = new Map<string, Known>();
  /** Until this time the list is complete, so an unknown tool is one that the server lacks. */
  private completeUntil = 0;
  private pausedUntil = 0;
  private changes = 0;

  constructor(private readonly request: Request) {}

  /** Looks up a tool. `isFresh` is true if the cached answer has not expired. */
  find(name: string): { tool: Tool | undefined; isFresh: boolean } {
    const { tool, expires = this.completeUntil } = this.tools.get(name) ?? {};
    return { tool, isFresh: Date.now() < expires };
  }

  outputSchemaOf(name: string): unknown {
    return this.tools.get(name)?.outputSchema;
  }

  learn(page: JsonObject): void {
    const expires = expiryOf(page);
    for (const { name, description, inputSchema, outputSchema } of asObjects(page.tools)) {
      const tool = {
        name: asText(name),
        description: asText(description),
        inputSchema: isObject(inputSchema) ? inputSchema : undefined,
      };
      this.tools.set(tool.name, { tool, outputSchema, expires });
    }
    this.pausedUntil = 0;
  }

  forget(): void {
    this.changes++;
    [this.tools, this.completeUntil, this.pausedUntil] = [new Map(), 0, 0];
  }

  get canRefresh(): boolean {
    return Date.now() >= this.pausedUntil;
  }

  /** Fetches the whole list. Returns false if the server did not provide it. */
  async refresh(params: JsonObject, triesLeft = 2): Promise<boolean> {
    const { changes } = this;
    try {
      const pages = await listPages(this.request, params);
      // The list changed while it was being read.
      if (changes !== this.changes)
        return triesLeft > 0 && (await this.refresh(params, triesLeft - 1));
      this.tools = new Map();
      for (const page of pages) this.learn(page);
      this.completeUntil = Math.min(...pages.map(expiryOf));
      return true;
    } catch (error) {
      if (!(error instanceof ServerFault)) throw error;
      this.pausedUntil = Date.now() + PAUSE_MS;
      return false;
    }
  }
}

/** Returns when a list expires. The older revision has no expiry, and announces changes instead. */
function expiryOf({ ttlMs }: JsonObject): number {
  return typeof ttlMs === 'number' ? Date.now() + ttlMs : Infinity;
}
