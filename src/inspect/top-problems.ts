import type { ReplyCost } from '../model/result';
import type { Summary } from '../model/summary';
import { addTo } from '../util/groups';
import { isFailure, reasonOf, type Reason } from './causes';

/** The failures of one tool for one reason. */
export interface TopProblem {
  readonly tool: string;
  readonly reason: Reason;
  readonly count: number;
  /** Of the model's replies that were spent on these calls. `undefined` if no source said. */
  readonly tokens: number | undefined;
  readonly milliseconds: number | undefined;
  /** How many of the calls the tokens cover. */
  readonly withTokens: number;
  /** The id of the newest call. */
  readonly example: string;
}

export type CountedCall = Pick<
  Summary,
  'id' | 'time' | 'request' | 'retry' | 'tool' | 'cause' | 'outcome' | 'fate' | 'watched' | 'cost'
>;

const replyOf = ({ request, retry }: CountedCall): string => `${retry} ${request}`;

/**
 * Failures by tool and reason, most expensive first. A failed call costs an extra round, which is priced as
 * the reply that made it, shared among that reply's calls.
 */
export function topProblems(calls: readonly CountedCall[]): TopProblem[] {
  const groups = new Map<string, { call: CountedCall; reason: Reason }[]>();
  const callsInReply = new Map<string, number>();
  for (const call of calls) {
    callsInReply.set(replyOf(call), (callsInReply.get(replyOf(call)) ?? 0) + 1);
    const reason = reasonOf(call);
    if (isFailure(reason)) addTo(groups, `${reason} ${call.tool}`, { call, reason });
  }
  const problems = [...groups.values()].map((group): TopProblem => {
    const shares = (costOf: (cost: ReplyCost) => number | undefined): number[] =>
      group.flatMap(({ call }) => {
        const cost = call.cost && costOf(call.cost);
        return cost ? [cost / (callsInReply.get(replyOf(call)) ?? 1)] : [];
      });
    const tokens = shares(({ inputTokens = 0, outputTokens = 0 }) => inputTokens + outputTokens);
    const { call, reason } = group.reduce((a, b) => (b.call.time >= a.call.time ? b : a));
    return {
      tool: call.tool,
      reason,
      count: group.length,
      tokens: sumOf(tokens),
      milliseconds: sumOf(shares(({ milliseconds }) => milliseconds)),
      withTokens: tokens.length,
      example: call.id,
    };
  });
  return byCost(problems);
}

function sumOf(values: readonly number[]): number | undefined {
  return values.length > 0 ? Math.round(values.reduce((sum, value) => sum + value)) : undefined;
}

/** For the order only, a call whose tokens are not known counts as the average of the others. */
function byCost(problems: readonly TopProblem[]): TopProblem[] {
  const total = (key: 'tokens' | 'withTokens'): number =>
    sumOf(problems.map((it) => it[key] ?? 0)) ?? 0;
  const average = total('tokens') / total('withTokens') || 1;
  const costOf = ({ tokens = 0, count, withTokens }: TopProblem): number =>
    tokens + (count - withTokens) * average;
  return problems.toSorted((a, b) => costOf(b) - costOf(a));
}
