/** A result follows its call closely, so a call that has waited behind this many gets none. */
const MAX_WAITING = 200;

/** Holds calls until their results come, without growing with the log. */
export class Waiting<T> {
  private readonly byId = new Map<string, T>();

  /** Gives the calls that have to stop waiting to make room. */
  add(id: string, call: T): T[] {
    const [oldest = ''] = this.byId.keys();
    const displaced = this.take(this.byId.size >= MAX_WAITING && !this.byId.has(id) ? oldest : id);
    this.byId.set(id, call);
    return displaced ? [displaced] : [];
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
    return call;
  }

  /** Changes a call without moving it in the queue. */
  update(id: string, change: (call: T) => T): void {
    const call = this.byId.get(id);
    if (call) this.byId.set(id, change(call));
  }

  takeAll(): T[] {
    const calls = this.all;
    this.byId.clear();
    return calls;
  }
}
