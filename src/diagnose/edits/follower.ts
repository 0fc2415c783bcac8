import { LRUCache } from 'lru-cache';
import type { EditEvidence } from '../../model/edit-evidence';
import type { CallResult } from '../../model/result';
import { editEvidenceOf, isFailedEdit } from './evidence';
import type { MadeCall } from './file-use';

const MAX_CALLS = 1000;
/** In characters of results and of arguments. */
const MAX_LENGTH = 8_000_000;
/** For arguments that are parsed already, and would have to be written out to be measured. */
const USUAL_LENGTH = 2000;

type ChatCall = MadeCall & { readonly chat?: string | undefined };

/** Keeps a log's latest calls with their whole results, of which the history has only excerpts. */
export class EditFollower {
  private readonly calls = new LRUCache<string | object, ChatCall>({
    maxSize: MAX_LENGTH,
    sizeCalculation: (call) => Math.max(MAX_LENGTH / MAX_CALLS, lengthOf(call)),
  });

  /** Gives the evidence if the call is an edit that failed. `key` names it for a late result. */
  add(key: string | object, call: ChatCall): EditEvidence[] | undefined {
    const evidence = isFailedEdit(call) ? editEvidenceOf(call, this.before(key, call)) : undefined;
    this.calls.set(key, call);
    return evidence;
  }

  has(key: string | object): boolean {
    return this.calls.has(key);
  }

  addResult(key: string | object, { fate, cause, result }: CallResult): EditEvidence[] | undefined {
    const known = this.calls.peek(key);
    return known && this.add(key, { ...known, fate, cause, result });
  }

  private before(key: string | object, { chat }: ChatCall): ChatCall[] {
    const own = this.calls.peek(key);
    return [...this.calls.rvalues()].flatMap((it) =>
      it && it !== own && it.chat === chat ? it : [],
    );
  }
}

function lengthOf({ args, result = '' }: MadeCall): number {
  return (typeof args === 'string' ? args.length : USUAL_LENGTH) + result.length;
}
