import type { CheckedCall } from './check-call';
import { checkReply, doubtfulCalls, lostCalls } from './check-reply';
import type { Message, ToolCall } from './conversation';
import {
  emptyReply,
  gaveUp,
  leftAsText,
  lostCall,
  notForwarded,
  notRun,
  RoundError,
} from './errors';
import { Finishes } from './finishes';
import { followUpFor, nudgeFor, questionFor, toldAbout, type RoundCall } from './follow-up';
import { readReply } from './read-reply';
import type { ReplyEnd } from './reply';
import { RetryText } from './retry-text';
import type { Round, RoundResult } from './round';
import { explainLoss, explainStop, hasLostCall, isBlocked } from './stops';
import { SuspectCalls } from './suspects';

/**
 * One round: text streams through, calls are held and checked, and either all of them go out or
 * the model is asked again in private. Throws a `RoundError` when the retries are used up.
 */
export async function runRound(round: Round): Promise<RoundResult> {
  const guard = new RoundGuard(round);
  for (let retry = 0; ; retry++) {
    const result = guard.decide(await guard.ask(retry));
    if (result) return result;
  }
}

interface Reply {
  readonly text: string;
  readonly end: ReplyEnd;
  readonly retry: number;
  readonly milliseconds: number;
  /** The model may not be asked again. */
  readonly isLast: boolean;
}

/** What a round keeps from one attempt to the next. */
class RoundGuard {
  private readonly followUp: Message[] = [];
  private readonly suspects = new SuspectCalls();
  private readonly shown: RetryText;
  private readonly finishes: Pick<Finishes, 'accepts'>;
  /** The calls that the latest attempt with any calls was asked to send again. */
  private stopped: RoundCall[] = [];
  /** The calls in its text that the model was asked about. That happens once in a round. */
  private questioned: readonly RoundCall[] = [];

  constructor(private readonly round: Round) {
    this.shown = new RetryText((text) => round.listener.onText(text));
    this.finishes = round.finishes ?? new Finishes();
  }

  async ask(retry: number): Promise<Reply> {
    const { maxRetries, mode } = this.round.settings;
    const start = performance.now();
    const { text, end } = await readReply(this.round, this.followUp, retry, this.shown);
    const milliseconds = Math.round(performance.now() - start);
    return { text, end, retry, milliseconds, isLast: retry >= maxRetries || mode === 'observe' };
  }

  /** Gives the round's result, or nothing if the model is to be asked again. */
  decide(reply: Reply): RoundResult | undefined {
    const { tools, settings, isRelayed } = this.round;
    const { text, end, retry } = reply;
    const hasCalls = end.calls.length > 0;
    if (isRelayed && settings.mode === 'observe') {
      const calls = checkCalls(this.round, end);
      this.record(reply, calls, 'forwarded');
      return { calls: acceptedOf(calls), usage: end.usage };
    }
    const doubtful = doubtfulCalls(end, tools, settings.check);
    if (isRelayed && retry === 0 && !hasCalls && doubtful.length === 0 && !hasLostCall(end))
      return { calls: [], usage: end.usage };

    const explanation = explainStop(end);
    if (explanation && isBlocked(end)) {
      if (hasCalls) this.record(reply, lostCalls(end, explanation), 'gave-up');
      throw new RoundError(hasCalls ? `${explanation} No tool call was run.` : explanation);
    }
    if (hasLostCall(end) && tools.length > 0) return this.retryLostCall(reply);
    if (doubtful.length > 0) {
      if (this.questioned.length === 0 && !reply.isLast) return this.question(reply, doubtful);
      this.leaveAsText(reply, doubtful);
    }
    const meansNone = this.stopped.some(({ held }) => held?.cause === 'maybe-quoted');
    if (!hasCalls && text.trim() === '' && !meansNone) return this.retryEmptyReply(reply);
    if (!hasCalls) {
      if (explanation && end.stop === 'error') throw new RoundError(explanation);
      // The model may now say that it has done what it never did.
      const notes = [this.stopped.length > 0 && notRun(this.stopped), explanation].filter(Boolean);
      if (notes.length > 0) this.shown.note(notes.join(' '));
    }

    const calls = checkCalls(this.round, end);
    if (settings.mode === 'observe') return observe(calls, this.round, reply);
    if (calls.every(({ accepted }) => accepted) && !this.finishes.accepts(end))
      return this.retryLostCall(reply);
    return this.forwardOrRetry(reply, calls);
  }

  private forwardOrRetry(reply: Reply, calls: readonly RoundCall[]): RoundResult | undefined {
    const { settings, advice } = this.round;
    const { text, end, retry, isLast } = reply;
    const checked = settings.asksAboutSuspects && !isLast ? this.suspects.question(calls) : calls;
    this.stopped = checked.filter((call) => toldAbout(call) !== undefined);
    const [first] = this.stopped;
    if (!first) {
      this.record(reply, checked, 'forwarded');
      return { calls: acceptedOf(checked), checked, state: end.state, usage: end.usage };
    }
    if (isLast || this.stopped.some(({ repetition }) => repetition?.isHopeless)) {
      this.record(reply, checked, 'gave-up');
      throw gaveUp(this.stopped, retry + 1, [explainStop(end), advice].filter(Boolean).join(' '));
    }
    this.record(reply, checked, 'retried');
    return this.askAgain(reply, followUpFor(text, checked, end.state), first.tool.name);
  }

  private question(reply: Reply, doubtful: readonly RoundCall[]): undefined {
    this.questioned = doubtful;
    this.stopped = [...doubtful, ...checkCalls(this.round, reply.end)];
    this.record(reply, this.stopped, 'retried');
    const question = questionFor(reply.text, this.stopped, reply.end.state);
    return this.askAgain(reply, question, 'call in text');
  }

  private leaveAsText(reply: Reply, doubtful: readonly RoundCall[]): void {
    const keyOf = ({ tool, sent }: RoundCall): string => JSON.stringify([tool.name, sent.args]);
    const recorded = new Set(this.questioned.map(keyOf));
    const others = doubtful.filter((call) => !recorded.has(keyOf(call)));
    if (others.length > 0) this.record(reply, others, 'gave-up');
    this.stopped = [];
    this.shown.note(leftAsText(doubtful));
  }

  private retryLostCall(reply: Reply): undefined {
    const { text, end, retry, isLast } = reply;
    this.stopped = lostCalls(end, explainLoss(end));
    this.record(reply, this.stopped, isLast ? 'gave-up' : 'retried');
    if (isLast) throw lostCall(end, retry + 1);
    return this.askAgain(reply, nudgeFor(text, end, true), 'unreadable call');
  }

  private retryEmptyReply(reply: Reply): undefined {
    const { text, end, retry, isLast } = reply;
    if (!isLast) return this.askAgain(reply, nudgeFor(text, end, false), 'empty reply');
    throw this.stopped.length > 0
      ? gaveUp(this.stopped, retry + 1, this.round.advice)
      : emptyReply(end, retry + 1);
  }

  private askAgain({ retry }: Reply, messages: readonly Message[], tool: string): undefined {
    this.followUp.push(...messages);
    this.round.listener.onActivity({ tool, size: 0, retry: retry + 1 });
  }

  private record(
    { retry, end, milliseconds }: Reply,
    calls: readonly RoundCall[],
    outcome: 'forwarded' | 'retried' | 'gave-up',
  ): void {
    this.round.listener.onAttempt({
      retry,
      usage: end.usage,
      milliseconds,
      isLast: outcome !== 'retried',
      calls: calls.map((it) => ({ ...it, forwarded: outcome === 'forwarded' })),
    });
  }
}

/** Each call with its verdict, and with the earlier calls that it repeats. */
function checkCalls({ tools, loops, settings }: Round, end: ReplyEnd): RoundCall[] {
  const mayHold = settings.stopLoops && settings.mode === 'repair';
  const before: ToolCall[] = [];
  return checkReply(end, tools, settings.check, settings.mode).map((call) => {
    if (!call.accepted) return call;
    const repetition = loops?.check(call.accepted, before, mayHold);
    before.push(call.accepted);
    return { ...call, repetition };
  });
}

function acceptedOf(calls: readonly CheckedCall[]): ToolCall[] {
  return calls.flatMap(({ accepted }) => accepted ?? []);
}

/** Forwards whatever parses, as it came. */
function observe(
  checked: readonly RoundCall[],
  { listener, advice }: Round,
  { retry, milliseconds, end: { state, usage } }: Reply,
): RoundResult {
  const calls = checked.map((call) => ({ ...call, forwarded: call.accepted !== undefined }));
  listener.onAttempt({ retry, usage, milliseconds, isLast: true, calls });
  const unparsed = calls.filter((call) => !call.forwarded);
  if (unparsed.length > 0) {
    const error = notForwarded(unparsed, advice);
    if (unparsed.length === calls.length) throw error;
    listener.onText(`\n\n${error.message}`);
  }
  return { calls: acceptedOf(calls), state, usage };
}
