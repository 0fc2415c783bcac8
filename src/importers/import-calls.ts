import type { History } from '../history/history';
import type { Call } from '../history/record';

/** How much text may wait to be written before reading pauses. */
const MAX_UNWRITTEN_LENGTH = 1_000_000;
const LENGTH_OF_FACTS = 1000;

export interface ImportTally {
  added: number;
  known: number;
  /** Calls that the history's limits pushed out. */
  displaced: number;
}

/** Adds the calls that are new, no faster than the disk takes them. */
export async function importCalls(
  calls: AsyncIterable<Call>,
  history: History,
  tally: ImportTally,
): Promise<void> {
  await history.load();
  const before = history.calls.length;
  let unwritten = 0;
  for await (const call of calls) {
    tally[history.add(call) ? 'added' : 'known']++;
    unwritten += call.record.raw.length + LENGTH_OF_FACTS;
    if (unwritten < MAX_UNWRITTEN_LENGTH) continue;
    await history.flush();
    unwritten = 0;
  }
  await history.flush();
  tally.displaced = Math.max(0, before + tally.added - history.calls.length);
}
