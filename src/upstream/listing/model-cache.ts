import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../util/json';
import { messageOf } from '../../util/text';
import { withListedFacts, type ModelInfo } from '../../wire/model';
import { readEndpoint, type Endpoint } from '../endpoint';
import { EndpointError } from '../errors';
import { listModels } from './list-models';
import type { ModelStore } from './model-store';

const GRACE_MS = 500;
const FRESH_MS = 60_000;
const FRESH_FAILURE_MS = 2000;
const MAX_REMINDER_MS = 300_000;

export interface Listing {
  readonly endpoint: Endpoint;
  readonly models: readonly ModelInfo[];
  /** The error that prevented a fresh list, if the models come from an earlier one. */
  readonly failure: EndpointError | undefined;
}

export interface CacheListener {
  /** Called when `get` has a new answer for some group. */
  onChange(): void;
  /** Called when some group's list is stale. The next `get` for that group fetches it again. */
  onStale(): void;
}

interface Entry {
  readonly endpoint: Endpoint;
  listed: readonly ModelInfo[] | undefined;
  failure: unknown;
  /** When the list goes stale. It is `Infinity` while a request is running. */
  staleAt: number;
  /** True if a caller got an answer before the running request ended. */
  isAwaited: boolean;
  /** How many answers in a row were the same as the one before. */
  repeats: number;
  reminder?: NodeJS.Timeout;
}

/**
 * Caches each group's models, so that a dead endpoint does not hold up the others. It waits only
 * briefly the first time, and reports later changes. Only `get` contacts a server, so a removed
 * group causes no more requests.
 */
export class ModelCache {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly store: ModelStore,
    private readonly listener: CacheListener,
  ) {}

  /** Returns a group's models. Throws the group's error, unless it still has models to offer. */
  async get(group: JsonObject): Promise<Listing> {
    const key = JSON.stringify(group);
    const known = this.entries.get(key);
    const entry = known ?? this.createEntry(readEndpoint(group));
    this.entries.set(key, entry);
    const { endpoint } = entry;
    if (Date.now() >= entry.staleAt) {
      const refreshed = this.refresh(entry);
      if (!known && !endpoint.models)
        await Promise.race([refreshed, sleep(GRACE_MS, undefined, { ref: false })]);
    }
    entry.isAwaited = true;
    const { listed = [], failure } = entry;
    if (endpoint.models)
      return { endpoint, models: withListedFacts(endpoint.models, listed), failure: undefined };
    if (listed.length === 0 && failure) throw failure;
    return {
      endpoint,
      models: listed,
      failure: failure instanceof EndpointError ? failure : undefined,
    };
  }

  /** Expires the list if a reply worked while the list failed, or the reverse. */
  noteReply(group: JsonObject, hasWorked: boolean): void {
    const entry = this.entries.get(JSON.stringify(group));
    if (!entry || entry.endpoint.models || entry.staleAt === Infinity) return;
    if (hasWorked === Boolean(entry.failure)) this.expire(entry);
  }

  /** Expires the list once a reply has loaded a model, since its context size can now be read. */
  noteLoaded(group: JsonObject, modelId: string): void {
    const entry = this.entries.get(JSON.stringify(group));
    if (entry && entry.staleAt !== Infinity && entry.endpoint.unloaded.delete(modelId))
      this.expire(entry);
  }

  dispose(): void {
    for (const { reminder } of this.entries.values()) clearTimeout(reminder);
  }

  private createEntry(endpoint: Endpoint): Entry {
    const listed = this.store.load(endpoint);
    return { endpoint, listed, failure: undefined, staleAt: 0, isAwaited: false, repeats: -1 };
  }

  private async refresh(entry: Entry): Promise<void> {
    const { endpoint } = entry;
    const before = describe(entry);
    clearTimeout(entry.reminder);
    entry.staleAt = Infinity;
    entry.isAwaited = false;
    try {
      entry.listed = await listModels(endpoint, new AbortController().signal, entry.listed);
      entry.failure = undefined;
      this.store.save(endpoint, entry.listed);
    } catch (error) {
      entry.failure = error;
    }
    const hasChanged = describe(entry) !== before;
    entry.repeats = hasChanged ? 0 : entry.repeats + 1;
    this.schedule(entry);
    if (entry.isAwaited && hasChanged) this.listener.onChange();
  }

  private schedule(entry: Entry): void {
    const { endpoint, failure, repeats } = entry;
    // Where the models are named, the list only adds to them, and many such servers have none.
    const freshMs = failure && !endpoint.models ? FRESH_FAILURE_MS : FRESH_MS;
    entry.staleAt = Date.now() + freshMs;
    const isDown = failure instanceof EndpointError && failure.facts.kind !== undefined;
    if (endpoint.models && !isDown) return;
    const delay = Math.min(freshMs * 2 ** repeats, MAX_REMINDER_MS);
    entry.reminder = setTimeout(() => this.expire(entry), delay).unref();
  }

  private expire(entry: Entry): void {
    clearTimeout(entry.reminder);
    entry.staleAt = 0;
    this.listener.onStale();
  }
}

/** Describes an entry for comparison, without the server's words, which may hold a request id. */
function describe({ listed, failure }: Entry): string {
  const reason = failure instanceof EndpointError ? failure.explanation : messageOf(failure);
  return JSON.stringify([listed, reason]);
}
