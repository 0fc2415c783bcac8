import type { History } from '../history/history';
import { isLogged, isOpen, type CallRecord, type CallResult } from '../model/call';
import { rankOf } from '../history/results';
import { argumentsKeysOf } from '../history/same-arguments';
import type { Summary } from '../model/summary';
import { hashOf } from '../util/hash';
import { around, couldBeSame, identifiersOf } from './same-call';

/** Stands for the arguments of a call whose log lacks them. */
const ANY_ARGUMENTS = '*';

/** Reading a call from disk is the slow part, so it is done once. */
const argumentsKeys = new WeakMap<Summary, readonly string[]>();

/** Finds the records that other sources have made of one log's calls. */
export class DuplicateFinder {
  /** The records that earlier calls of the log stand for: a model may repeat itself. */
  private readonly claimed = new Set<string>();

  constructor(private readonly history: History) {}

  claim(id: string): void {
    this.claimed.add(id);
  }

  /** Equal arguments prove nothing alone. The model's id for the call, or the hook's chat, must match too. */
  async find(logged: CallRecord): Promise<Summary | undefined> {
    const time = Date.parse(logged.time);
    const identity = { ...logged, time };
    const gap = (call: Summary): number => Math.abs(call.time - time);
    const candidates = identifiersOf(logged)
      .flatMap((key) => around(this.history.withKey(key), time))
      .filter((call) => !this.claimed.has(call.id) && couldBeSame(call, identity))
      .sort((a, b) => gap(a) - gap(b));
    const own =
      candidates.length > 0 ? argumentsKeysOf({ raw: logged.raw, rawKind: logged.rawKind }) : [];
    for (const call of candidates) {
      const keys = await this.keysOf(call);
      const isPartial = logged.rawKind === 'partial' || keys.includes(ANY_ARGUMENTS);
      if (isPartial ? call.callId === logged.callId : own.some((key) => keys.includes(key)))
        return call;
    }
    return undefined;
  }

  private async keysOf(call: Summary): Promise<readonly string[]> {
    let keys = argumentsKeys.get(call);
    if (keys) return keys;
    const isWhole = !call.isAbridged && call.kinds.length === 0 && !mayBePartial(call);
    const record: Pick<CallRecord, 'raw' | 'rawKind'> | undefined = isWhole
      ? { raw: call.preview }
      : await this.history.getRecord(call.id);
    keys = record?.rawKind === 'partial' ? [ANY_ARGUMENTS] : record ? argumentsKeysOf(record) : [];
    argumentsKeys.set(call, keys);
    return keys;
  }
}

const mayBePartial = (call: Summary): boolean => isLogged(call) && call.outcome === 'unchecked';

/** Whether two records with one id are of one call. Files that scripts wrote reuse their ids. */
export function isSameCall(a: CallRecord, b: CallRecord): boolean {
  if (a.time !== b.time) return false;
  // Masking may have changed any text, and a model may be known only from a later result.
  return (
    Boolean(a.masked ?? b.masked) ||
    (a.tool === b.tool && a.raw === b.raw && (!a.model || !b.model || a.model === b.model))
  );
}

/** An id for a call whose own is taken by another. It is the same each time the call is read. */
export function distinctId({ id, time, tool, raw, model }: CallRecord): string {
  return hashOf(JSON.stringify([id, time, tool, raw, model]));
}

/** The result of a known call with what a second source adds, or nothing if it adds nothing. */
export function mergeResult(known: CallRecord, other: CallResult): CallResult | undefined {
  const isBetter =
    rankOf(other) > rankOf(known) ||
    (isOpen(known.fate) && (other.fate === 'forwarded' || other.wasRun === true) && !known.wasRun);
  const { fate, cause } = isBetter ? other : known;
  const text = isBetter ? (other.result ?? known.result) : (known.result ?? other.result);
  const merged = {
    fate,
    cause,
    result: known.fate === 'withheld' ? known.result : text,
    wasRun: known.wasRun ?? (isOpen(fate) ? other.wasRun : undefined),
    model: known.model || (other.model ?? ''),
    agent: known.agent ?? other.agent,
    cost: known.cost ?? other.cost,
  };
  const keys = Object.keys(merged) as (keyof typeof merged)[];
  return keys.some((key) => merged[key] !== known[key]) ? merged : undefined;
}
