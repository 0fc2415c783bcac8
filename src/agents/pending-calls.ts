import { LRUCache } from 'lru-cache';

/** A result follows its call closely, so a call stops waiting after this many later calls. */
const MAX_PENDING = 200;

/** Holds calls until their results come, without growing with the log. */
export class PendingCalls<T extends object> {
  private readonly displaced: T[] = [];
  private readonly byId = new LRUCache<string, T>({
    // This uses `maxSize`, because with `max` the cache resets every slot each time it becomes
    // empty.
    maxSize: MAX_PENDING,
    sizeCalculation: () => 1,
    dispose: (call, _id, reason) => reason !== 'delete' && this.displaced.push(call),
  });

  /** Adds a call, and returns any that it displaces: the oldest, or one with the same id. */
  add(id: string, call: T): T[] {
    this.byId.set(id, call);
    return this.displaced.splice(0);
  }

  /** All waiting calls, oldest first. */
  get all(): T[] {
    return [...this.byId.values()].reverse();
  }

  get(id: string): T | undefined {
    return this.byId.peek(id);
  }

  take(id: string): T | undefined {
    const call = this.byId.peek(id);
    this.byId.delete(id);
    return call;
  }

  takeAll(): T[] {
    return [...this.byId.rkeys()].flatMap((id) => this.take(id) ?? []);
  }
}
