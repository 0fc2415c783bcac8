import { LRUCache } from 'lru-cache';
import type { Change } from '../../../history/changes';
import type { CallResult, RecordedCall } from '../../../model/call';
import { maskSecrets, maskText } from '../../../redact/secrets';

/** In characters of arguments. */
const MAX_KEPT = 16_000_000;

/** Keeps the latest calls, whose results may be yet to come. */
export function recentCalls(): LRUCache<string, RecordedCall> {
  return new LRUCache({
    max: 1000,
    maxSize: MAX_KEPT,
    sizeCalculation: ({ record }) => record.raw.length + 1,
  });
}

const isError = ({ fate, result }: CallResult): boolean =>
  fate !== 'ran' && fate !== 'unknown' && Boolean(result);

/** Gives what masks the errors in one file's changes. An error may repeat a secret that only its call names. */
export function errorMasker(): (change: Change) => Change {
  const recent = recentCalls();
  return (change) => {
    if ('record' in change) {
      const { record } = change;
      recent.set(record.id, change);
      if (!isError(record) && record.outcome !== 'refused') return change;
      const { result, retryMessage, problems } = maskSecrets(change).record;
      return { ...change, record: { ...record, result, retryMessage, problems } };
    }
    if (!isError(change.result)) return change;
    const call = recent.get(change.id);
    const result = call
      ? maskSecrets({ ...call, record: { ...call.record, ...change.result } }).record.result
      : maskText(change.result.result ?? '');
    return { ...change, result: { ...change.result, result } };
  };
}
