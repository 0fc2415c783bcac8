import type { CallRecord } from '../model/call';

type Linked = Pick<CallRecord, 'id' | 'retryOf'>;

/** Groups calls, given oldest first, so that each stands with the retries that replaced it. */
export function retryChainsOf<T extends Linked>(calls: readonly T[]): T[][] {
  const retryChains: T[][] = [];
  const retryChainOf = new Map<string, T[]>();
  for (const call of calls) {
    let chain = call.retryOf === undefined ? undefined : retryChainOf.get(call.retryOf);
    if (!chain) retryChains.push((chain = []));
    chain.push(call);
    retryChainOf.set(call.id, chain);
  }
  return retryChains;
}
