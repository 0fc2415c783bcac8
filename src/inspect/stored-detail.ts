import type { History } from '../history/history';
import { argumentKeysOf } from '../model/argument-keys';
import type { CallRecord, RecordedCall } from '../model/call';
import type { GivenHint } from '../model/note';
import { compareTexts } from '../util/text';
import { detailOf, type CallDetail } from './detail';
import { failedEditsOf } from './edits/failed-edits';
import { filesOnDisk, withEvidence } from './edits/stored-edits';
import { nextViewOf } from './next';
import { retryChainOf } from './retry-chains';

/** A call's detail, with what the other calls of its chat and the files on disk add to it. */
export async function detailInHistory(
  call: RecordedCall,
  history: History,
  folders: readonly string[],
): Promise<CallDetail> {
  const record = await withEvidence(call.record, history);
  const edits = failedEditsOf(record, {
    disk: filesOnDisk(record, folders),
    idOf(callId) {
      // Some servers give every call the same id.
      const [found, rival] = history.calls.filter(
        (it) => it.chat === record.chat && it.callId === callId,
      );
      return rival ? undefined : found?.id;
    },
  });
  const attempts = retryChainOf(history.calls, record.id, record.request);
  return {
    ...detailOf({ ...call, record }, attempts, edits, nextViewOf(record.id, history.calls)),
    hint: hintAfter(record, history.hints),
  };
}

/** Finds the first hint given after a call, matching by arguments if the hint has no call id. */
function hintAfter(record: CallRecord, hints: readonly GivenHint[]): string | undefined {
  const keys = argumentKeysOf(record);
  const isOwn = ({ chat, callId, argumentKey, time }: GivenHint): boolean =>
    chat === record.chat &&
    time >= record.time &&
    (callId ? callId === record.callId : keys.includes(argumentKey));
  return (
    record.cause && hints.filter(isOwn).sort((a, b) => compareTexts(a.time, b.time))[0]?.message
  );
}
