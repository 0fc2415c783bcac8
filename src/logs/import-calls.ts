import { reviseResult } from '../agents/stored-results';
import { lengthOf, type Change } from '../history/changes';
import type { History } from '../history/history';
import {
  isLogged,
  type CallRecord,
  type CallResult,
  type CallSink,
  type RecordedCall,
} from '../model/call';
import type { Summary } from '../model/summary';
import { distinctId, DuplicateFinder, isSameCall, mergeResult } from './duplicates';

/** How much text may wait to be written before reading pauses. */
const MAX_UNWRITTEN_LENGTH = 1_000_000;

/** Brings one log's calls into the history, so that a call that is known already appears once. */
export class CallImport {
  added = 0;
  known = 0;
  /** The record that an id of the log stands for, where that has another id. */
  private readonly standsFor = new Map<string, string>();
  private readonly duplicates: DuplicateFinder;

  constructor(private readonly history: History) {
    this.duplicates = new DuplicateFinder(history);
  }

  /**
   * No faster than the disk takes them. Can be called again as the log grows.
   *
   * @param sinkFor Where a call of this time goes, if anywhere.
   */
  async take(
    changes: AsyncIterable<Change> | Iterable<Change>,
    sinkFor: (time: number) => CallSink | undefined = () => this.history,
  ): Promise<void> {
    const { history } = this;
    await history.catchUp();
    let unwritten = 0;
    for await (const change of changes) {
      const time =
        'record' in change
          ? Date.parse(change.record.time)
          : history.summary(this.idFor(change.id))?.time;
      const sink = time === undefined ? undefined : sinkFor(time);
      if (!sink) continue;
      if ('record' in change) await this.takeCall(change, sink);
      else await this.merge(this.idFor(change.id), change.result, sink);
      unwritten += lengthOf(change);
      if (unwritten < MAX_UNWRITTEN_LENGTH) continue;
      await history.flush();
      unwritten = 0;
    }
    await history.flush();
  }

  private async takeCall({ record: sent, schema }: RecordedCall, sink: CallSink): Promise<void> {
    const record = await this.withOwnIds(sent);
    const known = this.history.summary(record.id) ?? (await this.findDuplicate(record));
    const id = known?.id ?? record.id;
    this.duplicates.claim(id);
    if (id === sent.id) this.standsFor.delete(id);
    else this.standsFor.set(sent.id, id);
    if (known) {
      this.known++;
      await this.merge(id, record, sink);
    } else {
      this.added++;
      sink.add({ record, schema });
    }
  }

  /** The record under another id, if a different call has its own. */
  private async withOwnIds(record: CallRecord): Promise<CallRecord> {
    const holder = await this.history.getRecord(record.id);
    const isTaken = holder && !isSameCall(holder, record);
    if (!isTaken && !record.retryOf) return record;
    const id = isTaken ? distinctId(record) : record.id;
    const request = record.request === record.id ? id : record.request;
    return { ...record, id, request, retryOf: record.retryOf && this.idFor(record.retryOf) };
  }

  private async findDuplicate(record: CallRecord): Promise<Summary | undefined> {
    if (!isLogged(record)) return undefined;
    // A growing log reports a call again when its result has come.
    const earlier = this.history.summary(this.standsFor.get(record.id) ?? '');
    return earlier ?? this.duplicates.find(record);
  }

  private idFor(id: string): string {
    return this.standsFor.get(id) ?? id;
  }

  private async merge(id: string, result: CallResult, sink: CallSink): Promise<void> {
    const known = await this.history.get(id);
    const merged = known && mergeResult(known.record, reviseResult(known.record, result));
    if (merged) sink.addResult(id, merged);
  }
}
