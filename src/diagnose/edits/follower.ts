import type { EditEvidence } from '../../model/edit-evidence';
import type { CallResult } from '../../model/result';
import { editEvidenceOf, isFailedEdit } from './evidence';
import type { MadeCall } from './file-use';

const MAX_CALLS = 1000;
/** The most characters of results and arguments to keep. */
const MAX_LENGTH = 8_000_000;

type ChatCall = MadeCall & { readonly chat?: string | undefined };

/** Keeps a log's latest calls with their whole results, of which the history has only excerpts. */
export class EditFollower {
  /** The retained calls, oldest first. */
  private readonly calls = new Map<string | object, ChatCall>();
  private length = 0;

  /**
   * Adds a call, and returns evidence if it is a failed edit. `key` identifies it for a late
   * result.
   */
  add(key: string | object, call: ChatCall): EditEvidence[] | undefined {
    const evidence = isFailedEdit(call) ? editEvidenceOf(call, this.before(key, call)) : undefined;
    this.forget(key);
    this.calls.set(key, call);
    this.length += lengthOf(call);
    // Calls are evicted in bulk, since finding a map's first key is slow after many deletions.
    if (this.length > MAX_LENGTH)
      for (const it of this.calls.keys()) if (this.length > MAX_LENGTH / 2) this.forget(it);
    return evidence;
  }

  has(key: string | object): boolean {
    return this.calls.has(key);
  }

  addResult(key: string | object, { fate, cause, result }: CallResult): EditEvidence[] | undefined {
    const known = this.calls.get(key);
    return known && this.add(key, { ...known, fate, cause, result });
  }

  private before(key: string | object, { chat }: ChatCall): ChatCall[] {
    const own = this.calls.get(key);
    return [...this.calls.values()].filter((it) => it !== own && it.chat === chat);
  }

  forget(key: string | object): void {
    const call = this.calls.get(key);
    if (call && this.calls.delete(key)) this.length -= lengthOf(call);
  }
}

function lengthOf({ args, result = '' }: MadeCall): number {
  return Math.max(
    MAX_LENGTH / MAX_CALLS,
    (typeof args === 'string' ? args.length : 0) + result.length,
  );
}
