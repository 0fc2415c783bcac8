import type { CallRecord } from '../model/call';

type Linked = Pick<CallRecord, 'id' | 'retryOf'>;

/** Groups each call with the retries that replaced it. The calls must be given oldest first. */
export function retryChainsOf<T extends Linked>(calls: readonly T[]): T[][] {
  const retryChains: T[][] = [];
  const chainById = new Map<string, T[]>();
  for (const call of calls) {
    let chain = call.retryOf === undefined ? undefined : chainById.get(call.retryOf);
    if (!chain) retryChains.push((chain = []));
    chain.push(call);
    chainById.set(call.id, chain);
  }
  return retryChains;
}

/** Returns the attempts that a call belongs to, which are all of one request. */
export function retryChainOf<T extends Linked & Pick<CallRecord, 'request'>>(
  calls: readonly T[],
  id: string,
  request: string | undefined,
): T[] {
  const chains = retryChainsOf(calls.filter((call) => call.request === request));
  return chains.find((chain) => chain.some((call) => call.id === id)) ?? [];
}
