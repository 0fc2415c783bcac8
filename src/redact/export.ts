import { callLines, exportHeader, noteLine, trackSchemas } from '../history/encode';
import type { RecordedCall } from '../model/call';
import type { ChatStop } from '../model/note';
import { plural } from '../util/text';
import { maskText } from './mask-text';
import { maskSecrets } from './secrets';

export interface ExportTally {
  calls: number;
  /** The number of calls in which something was masked. */
  masked: number;
}

/**
 * The lines of an export, which stands alone: each schema comes before the first call that uses it.
 */
export async function* exportLines(
  calls: AsyncIterable<RecordedCall>,
  stops: readonly ChatStop[],
  mask: boolean,
  tally: ExportTally,
): AsyncGenerator<string> {
  yield exportHeader(mask);
  const isStored = trackSchemas();
  for await (const call of calls) {
    const { subject: _subject, topic: _topic, ...record } = call.record;
    // A successful call's result is left out, since most secrets are in files that were merely
    // read.
    const result = record.fate === 'ran' && !record.hidden ? undefined : record.result;
    const kept = { ...call, record: mask ? { ...record, result, evidence: undefined } : record };
    const exported = mask ? maskSecrets(kept) : kept;
    tally.calls++;
    if (exported !== kept) tally.masked++;
    yield callLines(exported, isStored);
  }
  for (const stop of stops) yield noteLine(mask ? maskStop(stop) : stop);
}

export function describeExport(tally: ExportTally, mask: boolean, path?: string): string {
  const masking = mask
    ? `Keys and tokens were masked (found in ${plural(tally.masked, 'call')}), and the results of calls that worked were left out. Read it before you share it.`
    : 'Nothing was masked.';
  return `Exported ${plural(tally.calls, 'call')}${path === undefined ? '' : ` to ${path}`}. ${masking}`;
}

function maskStop(stop: ChatStop): ChatStop {
  return JSON.parse(maskText(JSON.stringify(stop))) as ChatStop;
}
