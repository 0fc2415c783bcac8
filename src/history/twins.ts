import { addTo } from '../engine/groups';
import { jsonEqual, parseJson } from '../engine/json';
import type { History } from './history';
import { isLogged, isOpen, type CallRecord, type Ending } from './record';
import { partitionPoint } from './sorted';
import type { Summary } from './summary';

/** A log may stamp a call only when its tool has finished, or the user has confirmed it. */
const MAX_GAP_MS = 30 * 60_000;
/** Some endpoints give every call the same id, and each candidate costs a read from disk. */
const MAX_NEIGHBOURS = 100;

/** The hook gets no id for a call, so its calls are known by their chat. */
function keysOf({ tool, callId, chat }: Pick<Summary, 'tool' | 'callId' | 'chat'>): string[] {
  return [...(callId ? [`${tool} id ${callId}`] : []), `${tool} chat ${chat}`];
}

/** Finds the record that another source has made of the same call, among those known at the start. */
export class Twins {
  private readonly byKey = new Map<string, Summary[]>();

  constructor(private readonly history: History) {
    for (const call of history.calls) {
      // What the guard withheld never reached a log.
      if (call.fate === 'withheld' && call.source !== 'hook') continue;
      const [key = ''] = keysOf(call);
      addTo(this.byKey, key, call);
    }
  }

  /** `claimed` holds the records that earlier calls of the same log stand for: a model may repeat itself. */
  async find(logged: CallRecord, claimed: ReadonlySet<string>): Promise<Summary | undefined> {
    const loggedTime = Date.parse(logged.time);
    const gap = ({ time }: Summary): number => Math.abs(time - loggedTime);
    const args = parseJson(logged.raw) ?? logged.raw;
    const candidates = keysOf(logged)
      .flatMap((key) => around(this.byKey.get(key) ?? [], loggedTime))
      .filter(
        (call) => !claimed.has(call.id) && gap(call) <= MAX_GAP_MS && !isOtherChat(call, logged),
      )
      .toSorted((a, b) => gap(a) - gap(b));
    for (const candidate of candidates) {
      const record = (await this.history.get(candidate.id))?.record;
      if (record && hasArguments(record, args)) return candidate;
    }
    return undefined;
  }
}

/** Logs agree on a chat's id. A provider may be given another, as for a subagent. */
function isOtherChat(call: Summary, logged: CallRecord): boolean {
  const { chat } = call;
  return isLogged(call) && chat !== undefined && logged.chat !== undefined && chat !== logged.chat;
}

/** Of calls that are given oldest first, those just before and after a time. */
function around(calls: readonly Summary[], time: number): Summary[] {
  const at = partitionPoint(calls, (call) => call.time < time);
  return calls.slice(Math.max(0, at - MAX_NEIGHBOURS), at + MAX_NEIGHBOURS);
}

/** Whether these are the call's arguments, as they were sent or as they were passed on. */
function hasArguments({ raw, input }: CallRecord, args: unknown): boolean {
  return (
    jsonEqual(parseJson(raw.trim() || '{}') ?? raw, args) || raw === args || jsonEqual(input, args)
  );
}

/** What a second witness adds to a record, if anything. */
export function news(known: CallRecord, { fate, result, model }: CallRecord): Ending | undefined {
  const ending = {
    fate: isOpen(known.fate) && fate !== 'unknown' ? fate : known.fate,
    result: known.result ?? (known.fate === 'withheld' ? undefined : result),
    model: known.model || model,
  };
  return ending.fate !== known.fate ||
    ending.result !== known.result ||
    ending.model !== known.model
    ? ending
    : undefined;
}
