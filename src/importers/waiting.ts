/** A result follows its call closely, so a call that has waited behind this many gets none. */
const MAX_WAITING = 200;
const MAX_WAITING_LENGTH = 8_000_000;

/** Holds calls until their results come, without growing with the log. */
export class Waiting<T> {
  private readonly byId = new Map<string, T>();
  private length = 0;

  /** @param lengthOf The text that a call holds, for logs in which many large ones wait. */
  constructor(private readonly lengthOf: (call: T) => number = () => 0) {}

  /** Gives the calls that have to stop waiting to make room. */
  add(id: string, call: T): T[] {
    const displaced = [this.take(id)];
    for (const oldest of this.byId.keys()) {
      if (this.byId.size < MAX_WAITING && this.length <= MAX_WAITING_LENGTH) break;
      displaced.push(this.take(oldest));
    }
    this.byId.set(id, call);
    this.length += this.lengthOf(call);
    return displaced.filter((it) => it !== undefined);
  }

  get all(): T[] {
    return [...this.byId.values()];
  }

  get(id: string): T | undefined {
    return this.byId.get(id);
  }

  take(id: string): T | undefined {
    const call = this.byId.get(id);
    this.byId.delete(id);
    if (call) this.length -= this.lengthOf(call);
    return call;
  }

  /** Changes a call without moving it in the queue or changing its length. */
  update(id: string, change: (call: T) => T): void {
    const call = this.byId.get(id);
    if (call) this.byId.set(id, change(call));
  }

  takeAll(): T[] {
    const calls = this.all;
    this.byId.clear();
    this.length = 0;
    return calls;
  }
}
