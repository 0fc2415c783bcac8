import { knownTime } from '../model/call';
import type { ReplyCost } from '../model/result';
import type { Summary } from '../model/summary';
import { addTo } from '../util/groups';

/** A longer wait for a result is more likely time spent waiting for the user. */
const MAX_TOOL_MS = 30 * 60_000;
const USUAL_WEIGHT = 5000;
const MAX_NEIGHBOURS = 50;
/** Weights used only to rank problems. A cached token counts as 0.1 tokens, and a second as 100. */
const WEIGHTS = { cached: 0.1, millisecond: 0.1 };

/** What calls cost. A figure is undefined if no source reported it. */
export interface Cost {
  /** The tokens of the replies that made the calls, including cached ones. */
  readonly tokens: number | undefined;
  readonly cachedTokens: number | undefined;
  /** How many of the calls the tokens cover. */
  readonly withTokens: number;
  /** How long those replies took. */
  readonly milliseconds: number | undefined;
  readonly toolMilliseconds: number | undefined;
  readonly dollars: number | undefined;
}

export const replyOf = ({ request, retry }: Summary): string => `${retry} ${request}`;

/** Adds up the cost of calls. A reply's cost is shared among all of its calls. */
export class Costs {
  private readonly replies = new Map<string, Summary[]>();
  /** The weight used for ranking when a call's tokens are not known. */
  private readonly averageWeight: number;

  constructor(calls: readonly Summary[]) {
    for (const call of calls) addTo(this.replies, replyOf(call), call);
    let [weight, counted] = [0, 0];
    for (const reply of this.replies.values()) {
      const { inputTokens = 0, outputTokens = 0, cachedTokens = 0 } = reply[0]?.cost ?? {};
      weight += weightOfTokens(inputTokens + outputTokens, cachedTokens);
      if (inputTokens + outputTokens > 0) counted += reply.length;
    }
    this.averageWeight = weight / counted || USUAL_WEIGHT;
  }

  of(calls: readonly Summary[]): Cost {
    return {
      ...this.tokensOf(calls),
      milliseconds: rounded(this.shared(calls, (it) => it.milliseconds)),
      toolMilliseconds: rounded(sumOf(calls.flatMap((it) => this.toolTimeOf(it) ?? []))),
      dollars: this.shared(calls, (it) => it.dollars),
    };
  }

  weightOf(calls: readonly Summary[]): number {
    const {
      tokens = 0,
      cachedTokens = 0,
      withTokens,
      milliseconds = 0,
      toolMilliseconds = 0,
    } = this.of(calls);
    return (
      weightOfTokens(tokens, cachedTokens) +
      (calls.length - withTokens) * this.averageWeight +
      (milliseconds + toolMilliseconds) * WEIGHTS.millisecond
    );
  }

  private tokensOf(
    calls: readonly Summary[],
  ): Pick<Cost, 'tokens' | 'cachedTokens' | 'withTokens'> {
    const counted = calls.filter(({ cost }) => cost?.inputTokens || cost?.outputTokens);
    return {
      tokens: rounded(
        this.shared(counted, ({ inputTokens = 0, outputTokens = 0 }) => inputTokens + outputTokens),
      ),
      cachedTokens: rounded(this.shared(counted, ({ cachedTokens = 0 }) => cachedTokens)),
      withTokens: counted.length,
    };
  }

  private shared(
    calls: readonly Summary[],
    partOf: (cost: ReplyCost) => number | undefined,
  ): number | undefined {
    return sumOf(
      calls.flatMap((call) => {
        const part = call.cost && partOf(call.cost);
        return part === undefined ? [] : part / (this.replies.get(replyOf(call))?.length ?? 1);
      }),
    );
  }

  /**
   * Returns a call's tool time, allowing for its having waited for other calls of the same reply.
   */
  toolTimeOf(call: Summary): number | undefined {
    const { duration, time, ended } = call;
    if (duration !== undefined || !ended || !knownTime(time) || call.fate === 'withheld')
      return duration;
    const others = (this.replies.get(replyOf(call)) ?? []).slice(0, MAX_NEIGHBOURS);
    const ends = others.flatMap((it) =>
      it.ended && it.ended < ended && it.time <= time ? Date.parse(it.ended) : [],
    );
    const taken = Date.parse(ended) - Math.max(time, ...ends);
    return taken >= 0 && (taken <= MAX_TOOL_MS || call.cause === 'timeout') ? taken : undefined;
  }
}

function weightOfTokens(tokens: number, cached: number): number {
  return tokens - cached * (1 - WEIGHTS.cached);
}

function sumOf(values: readonly number[]): number | undefined {
  return values.length > 0 ? values.reduce((sum, value) => sum + value) : undefined;
}

const rounded = (value: number | undefined): number | undefined => value && Math.round(value);
