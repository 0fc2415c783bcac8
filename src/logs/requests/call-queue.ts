import type { LoggedCall } from '../../agents/log-format';
import type { CallResult } from '../../model/result';

/** A call whose result has not come within this many calls gets none. */
const MAX_WAITING = 1000;

/** Returns calls in the order in which they were made, whatever the order of their results. */
export class CallQueue {
  private readonly seen = new Set<string>();
  private readonly waiting = new Map<string, { call: LoggedCall; result?: CallResult }>();

  hasSeen(key: string): boolean {
    return this.seen.has(key);
  }

  add(key: string, call: LoggedCall): void {
    this.seen.add(key);
    this.waiting.set(key, { call });
  }

  /** Sets a call's result. The first one wins, since an agent may shorten it in later requests. */
  answer(key: string, read: (call: LoggedCall) => CallResult): void {
    const entry = this.waiting.get(key);
    if (entry) entry.result ??= read(entry.call);
  }

  takeReady(): LoggedCall[] {
    return this.take(MAX_WAITING);
  }

  takeAll(): LoggedCall[] {
    return this.take(0);
  }

  private take(maxWaiting: number): LoggedCall[] {
    const calls: LoggedCall[] = [];
    for (const [key, { call, result }] of this.waiting) {
      if (!result && this.waiting.size <= maxWaiting) break;
      this.waiting.delete(key);
      calls.push({ ...call, ...result });
    }
    return calls;
  }
}
