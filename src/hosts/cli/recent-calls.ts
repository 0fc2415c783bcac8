import { LRUCache } from 'lru-cache';
import type { RecordedCall } from '../../model/call';

/** This limit counts the characters of the calls' arguments. */
const MAX_KEPT = 16_000_000;

/** Keeps the latest calls, whose results may be yet to come. */
export function recentCalls(): LRUCache<string, RecordedCall> {
  return new LRUCache({
    max: 1000,
    maxSize: MAX_KEPT,
    sizeCalculation: ({ record }) => record.raw.length + 1,
  });
}
