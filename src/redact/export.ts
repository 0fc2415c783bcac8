import { callLines, exportHeader, trackSchemas } from '../history/encode';
import type { RecordedCall } from '../model/call';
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
  yield exportHeader(mask);
  const isStored = trackSchemas();
  for await (const call of calls) {
    // Most secrets are in files that were merely read.
    const isLeftOut = mask && call.record.fate === 'ran';
    const kept = isLeftOut ? { ...call, record: { ...call.record, result: undefined } } : call;
    const exported = mask ? maskSecrets(kept) : kept;
    tally.calls++;
    if (exported !== kept) tally.masked++;
    yield callLines(exported, isStored);
  }
}

export function describeExport(tally: ExportTally, mask: boolean, path?: string): string {
  const masking = mask
    ? `Keys and tokens were masked (found in ${plural(tally.masked, 'call')}), and the results of calls that worked were left out. Read it before you share it.`
    : 'Nothing was masked.';
  return `Exported ${plural(tally.calls, 'call')}${path === undefined ? '' : ` to ${path}`}. ${masking}`;
}
