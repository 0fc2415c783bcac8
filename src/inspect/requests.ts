import { retryChainsOf } from './retry-chains';
import type { Summary } from '../model/summary';

export interface RequestGroup {
  readonly request: string;
  /** Each call with the retries that replaced it. */
  readonly retryChains: readonly (readonly Summary[])[];
}

/** The newest `limit` requests among calls that are given oldest first. */
export function newestRequests(
  calls: readonly Summary[],
  limit: number,
): { groups: RequestGroup[]; hasMore: boolean } {
  const byRequest = new Map<string, Summary[]>();
  let hasMore = false;
  for (const call of calls.toReversed()) {
    if (byRequest.get(call.request)?.push(call)) continue;
    if (byRequest.size < limit) byRequest.set(call.request, [call]);
    else hasMore = true;
  }
  const groups = [...byRequest].map(([request, members]) => ({
    request,
    retryChains: retryChainsOf(members.toReversed()),
  }));
  return { groups, hasMore };
}
