import { reviseResult } from '../agents/stored-results';
import { supersedes, type Change } from '../history/changes';
import type { CallResult, RecordedCall } from '../model/call';
import { withResult } from '../history/results';
import { addIfNew, addTo } from '../util/groups';
import { distinctId } from './duplicates';

/**
 * For a reader without a history: each call once, with its last result. A result may stand anywhere
 * after its call, even in another file, so the changes are gone through twice.
 */
export class DistinctCalls {
  /** How many calls were read before, and are left out. */
  repeated = 0;
  /** By `distinctId`, or by the stored id for a result that came before its call. */
  private readonly results = new Map<string, CallResult[]>();
  private readonly latestWithId = new Map<string, string>();
  private readonly seen = new Set<string>();

  /** The first pass, which only the files with late results need. */
  noteResult(change: Change): void {
    if ('record' in change) {
      const { id, fate, cause, result } = change.record;
      const key = distinctId(change.record);
      // A later export may know better than an earlier one.
      if (cause && this.latestWithId.get(id) === key)
        addTo(this.results, key, { fate, cause, result });
      return void this.latestWithId.set(id, key);
    }
    const key = this.latestWithId.get(change.id) ?? change.id;
    addTo(this.results, key, change.result);
  }

  /** The second pass. Nothing for a result, or for a call that has been given already. */
  take(change: Change): RecordedCall | undefined {
    if (!('record' in change)) return undefined;
    const { record: stored, schema } = change;
    let best: CallResult | undefined;
    const keys = this.results.size > 0 ? [stored.id, distinctId(stored)] : [];
    for (const noted of keys.flatMap((it) => this.results.get(it) ?? [])) {
      const result = reviseResult(stored, noted);
      if (supersedes(result, best)) best = result;
    }
    const record = withResult(stored, best);
    const isRepeated = !addIfNew(this.seen, distinctId(record));
    if (isRepeated) this.repeated++;
    return isRepeated ? undefined : { record, schema };
  }
}
