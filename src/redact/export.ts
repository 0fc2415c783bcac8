import { callLines, headerLine, trackSchemas } from '../history/format';
import type { RecordedCall } from '../history/record';
import { plural } from '../util/text';
import { maskSecrets } from './secrets';

export interface ExportTally {
  calls: number;
  /** Calls in which something was masked. */
  masked: number;
}

/** The lines of an export, which stands alone: each schema comes before the first call that uses it. */
export async function* exportLines(
  calls: AsyncIterable<RecordedCall>,
  mask: boolean,
  tally: ExportTally,
): AsyncGenerator<string> {
  yield headerLine({ exported: new Date().toISOString(), masked: mask });
  const isStored = trackSchemas();
  for await (const call of calls) {
    const exported = mask ? maskSecrets(call) : call;
    tally.calls++;
    if (exported !== call) tally.masked++;
    yield callLines(exported, isStored);
  }
}

export function describeExport(tally: ExportTally, mask: boolean, path?: string): string {
  const masking = mask
    ? `Keys and tokens were masked (found in ${plural(tally.masked, 'call')}). Read it before you share it.`
    : 'Nothing was masked.';
  return `Exported ${plural(tally.calls, 'call')}${path === undefined ? '' : ` to ${path}`}. ${masking}`;
}
