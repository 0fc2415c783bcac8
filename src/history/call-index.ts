import { partitionPoint } from '../util/sorted';
import type { Summary } from '../model/summary';

/** The hook gets no id for a call, so its calls are known by their chat. */
function keyOf({ callId, source, chat }: Summary): string | undefined {
  return callId ?? (source === 'hook' ? chat : undefined);
}

/** The summaries of all calls: by id, by time, and by what a log would know them by. */
export class CallIndex<T extends Summary> {
  private readonly byId = new Map<string, T>();
  /** Each is made on first need, and from then on kept up to date. */
  private byTime: T[] | undefined;
  private byKey: Map<string, T[]> | undefined;

  /** Oldest first. */
  get all(): readonly T[] {
    return (this.byTime ??= [...this.byId.values()].sort((a, b) => a.time - b.time));
  }

  get(id: string): T | undefined {
    return this.byId.get(id);
  }

  /** The calls with this id of the model's, or the hook's calls in this chat. Oldest first. */
  withKey(key: string): readonly T[] {
    if (!this.byKey) {
      this.byKey = new Map();
      for (const call of this.all) this.addByKey(call);
    }
    return this.byKey.get(key) ?? [];
  }

  add(call: T): void {
    this.byId.set(call.id, call);
    if (call.time >= (this.byTime?.at(-1)?.time ?? Infinity)) this.byTime?.push(call);
    else this.byTime = undefined;
    this.addByKey(call);
  }

  delete(ids: ReadonlySet<string>): void {
    const keys = new Set(
      [...ids].flatMap((id) => this.byId.get(id) ?? []).flatMap((it) => keyOf(it) ?? []),
    );
    for (const id of ids) this.byId.delete(id);
    const isKept = ({ id }: T): boolean => !ids.has(id);
    this.byTime = this.byTime?.filter(isKept);
    for (const key of keys) {
      const kept = this.byKey?.get(key)?.filter(isKept) ?? [];
      if (kept.length > 0) this.byKey?.set(key, kept);
      else this.byKey?.delete(key);
    }
  }

  private addByKey(call: T): void {
    const key = keyOf(call);
    if (key === undefined || !this.byKey) return;
    const calls = this.byKey.get(key);
    if (!calls) return void this.byKey.set(key, [call]);
    const position = partitionPoint(calls, ({ time }) => time <= call.time);
    calls.splice(position, 0, call);
  }
}
