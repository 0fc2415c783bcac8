import { addIfNew, addTo } from '../util/groups';
import { compareTexts } from '../util/text';
import { isLogged, knownTime, withVerdict, type CallRecord, type RecordedCall } from './call';
import { overrulingVerdict } from './guessed-schema';
import { RecordIndex } from './record-index';
import { mergeResults, type CallResult } from './result';
import { contradict, evidenceFor, lacksArguments } from './same-call';
import type { Summary } from './summary';

/** The records of one call. The first has the arguments and the verdict to show. */
export type Records<T> = readonly [T, ...T[]];

interface Link<T> {
  readonly a: T;
  readonly b: T;
  readonly evidence: number;
}

/**
 * Groups the records that describe the same call. The grouping does not depend on their order or on
 * duplicates. After a change, only the records near it are examined again.
 */
export class Fold<T extends Summary> {
  private readonly index = new RecordIndex<T>();
  private readonly all = new Set<T>();
  private readonly changed = new Set<T>();
  /** Maps a record to all records of its call. A call with a single record has no entry. */
  private readonly merged = new Map<T, Records<T>>();
  /** How many calls of each chat stand in a log with their times. */
  private readonly dated = new Map<string, number>();
  /** The records whose results name a sub-agent, by that sub-agent's id. */
  private readonly starters = new Map<string, T[]>();

  constructor(records: Iterable<T> = []) {
    for (const record of records) this.add(record);
  }

  /** Adds a record. Call this again whenever the record's result changes. */
  add(record: T): void {
    if (addIfNew(this.all, record)) {
      this.index.add(record);
      this.countDated(record, 1);
    }
    const { started } = record;
    if (started && !this.starters.get(started)?.includes(record))
      addTo(this.starters, started, record);
    this.changed.add(record);
  }

  delete(record: T): void {
    if (!this.all.delete(record)) return;
    this.index.delete(record);
    this.countDated(record, -1);
    const { started = '' } = record;
    const rest = this.starters.get(started)?.filter((it) => it !== record) ?? [];
    if (rest.length > 0) this.starters.set(started, rest);
    else this.starters.delete(started);
    for (const other of this.merged.get(record) ?? [])
      if (this.all.has(other)) this.changed.add(other);
    this.merged.delete(record);
    this.changed.delete(record);
  }

  recordsOf(record: T): Records<T> {
    this.settle();
    return this.merged.get(record) ?? [record];
  }

  /** Yields each call's records, in the order in which each call's leading record was added. */
  *calls(): Generator<Records<T>> {
    for (const record of this.all) {
      const records = this.recordsOf(record);
      if (records[0] === record && !this.isSuperseded(record)) yield records;
    }
  }

  /**
   * Returns a call's summary. A sub-agent's log may not name its parent, as in Kilo Code, and its
   * calls then move into the chat that says that it started them.
   */
  summaryOf(records: Records<T>): Summary {
    const call = summaryOfCall(records);
    const { chat, subagent = chat, agent } = call;
    if (!chat || !this.starters.has(chat)) return call;
    const chats = new Set([chat]);
    let root = chat;
    for (root of chats) {
      const starters =
        this.starters.get(root)?.filter((it) => it.agent === agent && it.started === root) ?? [];
      const parent = starters.sort(byPrecedence)[0]?.chat;
      if (parent) chats.add(parent);
    }
    return root === chat ? call : { ...call, chat: root, subagent };
  }

  private countDated(record: T, change: 1 | -1): void {
    const { chat, time } = record;
    if (!chat || !knownTime(time) || !isLogged(record)) return;
    const count = (this.dated.get(chat) ?? 0) + change;
    if (count > 0) this.dated.set(chat, count);
    else this.dated.delete(chat);
  }

  /**
   * A printout with neither times nor call ids, as from `codex exec --json`, cannot be matched call
   * by call. It gives way to its chat's own log.
   */
  private isSuperseded({ chat = '', time, callId }: T): boolean {
    return !knownTime(time) && !callId && this.dated.has(chat);
  }

  private settle(): void {
    if (this.changed.size === 0) return;
    for (const start of this.changed) {
      // Most calls have no other record that could match.
      if (!this.merged.has(start) && this.index.candidatesFor(start).length <= 1) continue;
      const records = new Set([start]);
      const links: Link<T>[] = [];
      for (const a of records) {
        this.changed.delete(a);
        for (const other of this.merged.get(a) ?? []) if (this.all.has(other)) records.add(other);
        this.merged.delete(a);
        for (const b of this.index.candidatesFor(a)) {
          const evidence = a === b ? 0 : evidenceFor(a, b);
          if (evidence === 0) continue;
          records.add(b);
          links.push(byPrecedence(a, b) <= 0 ? { a, b, evidence } : { a: b, b: a, evidence });
        }
      }
      this.join(links);
    }
    this.changed.clear();
  }

  /**
   * Merges linked records, taking the strongest links first and then the closest in time. A link
   * that contradicts an earlier one is dropped.
   */
  private join(links: Link<T>[]): void {
    const gap = ({ a, b }: Link<T>): number => Math.abs(a.time - b.time);
    links.sort(
      (x, y) =>
        y.evidence - x.evidence ||
        gap(x) - gap(y) ||
        byPrecedence(x.a, y.a) ||
        byPrecedence(x.b, y.b),
    );
    for (const { a, b } of links) {
      const ours: Records<T> = this.merged.get(a) ?? [a];
      const theirs: Records<T> = this.merged.get(b) ?? [b];
      if (ours === theirs || contradict(ours, theirs)) continue;
      const records: [T, ...T[]] = [...ours, ...theirs];
      records.sort(byPrecedence);
      for (const record of records) this.merged.set(record, records);
    }
  }
}

/**
 * Ranks a record, lowest first. A record of Toolmend acting beats one of it only watching, and the
 * model's own text beats a log's copy.
 */
function distanceOf(record: Summary): number {
  const { fate, outcome, watched, source, rawState, schemaOrigin } = record;
  if (fate === 'withheld') return 0;
  if (!isLogged(record))
    return (
      (outcome === 'repaired' && !watched ? 1 : 5) + ['hook', 'api', 'mcp'].indexOf(source) + 1
    );
  const loss =
    lacksArguments(record) || rawState === 'lost' ? 3 : rawState === 'cut' ? 2 : rawState ? 1 : 0;
  return 10 + 2 * loss + (schemaOrigin === 'log' ? 0 : 1);
}

/**
 * Orders records by precedence. It compares chats before ids, so that all calls copied by a fork
 * stay in one chat.
 */
function byPrecedence(a: Summary, b: Summary): number {
  return (
    Number(!knownTime(a.time)) - Number(!knownTime(b.time)) ||
    distanceOf(a) - distanceOf(b) ||
    a.time - b.time ||
    compareTexts(a.chat, b.chat) ||
    compareTexts(a.log?.file, b.log?.file) ||
    (a.log?.line ?? 0) - (b.log?.line ?? 0) ||
    compareTexts(a.id, b.id) ||
    compareTexts(a.argumentKeys[0], b.argumentKeys[0]) ||
    compareTexts(a.source, b.source)
  );
}

type Mergeable = CallResult &
  Pick<
    CallRecord,
    | 'model'
    | 'request'
    | 'retry'
    | 'retryOf'
    | 'callId'
    | 'chat'
    | 'log'
    | 'workspace'
    | 'agentVersion'
  >;

export function withResult<T extends Mergeable>(record: T, result: CallResult): T {
  return { ...record, ...mergeResults(record, result) };
}

/** Returns the first record, completed with what the other records know. */
function merged<T extends Mergeable>(records: Records<T>): T {
  const first = <K extends keyof Mergeable>(key: K): T[K] =>
    (records.find((it) => it[key]) ?? records[0])[key];
  // A cost is shared among the calls of its own request.
  const { request, retry, retryOf } = records.find((it) => it.cost) ?? records[0];
  const { cost } = records.filter((it) => it.request === request).reduce(withResult);
  const result = records.reduce(withResult);
  return {
    ...result,
    result: result.result ?? first('result'),
    cost,
    request,
    retry,
    retryOf,
    model: first('model'),
    agent: first('agent'),
    callId: first('callId'),
    chat: first('chat'),
    workspace: first('workspace'),
    agentVersion: first('agentVersion'),
    log: first('log'),
  };
}

export function summaryOfCall(records: Records<Summary>): Summary {
  const call = records.length > 1 ? merged(records) : records[0];
  return overrulingVerdict(call)
    ? { ...call, outcome: 'unchecked', kinds: [], fields: [], warnings: undefined }
    : call;
}

/**
 * Merges a call's records into one. `others` may be summaries, as long as the best result among
 * them includes its text.
 */
export function wholeCall(
  { record, schema }: RecordedCall,
  others: readonly Mergeable[],
): RecordedCall {
  const call = others.length > 0 ? { ...record, ...merged([record, ...others]) } : record;
  const verdict = overrulingVerdict(call);
  return { schema, record: verdict ? withVerdict(call, verdict) : call };
}
