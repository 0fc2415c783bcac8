import { LRUCache } from 'lru-cache';
import { diagnose } from '../diagnose/diagnose';
import type { CallSink } from '../model/call';
import { withResult } from '../model/fold';
import { isOpen, type CallResult } from '../model/result';
import type { TracedCall } from '../session/recorder';
import type { SpanSender } from './span-sender';

/** After this, a call is sent with its result unknown. */
export const RESULT_TIMEOUT_MS = 15 * 60_000;
const MAX_WAITING = 5000;
/** This limit counts the characters of the calls' arguments. */
const MAX_WAITING_SIZE = 16_000_000;

/** Passes calls on to a sink, and sends each as a span once its result is known. */
export class LiveSpans implements CallSink {
  private readonly waiting = new LRUCache<string, { call: TracedCall }>({
    max: MAX_WAITING,
    maxSize: MAX_WAITING_SIZE,
    sizeCalculation: ({ call }) => Math.min(call.record.raw.length + 1, MAX_WAITING_SIZE),
    ttl: RESULT_TIMEOUT_MS,
    ttlAutopurge: true,
    dispose: ({ call: { record, traceparent } }) =>
      this.sender.send(diagnose(record, record), traceparent),
  });

  constructor(
    private readonly sink: CallSink,
    private readonly sender: SpanSender,
  ) {}

  add(call: TracedCall): void {
    this.sink.add(call);
    this.waiting.set(call.record.id, { call });
    if (!isOpen(call.record.fate)) this.waiting.delete(call.record.id);
  }

  addResult(id: string, result: CallResult): void {
    this.sink.addResult(id, result);
    const entry = this.waiting.peek(id);
    if (!entry) return;
    entry.call = { ...entry.call, record: withResult(entry.call.record, result) };
    if (!isOpen(result.fate)) this.waiting.delete(id);
  }

  /** Sends the calls that still wait, too. */
  async end(): Promise<void> {
    while (this.waiting.pop()) await this.sender.pace();
    await this.sender.flush();
  }
}
