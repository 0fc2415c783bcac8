import { setTimeout as sleep } from 'node:timers/promises';
import { jsonEqual } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { messageOf } from '../../engine/words';
import { overlay, readEndpoint, type Endpoint, type ModelInfo } from '../endpoint';
import { listModels } from './list-models';

const GRACE_MS = 500;
const FRESH_MS = 60_000;
const FRESH_FAILURE_MS = 2000;

export interface Listing {
  readonly endpoint: Endpoint;
  readonly models: readonly ModelInfo[];
}

interface Entry {
  readonly endpoint: Endpoint;
  listed: readonly ModelInfo[] | undefined;
  failure: unknown;
  staleAt: number;
  /** Someone was answered before the running request ended. */
  isAwaited: boolean;
}

/**
 * The editor asks for one group's models after another's, so a dead endpoint would hold up the
 * rest. This answers from memory, waits only briefly the first time, and reports later news.
 */
export class ModelCache {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly onNews: () => void) {}

  /** Throws what is wrong with the group, unless it has models to offer all the same. */
  async get(group: JsonObject): Promise<Listing> {
    const key = JSON.stringify(group);
    const known = this.entries.get(key);
    const entry = known ?? {
      endpoint: readEndpoint(group),
      listed: undefined,
      failure: undefined,
      staleAt: 0,
      isAwaited: false,
    };
    this.entries.set(key, entry);
    const { endpoint } = entry;
    if (Date.now() >= entry.staleAt) {
      const refreshed = this.refresh(entry);
      if (!known && !endpoint.models)
        await Promise.race([refreshed, sleep(GRACE_MS, undefined, { ref: false })]);
    }
    entry.isAwaited = true;
    const { listed, failure } = entry;
    if (!endpoint.models && !listed && failure) throw failure;
    const configured = endpoint.models?.map((model) =>
      overlay(listed?.find(({ id }) => id === model.id) ?? model, model),
    );
    return { endpoint, models: configured ?? listed ?? [] };
  }

  private async refresh(entry: Entry): Promise<void> {
    const before = [entry.listed, entry.failure && messageOf(entry.failure)];
    entry.staleAt = Infinity;
    entry.isAwaited = false;
    try {
      entry.listed = await listModels(entry.endpoint, new AbortController().signal);
      entry.failure = undefined;
    } catch (error) {
      entry.failure = error;
    }
    // Where the models are named, the list only adds to them, and many such servers have none.
    entry.staleAt =
      Date.now() + (entry.failure && !entry.endpoint.models ? FRESH_FAILURE_MS : FRESH_MS);
    if (
      entry.isAwaited &&
      !jsonEqual(before, [entry.listed, entry.failure && messageOf(entry.failure)])
    )
      this.onNews();
  }
}
