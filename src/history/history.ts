import type { Call, CallRecord, Ending } from './record';

const MAX_CALLS = 1000;

/** The calls that were seen, oldest first. */
export class History {
  private readonly byId = new Map<string, Call>();
  private readonly listeners = new Set<() => void>();

  get calls(): CallRecord[] {
    return [...this.byId.values()].map(({ record }) => record);
  }

  add(call: Call): void {
    this.byId.set(call.record.id, call);
    const [oldest] = this.byId.keys();
    if (oldest && this.byId.size > MAX_CALLS) this.byId.delete(oldest);
    for (const listener of this.listeners) listener();
  }

  end(id: string, ending: Ending): void {
    const call = this.byId.get(id);
    if (call) this.add({ ...call, record: { ...call.record, ...ending } });
  }

  get(id: string): Call | undefined {
    return this.byId.get(id);
  }

  onChange(listener: () => void): { dispose(): void } {
    this.listeners.add(listener);
    return { dispose: () => void this.listeners.delete(listener) };
  }
}
