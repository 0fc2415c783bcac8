import type { CallRecord } from '../model/call';

type Linked = Pick<CallRecord, 'id' | 'retryOf'>;

/** Groups each call with the retries that replaced it. The calls must be given oldest first. */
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
