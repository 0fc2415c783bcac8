import type { Message, ToolCall } from '../model/conversation';
import type { Doubt, ReplyEnd } from '../model/reply';
import type { CheckedCall } from './check-call';
import { checkReply, lostCalls } from './check-reply';
import { QUESTION, questionAbout, readAnswer, secondQuestion } from './doubt';
import { emptyReply, gaveUp, lostCall, notForwarded, notRun } from './errors';
import { followUpFor, nudgeFor } from './follow-up';
import { areResent, notResent } from './not-resent';
import { readReply, type Reply } from './read-reply';
import { RetryText } from './retry-text';
import type { Round, RoundResult } from './round';
import { toldAbout, type RoundCall } from './round-call';
import { RoundError } from './round-error';
import { explainLoss, explainStop, hasLostCall, isBlocked } from './stops';
import { StreamEndTracker } from './stream-ends';
import { SuspectCalls } from './suspects';
import { answerIn } from './text-calls/thoughts';

/**
 * One round: text streams through, calls are held and checked, and either all of them go out or
 * the model is asked again in private. Throws a `RoundError` when the retries are used up.
 */
export function runRound(round: Round): Promise<RoundResult> {
  return new RoundGuard(round).run();
}

/** Holds a round's state from one attempt to the next. */
class RoundGuard {
  private followUp: readonly Message[] = [];
  private retry = 0;
  private readonly suspects = new SuspectCalls();
  private readonly shown: RetryText;
  private readonly streamEnds: Pick<StreamEndTracker, 'accepts'>;
  /** The calls that were held back, and that the model has yet to send again. */
  private waiting: readonly RoundCall[] = [];
  /** Valid calls from earlier attempts that the model has not sent again. */
  private dropped: readonly RoundCall[] = [];
  /** The latest reply, if its calls could run and were only held back for a question. */
  private releasable: { readonly reply: Reply; readonly calls: readonly RoundCall[] } | undefined;
  /**
   * True if the first reply had only reasoning, and the client would have accepted it as it was.
   */
  private wasOnlyThought = false;

  constructor(private readonly round: Round) {
    this.shown = new RetryText((text) => round.listener.onText(text));
    this.streamEnds = round.streamEnds ?? new StreamEndTracker();
  }

  async run(): Promise<RoundResult> {
    try {
      for (;;) {
        const reply = await readReply(this.round, this.followUp, this.retry, this.shown);
        const { doubt } = reply.end;
        const result = this.decide(doubt ? await this.settle(reply, doubt) : reply);
        if (result) return result;
      }
    } catch (error) {
      const released = this.round.signal?.aborted ? undefined : this.release();
      if (released) return released;
      if (
        this.wasOnlyThought &&
        !this.round.signal?.aborted &&
        answerIn(this.shown.text).trim() === ''
      )
        return { calls: [], from: 'first' };
      throw error;
    }
  }

  /** Asks the model whether it meant the calls in its text, and returns the updated reply. */
  private async settle(reply: Reply, doubt: Doubt): Promise<Reply> {
    const { tools, settings } = this.round;
    const check = (calls: ReplyEnd['calls']): CheckedCall[] =>
      checkReply({ ...reply.end, calls }, tools, settings.check, 'repair');
    const held = { cause: 'maybe-quoted', message: QUESTION } as const;
    const found = check(doubt.found).map((call) => ({ ...call, accepted: undefined, held }));
    const asText = (): Reply => ({ ...reply, text: reply.conclude(doubt.text) });
    if (reply.isLast || isBlocked(reply.end)) {
      this.record(reply, found, 'gave-up');
      return asText();
    }
    const others = check(reply.end.calls);
    this.record(reply, [...found, ...others], 'retried');
    const answer = await this.askPrivately(questionAbout(reply, found), found.length > 0);
    const { retry } = this;
    const { usage, milliseconds = 0 } = answer ?? {};
    const attempt = { retry, usage, milliseconds, isLast: retry >= settings.maxRetries };
    const said = answer && readAnswer(answer);
    if (answer && said === 'calls') {
      const wereMeant = areResent(found, others, check(answer.end.calls));
      if (found.length === 0)
        this.record(reply, lostCalls(reply.end, explainLoss(reply.end)), 'retried');
      this.dropped = [...this.dropped, ...others];
      return { ...answer, text: reply.conclude(wereMeant ? doubt.ifMeant.text : doubt.text) };
    }
    if (said !== 'run' || found.length === 0) return { ...asText(), ...attempt };
    const end = { ...reply.end, calls: doubt.ifMeant.calls };
    return { ...reply, ...attempt, end, text: reply.conclude(doubt.ifMeant.text) };
  }

  /** Asks the model a question that later attempts do not see. Returns undefined if that fails. */
  private async askPrivately(
    question: readonly Message[],
    wasRead: boolean,
  ): Promise<Reply | undefined> {
    let exchange = [...this.followUp, ...question];
    try {
      for (let isFirst = true; ; isFirst = false) {
        this.round.listener.onActivity({ tool: 'call in text', size: 0, retry: ++this.retry });
        const answer = await readReply(this.round, exchange, this.retry, undefined);
        if (!isFirst || answer.isLast || readAnswer(answer) !== 'unclear') return answer;
        exchange = [...exchange, ...secondQuestion(answer, wasRead)];
      }
    } catch (error) {
      if (this.round.signal?.aborted) throw error;
      return undefined;
    }
  }

  /** Returns the round's result, or undefined if the model should be asked again. */
  private decide(reply: Reply): RoundResult | undefined {
    const { tools, settings, passesReplyOn } = this.round;
    const { text, end } = reply;
    const hasCalls = end.calls.length > 0;
    const isPlain = this.followUp.length === 0 && !hasCalls && !hasLostCall(end);
    if (passesReplyOn && isPlain) this.wasOnlyThought = isOnlyThought(reply) && !reply.isLast;
    if (passesReplyOn && ((isPlain && !this.wasOnlyThought) || settings.mode === 'observe'))
      return this.observe(reply);

    const isEmpty = !hasCalls && (text.trim() === '' || isOnlyThought(reply));
    if (!isEmpty) this.releasable = undefined;
    const explanation = explainStop(end);
    if (explanation && isBlocked(end)) {
      if (hasCalls) this.record(reply, lostCalls(end, explanation), 'gave-up');
      throw new RoundError(hasCalls ? `${explanation} No tool call was run.` : explanation);
    }
    if (hasLostCall(end) && tools.length > 0) return this.retryLostCall(reply);
    if (isEmpty) return this.release() ?? this.retryEmptyReply(reply);
    if (!hasCalls) {
      if (explanation && end.stop === 'error') throw new RoundError(explanation);
      // The user is told which calls never ran, since the model may now claim that they did.
      const unsent = [...this.dropped, ...this.waiting];
      const notes = [unsent.length > 0 && notRun(unsent), explanation].filter(Boolean);
      if (notes.length > 0) this.shown.note(notes.join(' '));
      [this.dropped, this.waiting] = [[], []];
    }

    if (settings.mode === 'observe') return this.observe(reply);
    const calls = checkCalls(this.round, reply);
    if (calls.every(({ accepted }) => accepted) && !this.streamEnds.accepts(end))
      return this.retryLostCall(reply);
    return this.forwardOrRetry(reply, calls);
  }

  /**
   * Forwards the calls unchanged. A host that needs parsed arguments only gets those that parse.
   */
  private observe(reply: Reply): RoundResult {
    const { listener, advice, passesReplyOn = false } = this.round;
    const { retry, milliseconds, end } = reply;
    const calls = checkCalls(this.round, reply).map((it) => ({
      ...it,
      forwarded: passesReplyOn || it.accepted !== undefined,
    }));
    listener.onAttempt({ retry, usage: end.usage, milliseconds, isLast: true, calls });
    const unparsed = calls.filter(({ forwarded }) => !forwarded);
    if (unparsed.length > 0) {
      const error = notForwarded(unparsed, advice);
      if (unparsed.length === calls.length) throw error;
      listener.onText(`\n\n${error.message}`);
    }
    return { calls: acceptedOf(calls), state: end.state, usage: end.usage };
  }

  private forwardOrRetry(reply: Reply, calls: readonly RoundCall[]): RoundResult | undefined {
    const { settings, advice } = this.round;
    const { end, retry, isLast } = reply;
    const checked =
      settings.asksAboutSuspects && !isLast ? this.suspects.question(calls, reply.written) : calls;
    const stopped = checked.filter((call) => toldAbout(call) !== undefined);
    this.wait(checked);
    const [first] = stopped;
    if (!first) return this.forward(reply, checked);
    if (isLast) {
      this.record(reply, checked, 'gave-up');
      throw gaveUp(stopped, retry + 1, [explainStop(end), advice].filter(Boolean).join(' '));
    }
    this.record(reply, checked, 'retried');
    if (checked.every(({ accepted, repetition }) => accepted && !repetition?.isHopeless))
      this.releasable = { reply, calls: checked };
    return this.askAgain(followUpFor(reply, checked), first.tool.name);
  }

  private wait(calls: readonly RoundCall[]): void {
    this.dropped = notResent([...this.dropped, ...this.waiting], calls);
    this.waiting = calls;
  }

  private forward(reply: Reply, calls: readonly RoundCall[]): RoundResult {
    const { state, usage } = reply.end;
    if (this.dropped.length > 0) this.shown.note(notRun(this.dropped));
    this.record(reply, calls, 'forwarded');
    return { calls: acceptedOf(calls), checked: calls, state, usage };
  }

  /** Forwards the calls that were held only for a question, if that question got no answer. */
  private release(): RoundResult | undefined {
    if (!this.releasable) return undefined;
    const { reply, calls } = this.releasable;
    this.releasable = undefined;
    const attempt = { ...reply, retry: this.retry, usage: undefined, milliseconds: 0 };
    const released = calls.map((call) => ({ ...call, held: undefined, repetition: undefined }));
    return { ...this.forward(attempt, released), from: 'previous' };
  }

  private retryLostCall(reply: Reply): undefined {
    const { text, end, retry, isLast } = reply;
    const lost = lostCalls(end, explainLoss(end));
    this.record(reply, lost, isLast ? 'gave-up' : 'retried');
    if (isLast) throw lostCall(end, retry + 1);
    if (!this.releasable) this.wait(lost);
    return this.askAgain(nudgeFor(text, end, true), 'unreadable call');
  }

  private retryEmptyReply(reply: Reply): undefined {
    const { text, end, retry, isLast } = reply;
    if (!isLast) return this.askAgain(nudgeFor(text, end, false), 'empty reply');
    const stopped = this.waiting.filter((call) => toldAbout(call) !== undefined);
    throw stopped.length > 0
      ? gaveUp(stopped, retry + 1, this.round.advice)
      : emptyReply(end, retry + 1);
  }

  private askAgain(messages: readonly Message[], tool: string): undefined {
    this.followUp = [...this.followUp, ...messages];
    this.round.listener.onActivity({ tool, size: 0, retry: ++this.retry });
  }

  private record(
    { retry, usage, milliseconds }: Reply,
    calls: readonly RoundCall[],
    outcome: 'forwarded' | 'retried' | 'gave-up',
  ): void {
    this.round.listener.onAttempt({
      retry,
      usage,
      milliseconds,
      isLast: outcome !== 'retried',
      calls: calls.map((it) => ({ ...it, forwarded: outcome === 'forwarded' })),
    });
  }
}

/** Returns each call with its verdict and the earlier calls that it repeats. */
function checkCalls(
  { tools, loops, usedIds, settings }: Round,
  { end, isLast }: Reply,
): RoundCall[] {
  const mayHold = settings.stopLoops && settings.mode === 'repair';
  const before: ToolCall[] = [];
  const used = settings.mode === 'repair' && end.calls.length > 0 ? usedIds?.() : undefined;
  return checkReply(end, tools, settings.check, settings.mode, used).map((call) => {
    if (!call.accepted) return call;
    const repetition = loops?.check(call.accepted, before, { mayHold, mayAsk: !isLast });
    before.push(call.accepted);
    return { ...call, repetition };
  });
}

function acceptedOf(calls: readonly CheckedCall[]): ToolCall[] {
  return calls.flatMap(({ accepted }) => accepted ?? []);
}

/**
 * Whether a reply has only reasoning. A truncated one is left to the client, which knows its limit.
 */
function isOnlyThought({ text, hasReasoning, end }: Reply): boolean {
  const hasThought = text.trim() === '' ? hasReasoning : text.trimStart().startsWith('<think>');
  return hasThought && answerIn(text).trim() === '' && explainStop(end) === undefined;
}
