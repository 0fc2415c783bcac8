import type { CallSink, Observation } from '../model/call';
import type { CallResult } from '../model/result';
import { messageOf } from '../util/text';
import { throttle } from '../util/throttle';
import type { Limits } from './folder';
import { readSharedLimits } from './shared-limits';
import { HistoryWriter } from './writer';

const WRITE_DELAY_MS = 50;

/** Writes to the history in batches, for a host that never reads it. */
export class HistoryQueue implements CallSink {
  private readonly writer: HistoryWriter;
  private readonly waiting: Observation[] = [];
  private hasFailed = false;
  private writing = Promise.resolve();
  private readonly schedule = throttle(WRITE_DELAY_MS, () => this.flush());

  constructor(
    private readonly folder: string,
    private readonly limits: Limits,
    private readonly onError: (message: string) => void,
  ) {
    this.writer = new HistoryWriter(folder);
  }

  add(change: Observation): void {
    if (!this.limits.enabled) return;
    this.waiting.push(change);
    this.schedule();
  }

  addResult(id: string, result: CallResult): void {
    this.add({ id, result });
  }

  flush(): Promise<void> {
    return (this.writing = this.writing.then(() => this.write()));
  }

  private async write(): Promise<void> {
    const changes = this.waiting.splice(0);
    try {
      if (changes.length === 0) return;
      const limits = await readSharedLimits(this.folder, this.limits);
      if (limits.enabled) await this.writer.append(changes, limits);
      this.hasFailed = false;
    } catch (error) {
      if (!this.hasFailed) this.onError(`The history could not be written: ${messageOf(error)}`);
      this.hasFailed = true;
    }
  }
}
