/** How long a pause must last before it is reported. */
const NOTICE_AFTER_S = 10;

/**
 * Reports every second how long a model has been silent, and 0 when it resumes. A server's
 * keep-alive lines do not count, since the user never sees them.
 */
export class SilenceTimer {
  private heardAt = performance.now();
  private isSilent = false;
  private readonly ticks = setInterval(() => this.tick(), 1000).unref();

  constructor(private readonly onSilence: (seconds: number) => void) {}

  readonly reset = (): void => {
    this.heardAt = performance.now();
    if (this.isSilent) this.onSilence(0);
    this.isSilent = false;
  };

  async *watch<T>(events: AsyncIterable<T>): AsyncGenerator<T> {
    for await (const event of events) {
      this.reset();
      yield event;
    }
  }

  stop(): void {
    clearInterval(this.ticks);
  }

  private tick(): void {
    const seconds = Math.round((performance.now() - this.heardAt) / 1000);
    if (seconds < NOTICE_AFTER_S) return;
    this.isSilent = true;
    this.onSilence(seconds);
  }
}

export function describeSilence(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  return `silent for ${minutes > 0 ? `${minutes} min ` : ''}${seconds % 60} s`;
}
