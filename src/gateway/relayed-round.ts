import type { CheckedCall } from '../guard/check-call';
import type { EarlierAttempt, RoundResult } from '../guard/round';
import { RoundError } from '../guard/round-error';
import { rawTextOf } from '../model/build-call';
import type { Ask, ReplyEnd, ReplyEvent, SentCall } from '../model/reply';
import { EndpointError } from '../upstream/errors';
import type { OutgoingCall } from '../wire/relay';

/** Runs the guard over the attempts that `ask` makes, and passes approved text to `onText`. */
export type Guard = (ask: Ask, onText: (text: string) => void) => Promise<RoundResult>;

/**
 * One round for a client that gets the server's own reply. If the guard itself fails, the rest of
 * the reply and its calls go out as they came.
 */
export class RelayedRound {
  /** All the text that the guard has let through. */
  shown = '';
  /** Text that the guard has let through but that has not been taken yet. */
  private passed = '';
  /** The current attempt's text, as the model sent it and as it was let through. */
  private sent = '';
  private shownLength = 0;
  private events: AsyncIterator<ReplyEvent> | undefined;
  /** The end of the latest attempt that finished. */
  private end: ReplyEnd | undefined;
  /**
   * The ids of the calls in the reply that the client sees. Any others came from a private retry.
   */
  private publicIds: ReadonlySet<string> | undefined;

  constructor(
    private readonly attempt: (...request: Parameters<Ask>) => AsyncIterator<ReplyEvent>,
    private readonly revert: (to: EarlierAttempt) => void,
    private readonly isAborted: () => boolean,
  ) {}

  takeText(): string {
    const text = this.passed;
    this.passed = '';
    return text;
  }

  /** Throws a `RoundError` if the calls must not run, and whatever an attempt throws. */
  async run(guard: Guard, onError: (error: unknown) => void): Promise<OutgoingCall[]> {
    try {
      const { checked = [], from } = await guard(this.ask, (text) => {
        this.passed += text;
        this.shown += text;
        this.shownLength += text.length;
      });
      if (from) this.revert(from);
      return checked
        .map(asChecked)
        .map((call) =>
          this.publicIds?.has(call.id) === false ? { ...call, isChanged: true } : call,
        );
    } catch (error) {
      if (error instanceof RoundError || error instanceof EndpointError || this.isAborted())
        throw error;
      onError(error);
    }
    this.passed += this.sent.slice(this.shownLength);
    for await (const event of this.events ? this.rest() : this.ask([], false))
      if (event.type === 'text') this.passed += event.text;
    if (!this.end) throw new EndpointError("The server's reply could not be read.");
    return this.end.calls.map(asSent);
  }

  private readonly ask: Ask = (followUp, isPrivate) => {
    this.publicIds = isPrivate
      ? (this.publicIds ?? new Set(this.end?.calls.map(({ id }) => id)))
      : undefined;
    [this.events, this.sent, this.shownLength] = [this.attempt(followUp, isPrivate), '', 0];
    return this.rest();
  };

  /**
   * Returns the attempt's remaining events. The iterator has no `return`, so a reader that fails
   * does not close the attempt.
   */
  private rest(): AsyncIterable<ReplyEvent> {
    const next = async (): Promise<IteratorResult<ReplyEvent>> => {
      const result = (await this.events?.next()) ?? { done: true, value: undefined };
      if (!result.done && result.value.type === 'text') this.sent += result.value.text;
      if (!result.done && result.value.type === 'end') this.end = result.value;
      return result;
    };
    return { [Symbol.asyncIterator]: () => ({ next }) };
  }
}

function asSent({ id, name, args, fields = {} }: SentCall): OutgoingCall {
  return { id, name, json: rawTextOf(args), fields, isChanged: false };
}

function asChecked({ sent, tool, verdict }: CheckedCall): OutgoingCall {
  const call = asSent(sent);
  if (verdict.outcome === 'refused' || sent.isOpaque) return call;
  const isChanged = verdict.repairs.length > 0;
  return {
    ...call,
    name: tool.name,
    json: isChanged || call.json.trim() === '' ? verdict.json : call.json,
    isChanged,
  };
}
