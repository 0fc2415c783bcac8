import type { CallRecord, LateResult, Observation } from '../model/call';
import type { ChatNote } from '../model/note';

/** A call that is stored this much later than it was made comes from a log or an export. */
const PAST_MS = 15 * 60_000;
/** The approximate size of a record without its texts. */
const LENGTH_OF_FACTS = 500;

/** Estimates the stored size of a change. */
export function lengthOf(change: Observation): number {
  if ('note' in change) return change.note.message.length + LENGTH_OF_FACTS;
  if (!('record' in change)) return (change.result.result?.length ?? 0) + LENGTH_OF_FACTS;
  const { raw, result = '' } = change.record;
  return raw.length + result.length + LENGTH_OF_FACTS;
}

interface PastFile {
  /** The time of the file's newest call. */
  time: number;
  length: number;
  readonly changes: Observation[];
}

/**
 * Puts old calls and their results in separate files, so that they can be deleted before newer
 * calls that were stored earlier.
 */
export function splitByAge(
  changes: readonly Observation[],
  maxLength: number,
): { past: PastFile[]; live: Observation[] } {
  const limit = Date.now() - PAST_MS;
  const oldCalls = changes
    .flatMap((call) => ('result' in call ? [] : [{ call, time: Date.parse(factsOf(call).time) }]))
    .filter(({ time }) => time < limit)
    .sort((a, b) => a.time - b.time);
  const past: PastFile[] = [];
  const fileOf = new Map<string, PastFile>();
  for (const { call, time } of oldCalls) {
    let file = past.at(-1);
    if (!file || file.length >= maxLength) past.push((file = { time, length: 0, changes: [] }));
    file.time = time;
    file.length += lengthOf(call);
    fileOf.set(idOf(call), file);
  }
  const live: Observation[] = [];
  for (const change of changes) (fileOf.get(idOf(change))?.changes ?? live).push(change);
  return { past, live };
}

export function idOf(change: Observation): string {
  return 'result' in change ? change.id : factsOf(change).id;
}

export function factsOf(change: Exclude<Observation, LateResult>): CallRecord | ChatNote {
  return 'record' in change ? change.record : change.note;
}
