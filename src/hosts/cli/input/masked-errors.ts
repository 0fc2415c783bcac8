import { LRUCache } from 'lru-cache';
import type { Observation, RecordedCall } from '../../../model/call';
import type { CallResult } from '../../../model/result';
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

/** Gives each observation's error, masked. An error may repeat a secret that only its call names. */
export function errorMasker(): (change: Observation) => string | undefined {
  const recent = recentCalls();
  return (change) => {
    if ('record' in change) {
      const { record } = change;
      recent.set(record.id, change);
      if (!isError(record) && record.fate !== 'withheld') return undefined;
      const { result, problems } = maskSecrets(change).record;
      return result ?? problems?.[0]?.message;
    }
    const { id, result } = change;
    if (!isError(result)) return undefined;
    const call = recent.get(id);
    return call
      ? maskSecrets({ ...call, record: { ...call.record, ...result } }).record.result
      : maskText(result.result ?? '');
  };
}
