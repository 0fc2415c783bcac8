import { intervalOf } from '../../learn/rates';
import { kindOf, type Kind } from '../../model/reason';
import type { Summary } from '../../model/summary';
import { checksOf, type Checks } from '../checks';
import type { Filter } from '../filter';
import { periodsOf, type Periods } from './periods';
import { knownFailuresOf, type ChosenChat } from './selection';

const MAX_MODELS = 12;

/** The failures among some calls. */
export interface FailureRate {
  /** The filter that selects those calls. */
  readonly filter: Filter;
  readonly calls: number;
  readonly chats: number;
  readonly failures: Partial<Record<Kind, number>>;
  /** The 95% interval for the share of all failures. */
  readonly low: number;
  readonly high: number;
}

export interface TrendsView {
  readonly page: 'trends';
  readonly unit: Periods['unit'] | undefined;
  readonly periods: readonly FailureRate[];
  /** The rates of the models with the most calls. */
  readonly models: readonly FailureRate[];
  readonly checks: Checks;
}

export function trendsOf(chats: readonly ChosenChat[]): TrendsView {
  const periods = periodsOf(chats);
  const byPeriod = ratesBy(
    chats,
    ({ time }) => periods?.indexOf(time) ?? -1,
    (at) => ({ from: periods?.edges[at], to: periods?.edges[at + 1] }),
  );
  return {
    page: 'trends',
    unit: periods?.unit,
    periods: byPeriod
      .filter(({ filter }) => filter.from !== undefined)
      .sort((a, b) => (a.filter.from ?? 0) - (b.filter.from ?? 0)),
    models: ratesBy(
      chats,
      ({ model }) => model,
      (model) => ({ model }),
    )
      .sort((a, b) => b.calls - a.calls)
      .slice(0, MAX_MODELS),
    checks: checksOf(
      chats.flatMap(({ calls }) => calls),
      {},
    ),
  };
}

interface Share {
  calls: number;
  readonly kinds: Kind[];
}

function ratesBy<K>(
  chats: readonly ChosenChat[],
  keyOf: (call: Summary) => K,
  filterOf: (key: K) => Filter,
): FailureRate[] {
  const groups = new Map<K, Map<ChosenChat, Share>>();
  function shareOf(call: Summary, chat: ChosenChat): Share {
    const key = keyOf(call);
    const group = groups.get(key) ?? new Map<ChosenChat, Share>();
    const share = group.get(chat) ?? { calls: 0, kinds: [] };
    groups.set(key, group.set(chat, share));
    return share;
  }
  for (const chat of chats) {
    for (const call of chat.base) shareOf(call, chat).calls++;
    for (const { call, reason } of knownFailuresOf(chat))
      shareOf(call, chat).kinds.push(kindOf(reason));
  }
  return Array.from(groups, ([key, group]) => ({
    filter: filterOf(key),
    ...rateOf([...group.values()]),
  }));
}

/**
 * Computes a failure rate. A chat's calls tend to fail together, so the interval widens with the
 * differences between chats.
 */
function rateOf(shares: readonly Share[]): Omit<FailureRate, 'filter'> {
  const calls = shares.reduce((sum, it) => sum + it.calls, 0);
  const kinds = shares.flatMap((it) => it.kinds);
  const failures: Partial<Record<Kind, number>> = {};
  for (const kind of kinds) failures[kind] = (failures[kind] ?? 0) + 1;
  const [share, chats] = [kinds.length / calls, shares.length];
  const spread =
    (shares.reduce((sum, it) => sum + (it.kinds.length - share * it.calls) ** 2, 0) * chats) /
    (chats - 1);
  const designEffect = chats < 2 ? 1 : Math.max(1, spread / (calls * share * (1 - share)) || 1);
  return {
    calls,
    chats,
    failures,
    ...intervalOf(kinds.length / designEffect, calls / designEffect),
  };
}
