import { reviseResult } from '../agents/stored-results';
import { causeFor } from '../model/build-call';
import type { Change, LateResult } from '../history/changes';
import type { CallRecord, CallResult } from '../model/call';
import { rankOf } from '../history/results';
import { argumentsKeysOf } from '../history/same-arguments';
import { addTo } from '../util/groups';
import { copyOf, shorten } from '../util/text';
import { around, couldBeSame, identifiersOf } from './same-call';

const MAX_ERROR_LENGTH = 1000;

/** What is kept of a call: not its arguments, and its result only if it did not work. */
export interface BriefCall extends Pick<
  CallRecord,
  | 'id'
  | 'callId'
  | 'chat'
  | 'source'
  | 'model'
  | 'agent'
  | 'tool'
  | 'outcome'
  | 'watched'
  | 'request'
  | 'retry'
  | 'cost'
  | 'log'
  | 'fate'
  | 'result'
> {
  readonly cause: CallResult['cause'];
  /** Its `log`, or else where the export or the history has it. */
  readonly place: CallRecord['log'];
  /** In milliseconds since 1970. */
  readonly time: number;
}

interface KnownCall {
  call: BriefCall;
  /** As its first record has it, by which the lookups are in order. */
  readonly time: number;
  /** The files that have told of it. A model may repeat itself, so each file can claim it once. */
  readonly files: number[];
}

/** The calls of several logs and histories, each once, as its best-informed record tells it. */
export class MergedCalls {
  /** How many records were of a call that was known already. */
  repeated = 0;
  private readonly known: KnownCall[] = [];
  private readonly byId = new Map<string, KnownCall>();
  private readonly byIdentity = new Map<string, KnownCall>();
  private readonly byKey = new Map<string, KnownCall[]>();
  private readonly earlyResults = new Map<string, LateResult[]>();

  get calls(): BriefCall[] {
    return this.known.map(({ call }) => call);
  }

  /**
   * @param file A number that tells the change's file from the others.
   * @param place Where the change stands, for a call that has no place of its own.
   */
  add(change: Change, file: number, place: CallRecord['log']): void {
    if (!('record' in change)) return this.addResult(change);
    const { record } = change;
    const call = briefOf(record, place);
    const keys = argumentsKeysOf(record);
    const { stored, wanted } = lookupKeys(record, keys);
    // Files that scripts wrote reuse their ids. Masking may have changed the arguments.
    const identity = `${record.id} ${call.time} ${call.tool} ${keys[0]}`;
    const sameId = this.byId.get(record.id);
    let known =
      this.byIdentity.get(identity) ??
      (record.masked && sameId?.call.time === call.time ? sameId : undefined) ??
      this.findDuplicate(call, wanted, file);
    if (known) {
      this.repeated++;
      known.call = merge(known.call, call);
      if (!known.files.includes(file)) known.files.push(file);
    } else {
      this.known.push((known = { call, time: call.time, files: [file] }));
      for (const key of stored) addTo(this.byKey, key, known);
    }
    this.byId.set(record.id, known);
    this.byIdentity.set(identity, known);
    for (const early of this.earlyResults.get(record.id) ?? []) this.addResult(early);
    this.earlyResults.delete(record.id);
  }

  private addResult(late: LateResult): void {
    const known = this.byId.get(late.id);
    if (!known) return addTo(this.earlyResults, late.id, late);
    const { call } = known;
    const { agent = call.agent, cost = call.cost, model = call.model } = late.result;
    const result = briefResult(reviseResult(call, late.result));
    known.call = merge(call, { ...call, ...result, agent, cost, model });
  }

  /** Equal arguments prove nothing alone. The model's id for the call, or the chat, must match too. */
  private findDuplicate(call: BriefCall, keys: string[], file: number): KnownCall | undefined {
    const gap = (it: KnownCall): number => Math.abs(it.call.time - call.time);
    return keys
      .flatMap((key) => around(this.byKey.get(key) ?? [], call.time))
      .filter((it) => !it.files.includes(file) && couldBeSame(it.call, call))
      .sort((a, b) => gap(a) - gap(b))[0];
  }
}

/** The keys that a call is filed under, and those that another record of it would be filed under. */
function lookupKeys(
  { callId, chat, tool, rawKind }: CallRecord,
  argumentsKeys: readonly string[],
): { stored: string[]; wanted: string[] } {
  // A log that has only part of the arguments is matched by the call's id alone.
  const [withId, partial] = [`id ${tool} ${callId}`, `partial ${tool} ${callId}`];
  if (rawKind === 'partial')
    return callId ? { stored: [withId, partial], wanted: [withId] } : { stored: [], wanted: [] };
  const keys = identifiersOf({ callId, chat, rawKind }).flatMap((id) =>
    argumentsKeys.map((key) => `${key} ${id}`),
  );
  return callId
    ? { stored: [...keys, withId], wanted: [...keys, partial] }
    : { stored: keys, wanted: keys };
}

function briefOf(record: CallRecord, place: CallRecord['log']): BriefCall {
  const { id, callId, chat, source, model, agent, tool, outcome, watched } = record;
  const { request, retry, cost, log } = record;
  const { fate, cause, result } = briefResult(
    record.fate === 'withheld' && record.result === undefined
      ? { ...record, result: record.problems?.[0]?.message }
      : record,
  );
  return {
    id,
    callId,
    chat,
    source,
    model,
    agent,
    tool,
    outcome,
    watched,
    request,
    retry,
    cost,
    log,
    place: log ?? place,
    fate,
    cause,
    result,
    time: Date.parse(record.time),
  };
}

function briefResult({
  fate,
  cause,
  result,
}: CallResult): Pick<BriefCall, 'fate' | 'cause' | 'result'> {
  const text = fate === 'ran' ? undefined : result;
  return {
    fate,
    cause: causeFor(fate, cause),
    result: text && copyOf(shorten(text, MAX_ERROR_LENGTH)),
  };
}

/** Of two results of one rank, that with the error's text knows more. */
function howInformed(call: BriefCall): number {
  return 2 * rankOf(call) + (call.result ? 1 : 0);
}

function merge(known: BriefCall, added: BriefCall): BriefCall {
  const [better, other] = howInformed(added) > howInformed(known) ? [added, known] : [known, added];
  // A cost is shared among the calls of its own request.
  const { cost, request, retry } = known.cost || !added.cost ? known : added;
  return {
    ...better,
    cost,
    request,
    retry,
    result: better.result ?? other.result,
    model: better.model || other.model,
    agent: better.agent ?? other.agent,
  };
}
