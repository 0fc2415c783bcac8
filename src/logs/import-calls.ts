import { factsOf, lengthOf } from '../history/changes';
import type { History } from '../history/history';
import type { CallRecord, CallSink, Observation, RecordedCall } from '../model/call';
import { addsTo, mergeResults, type CallResult } from '../model/result';
import { isCopy } from '../model/same-call';
import { summaryOf } from '../model/summary';
import { hashOf } from '../util/hash';

/** How much text may wait to be written before reading pauses. */
const MAX_UNWRITTEN_LENGTH = 1_000_000;

/** Brings one log's records into the history, without those that it has already. */
export class CallImport {
  /** How many calls were new, and how many were already known from some record. */
  added = 0;
  known = 0;
  /** Maps a record's id in the log to its id in the history, if the original was taken. */
  private readonly renamed = new Map<string, string>();
  /** The records that were added since the last count. */
  private readonly uncounted = new Set<string>();

  constructor(private readonly history: History) {}

  /**
   * Imports changes no faster than the disk can write them, and can be called again as the log
   * grows. `sinkFor` returns where a call of a given time goes, or undefined to skip it.
   */
  async take(
    changes: AsyncIterable<Observation> | Iterable<Observation>,
    sinkFor: (time: number) => CallSink | undefined = () => this.history,
  ): Promise<void> {
    const { history } = this;
    await history.catchUp();
    let unwritten = 0;
    try {
      for await (const change of changes) {
        const time =
          'result' in change
            ? history.record(this.idFor(change.id))?.time
            : Date.parse(factsOf(change).time);
        const sink = time === undefined ? undefined : sinkFor(time);
        if (!sink) continue;
        if ('record' in change) await this.takeRecord(change, sink);
        else if ('note' in change) history.addNote(change.note);
        else await this.takeResult(this.idFor(change.id), change.result, sink);
        unwritten += lengthOf(change);
        if (unwritten < MAX_UNWRITTEN_LENGTH) continue;
        await this.flush();
        unwritten = 0;
      }
    } finally {
      await this.flush();
    }
  }

  private async takeRecord({ record: given, schema }: RecordedCall, sink: CallSink): Promise<void> {
    const record = this.withFreeId(given);
    if (this.history.record(record.id)) {
      this.known++;
      await this.takeResult(record.id, record, sink);
    } else {
      sink.add({ record, schema });
      this.uncounted.add(record.id);
    }
  }

  private async takeResult(id: string, result: CallResult, sink: CallSink): Promise<void> {
    const known = (await this.history.readRecord(id))?.record;
    if (known && addsTo(known, result)) sink.addResult(id, mergeResults(known, result));
  }

  /** Gives a record a new, deterministic id if its own is taken, since scripted files reuse ids. */
  private withFreeId(record: CallRecord): CallRecord {
    const { id: given, time, tool, raw, model, request, retryOf } = record;
    const holder = this.history.record(given);
    const isTaken = holder && !isCopy(holder, summaryOf(record));
    const id = isTaken ? hashOf(JSON.stringify([given, time, tool, raw, model])) : given;
    if (isTaken) this.renamed.set(given, id);
    else this.renamed.delete(given);
    if (!isTaken && !retryOf) return record;
    return {
      ...record,
      id,
      request: request === given ? id : request,
      retryOf: retryOf && this.idFor(retryOf),
    };
  }

  private idFor(id: string): string {
    return this.renamed.get(id) ?? id;
  }

  /** Counts the new calls and then flushes, because writing may delete the oldest calls. */
  private flush(): Promise<void> {
    for (const id of this.uncounted) {
      const records = this.history.recordsOf(id);
      const isNew =
        !records || (records[0].id === id && records.every((it) => this.uncounted.has(it.id)));
      this[isNew ? 'added' : 'known']++;
    }
    this.uncounted.clear();
    return this.history.flush();
  }
}
