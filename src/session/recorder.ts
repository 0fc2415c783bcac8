import type { CheckedCall } from '../guard/check-call';
import type { Attempt } from '../guard/round';
import { recordOf, type CallFacts } from '../model/build-call';
import type { CallRecord, CallSink } from '../model/call';
import type { Message } from '../model/conversation';
import { withExcerpt } from '../model/excerpt';
import { endingOf, resultOf, type CallResult } from '../model/result';
import { messageOf } from '../util/text';
import { AwaitedResults, contextOf, type Wording } from './awaited-results';
import { replacedBy } from './retries';

/** Gives back the same record if there is nothing to overwrite in it. */
type Mask = (record: CallRecord) => CallRecord;

export type RoundFacts = Pick<
  CallRecord,
  'source' | 'agent' | 'endpoint' | 'request' | 'model' | 'chat' | 'workspace'
>;

/** Records calls as they happen, and their results. Nothing here can fail a call. */
export class Recorder {
  private readonly awaited = new AwaitedResults();

  constructor(
    private readonly sink: CallSink,
    private readonly onError: (message: string) => void,
  ) {}

  /** Gives the record's id. */
  addCall(call: CheckedCall, facts: CallFacts): string | undefined {
    return this.safely(() => this.add(call, facts).id);
  }

  addResult(id: string, result: CallResult): void {
    this.safely(() =>
      this.sink.addResult(id, { ended: new Date().toISOString(), ...withExcerpt(result) }),
    );
  }

  /** Gives what records each attempt of one round, with its calls linked to those that they replace. */
  startRound(
    facts: RoundFacts,
    messages: readonly Message[],
    mask?: Mask,
  ): (attempt: Attempt) => void {
    const context = contextOf(messages);
    // By attempt. One may come in two parts, if some of its calls stay in the text.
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
          call,
          {
            ...facts,
            retry,
            retryOf: replaced[index],
            ...endingOf(forwarded ? 'forwarded' : 'withheld'),
            gaveUp: (!forwarded && !call.watched && isLast) || undefined,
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

  /** Takes the results that a request brings. */
  addResults(
    chat: string | undefined,
    messages: readonly Message[],
    agent: Wording,
    mask: (result: CallResult) => CallResult,
  ): void {
    for (const { id, result } of this.awaited.resultsIn(chat, messages, agent))
      this.addResult(id, mask(result));
  }

  private add(call: CheckedCall, facts: CallFacts, mask?: Mask): CallRecord {
    const { record, schema } = recordOf(call, facts);
    const masked = mask?.(record) ?? record;
    this.sink.add({ record: masked === record ? record : { ...masked, masked: true }, schema });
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
