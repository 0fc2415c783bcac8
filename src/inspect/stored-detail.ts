import type { History } from '../history/history';
import type { RecordedCall } from '../model/call';
import type { Summary } from '../model/summary';
import { detailOf, type CallDetail } from './detail';
import { failedEditsOf } from './edits/failed-edits';
import { filesOnDisk, withEvidence, type ReadFile } from './edits/stored-edits';
import { nextViewOf } from './next';

/** A call's detail, with what the other calls of its chat and the files on disk add to it. */
export async function detailInHistory(
  call: RecordedCall,
  attempts: readonly Summary[],
  history: History,
  readFile: ReadFile,
): Promise<CallDetail> {
  const record = await withEvidence(call.record, history);
  const edits = failedEditsOf(record, {
    disk: await filesOnDisk(record, readFile),
    idOf(callId) {
      // Some servers give every call the same id.
      const [found, rival] = history.calls.filter(
        (it) => it.chat === record.chat && it.callId === callId,
      );
      return rival ? undefined : found?.id;
    },
  });
  return detailOf({ ...call, record }, attempts, edits, nextViewOf(record.id, history.calls));
}
