/** The interval between keep-alive events, which is well below every agent's timeout. */
export const KEEP_ALIVE_MS = 5000;
const HIGH_WATER_LENGTH = 64 * 1024;

/** The stream to the client. What is written between two flushes goes out as one chunk. */
export class Outbox implements AsyncIterable<Uint8Array> {
  private pending = '';
  private isClosed = false;
  private failure: { readonly reason: unknown } | undefined;
  private onFlush: (() => void) | undefined;
  private onRoom: (() => void) | undefined;
  private readonly idle: NodeJS.Timeout;

  constructor(onIdle: () => void) {
    this.idle = setInterval(() => {
      if (this.isFull) return;
      onIdle();
      this.flush();
    }, KEEP_ALIVE_MS).unref();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    while (this.pending !== '' || !this.isClosed) {
      if (this.pending === '') await new Promise<void>((resolve) => (this.onFlush = resolve));
      else yield this.take();
    }
    if (this.failure) throw this.failure.reason;
  }

  readonly write = (text: string): void => {
    if (!this.isClosed) this.pending += text;
  };

  flush(): void {
    if (this.pending !== '' || this.isClosed) this.onFlush?.();
  }

  /** Flushes, and waits for a slow client. */
  async drain(): Promise<void> {
    this.flush();
    if (this.isFull) await new Promise<void>((resolve) => (this.onRoom = resolve));
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.idle);
    this.flush();
    this.onRoom?.();
  }

  abort(reason: unknown): void {
    [this.pending, this.failure] = ['', { reason }];
    this.close();
  }

  private get isFull(): boolean {
    return this.pending.length >= HIGH_WATER_LENGTH;
  }

  private take(): Uint8Array {
    const bytes = Buffer.from(this.pending);
    this.pending = '';
    if (!this.isClosed) this.idle.refresh();
    this.onRoom?.();
    return bytes;
  }
}
