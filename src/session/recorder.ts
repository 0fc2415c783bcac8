import type { Tool } from '../engine/types';
import { checkCall, type CheckedCall } from '../guard/check-call';
import type { Attempt } from '../guard/round';
import { recordOf, type CallFacts } from '../model/build-call';
import type { CallRecord, CallSink, RecordedCall } from '../model/call';
import type { Message } from '../model/conversation';
import { withExcerpt } from '../model/excerpt';
import { endingOf, resultOf, type CallResult } from '../model/result';
import { messageOf } from '../util/text';
import { AwaitedResults, contextOf, type Wording } from './awaited-results';
import { replacedBy } from './retries';

/** Masks a record. Returns the same record if there is nothing to mask. */
type Mask = (record: CallRecord) => CallRecord;

/** A call with its client's trace context, which is not stored. */
export interface TracedCall extends RecordedCall, Traced {}

export interface Traced {
  readonly traceparent?: string | undefined;
}

export type RoundFacts = Traced &
  Pick<CallRecord, 'source' | 'agent' | 'endpoint' | 'request' | 'model' | 'chat' | 'workspace'>;

/** Records calls as they happen, and their results. A recording error never fails a call. */
export class Recorder {
  private readonly awaited = new AwaitedResults();

  constructor(
    private readonly sink: CallSink,
    private readonly onError: (message: string) => void,
  ) {}

  /** Records a call and returns the record's id. */
  addCall(call: CheckedCall, facts: CallFacts & Traced, mask?: Mask): string | undefined {
    return this.safely(() => this.add(call, facts, mask).id);
  }

  addResult(id: string, result: CallResult): void {
    this.safely(() =>
      this.sink.addResult(id, { ended: new Date().toISOString(), ...withExcerpt(result) }),
    );
  }

  /**
   * Returns a function that records each attempt of a round, linking calls to those they replace.
   */
  startRound(
    facts: RoundFacts,
    messages: readonly Message[],
    mask?: Mask,
  ): (attempt: Attempt) => void {
    const context = contextOf(messages);
    // The records of each attempt. An attempt can come in two parts if some calls stay in the text.
    const attempts: CallRecord[][] = [];
    const record = ({ retry, calls, isLast, usage, milliseconds }: Attempt): void => {
      const cost = { ...usage, milliseconds };
      const previous = attempts.slice(0, retry).findLast(Boolean) ?? [];
      const replaced = replacedBy(
        calls.map(({ tool }) => tool.name),
        previous,
      );
      attempts[retry] = calls.map(({ forwarded, repetition, held, ...call }, index) => {
        const added = this.add(
          { ...call, gaveUp: !forwarded && isLast },
          {
            ...facts,
            retry,
            retryOf: replaced[index],
            ...endingOf(forwarded ? 'forwarded' : 'withheld'),
            cost,
            failedBefore: repetition?.failedBefore,
            ranBefore: repetition?.ranBefore,
            rawKind: held?.cause === 'lost' ? 'partial' : undefined,
            ...(held && resultOf('withheld', held.message, held.cause)),
            ...(repetition?.message && resultOf('withheld', repetition.message, 'repeated')),
          },
          mask,
        );
        if (forwarded) this.awaited.add(added, context);
        return added;
      });
    };
    return (attempt) => this.safely(() => record(attempt));
  }

  /**
   * Records the calls of the latest reply that another gateway passed on, so that their results are
   * not lost.
   */
  addUnseenCalls(
    facts: RoundFacts,
    messages: readonly Message[],
    tools: readonly Tool[],
    mask?: Mask,
  ): void {
    const end = messages.findLastIndex(({ role }) => role === 'assistant') + 1;
    const start = messages.slice(0, end).findLastIndex(({ role }) => role !== 'assistant') + 1;
    const calls = messages
      .slice(start, end)
      .flatMap((it) => (it.role === 'assistant' ? it.calls : []));
    for (const { id, name, input } of calls.filter(
      (it) => !this.awaited.hasSeen(facts.chat, it.id),
    ))
      this.safely(() => {
        const call = checkCall({ id, name, args: input }, tools, {}, 'observe');
        const record = this.add(
          call,
          { ...facts, rawState: 'parsed', ...endingOf('forwarded') },
          mask,
        );
        this.awaited.add(record, contextOf(messages, start));
      });
  }

  /** Records the tool results that a request contains. */
  addResults(
    chat: string | undefined,
    messages: readonly Message[],
    agent: Wording,
    mask: (result: CallResult) => CallResult,
  ): void {
    for (const { id, result } of this.awaited.resultsIn(chat, messages, agent))
      this.addResult(id, mask(result));
  }

  private add(
    call: CheckedCall & { readonly gaveUp?: boolean },
    { traceparent, ...facts }: CallFacts & Traced,
    mask?: Mask,
  ): CallRecord {
    const { record, schema } = recordOf(call, facts);
    const masked = mask?.(record) ?? record;
    const added: TracedCall = {
      record: masked === record ? record : { ...masked, masked: true },
      schema,
      ...(traceparent && { traceparent }),
    };
    this.sink.add(added);
    return record;
  }

  private safely<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.onError(`A call could not be recorded: ${messageOf(error)}`);
      return undefined;
    }
  }
}
