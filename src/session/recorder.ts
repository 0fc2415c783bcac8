import { LRUCache } from 'lru-cache';
import type { Agent } from '../agents/agent';
import type { CheckedCall } from '../guard/check-call';
import { textOf, type Message } from '../model/conversation';
import type { Attempt } from '../guard/round';
import { recordOf, resultOf, type CallFacts } from '../model/build-call';
import { inputOf, type CallRecord, type CallResult, type CallSink } from '../model/call';
import { jsonEqual } from '../util/json';
import { messageOf } from '../util/text';
import { replacedBy } from './retries';

/** Calls whose result never comes, because the chat ended, must not pile up. */
const MAX_AWAITED = 1000;
/** Only a small input is worth keeping to recognise its call by. */
const MAX_KEPT_LENGTH = 200_000;

interface AwaitedCall {
  readonly id: string;
  readonly tool: string;
  readonly input: unknown;
}

/** Gives back the same record if there is nothing to overwrite in it. */
type Mask = (record: CallRecord) => CallRecord;

export type RoundFacts = Pick<
  CallRecord,
  'source' | 'agent' | 'endpoint' | 'request' | 'model' | 'chat' | 'workspace'
>;

/** Records calls as they happen, and pairs their results with them. Nothing here can fail a call. */
export class Recorder {
  /** Each forwarded call whose result has not come, by chat and call id. */
  private readonly awaited = new LRUCache<string, AwaitedCall>({
    max: MAX_AWAITED,
  });

  constructor(
    private readonly sink: CallSink,
    private readonly onError: (message: string) => void,
  ) {}

  /** Gives the record's id. */
  addCall(call: CheckedCall, facts: CallFacts): string | undefined {
    return this.safely(() => this.add(call, facts).id);
  }

  addResult(id: string, result: CallResult): void {
    this.safely(() => this.sink.addResult(id, result));
  }

  /** Gives what records each attempt of one round, with its calls linked to those that they replace. */
  startRound(facts: RoundFacts, mask?: Mask): (attempt: Attempt) => void {
    // By attempt. One may come in two parts, if some of its calls stay in the text.
    const attempts: CallRecord[][] = [];
    const record = ({ retry, calls, isLast, usage, milliseconds }: Attempt): void => {
      const cost = {
        inputTokens: usage?.inputTokens,
        outputTokens: usage?.outputTokens,
        milliseconds,
      };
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
            fate: forwarded ? 'forwarded' : 'withheld',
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
        if (forwarded) this.awaitResult(added);
        return added;
      });
    };
    return (attempt) => this.safely(() => record(attempt));
  }

  /** Takes the results that a request brings. Newest first, since an endpoint may reuse its ids. */
  addResults(
    chat: string | undefined,
    messages: readonly Message[],
    read: Agent['readResult'],
  ): void {
    for (const message of messages.toReversed()) {
      if (message.role !== 'tool') continue;
      const call = this.stopAwaiting(`${chat} ${message.callId}`);
      if (!call) continue;
      const { content, isError } = message;
      this.addResult(call.id, read({ tool: call.tool, text: textOf(content), isError }));
    }
  }

  /** The id of the newest forwarded call with this input. Its result is then the caller's to add. */
  claim(tool: string, input: object): string | undefined {
    const [key] =
      [...this.awaited].find(([, it]) => it.tool === tool && jsonEqual(it.input, input)) ?? [];
    return key && this.stopAwaiting(key)?.id;
  }

  private add(call: CheckedCall, facts: CallFacts, mask?: Mask): CallRecord {
    const { record, schema } = recordOf(call, facts);
    const masked = mask?.(record) ?? record;
    this.sink.add({ record: masked === record ? record : { ...masked, masked: true }, schema });
    return record;
  }

  private awaitResult(record: CallRecord): void {
    const { id, chat, callId, tool, raw, source } = record;
    // The gateway's calls run in other programs, so nothing here will claim one.
    const input = raw.length < MAX_KEPT_LENGTH && source !== 'gateway' && inputOf(record);
    this.awaited.set(`${chat} ${callId}`, { id, tool, input });
  }

  private stopAwaiting(key: string): AwaitedCall | undefined {
    const call = this.awaited.peek(key);
    this.awaited.delete(key);
    return call;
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
