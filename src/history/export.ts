import { callLines, headerLine, trackSchemas } from './format';
import type { History } from './history';
import { maskSecrets } from './secrets';

export interface ExportTally {
  calls: number;
  /** Calls in which something was masked. */
  masked: number;
}

/** The lines of an export, which stands alone: each schema comes before the first call that uses it. */
export async function* exportLines(
  history: History,
  ids: readonly string[],
  mask: boolean,
  tally: ExportTally,
): AsyncGenerator<string> {
  yield headerLine({ exported: new Date().toISOString(), masked: mask });
  const isStored = trackSchemas();
  for (const id of ids) {
    const call = await history.get(id);
    if (!call) continue;
    const exported = mask ? maskSecrets(call) : call;
    tally.calls++;
    if (exported !== call) tally.masked++;
    yield callLines(exported, isStored);
  }
}
