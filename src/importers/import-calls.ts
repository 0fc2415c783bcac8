import type { History } from '../history/history';
import { isLogged, type Call, type Ending } from '../history/record';
import { news, Twins } from '../history/twins';

/** How much text may wait to be written before reading pauses. */
const MAX_UNWRITTEN_LENGTH = 1_000_000;
const LENGTH_OF_FACTS = 1000;

export interface Sink {
  add(call: Call): unknown;
  end(id: string, ending: Ending): void;
}

/** Brings one log's calls into the history, so that a call that is known already appears once. */
export class CallImport {
  added = 0;
  known = 0;
  /** The record that each call of the log stands for, where that is another source's. */
  private readonly standsFor = new Map<string, string>();
  private readonly claimed = new Set<string>();

  constructor(private readonly history: History) {}

  /** No faster than the disk takes them. Can be called again as the log grows. */
  async take(
    calls: AsyncIterable<Call> | Iterable<Call>,
    sink: Sink = this.history,
  ): Promise<void> {
    const { history } = this;
    await history.catchUp();
    const twins = new Twins(history);
    let unwritten = 0;
    for await (const call of calls) {
      const { record } = call;
      const id =
        this.standsFor.get(record.id) ??
        history.summary(record.id)?.id ??
        (isLogged(record) ? (await twins.find(record, this.claimed))?.id : undefined);
      this.claimed.add(id ?? record.id);
      if (id === undefined) {
        sink.add(call);
        this.added++;
      } else await this.merge(id, call, sink);
      unwritten += record.raw.length + (record.result?.length ?? 0) + LENGTH_OF_FACTS;
      if (unwritten < MAX_UNWRITTEN_LENGTH) continue;
      await history.flush();
      unwritten = 0;
    }
    await history.flush();
  }

  private async merge(id: string, { record }: Call, sink: Sink): Promise<void> {
    this.known++;
    if (id !== record.id) this.standsFor.set(record.id, id);
    const known = await this.history.get(id);
    const ending = known && news(known.record, record);
    if (ending) sink.end(id, ending);
  }
}
