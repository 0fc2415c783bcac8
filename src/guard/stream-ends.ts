import type { ReplyEnd } from '../model/reply';

/**
 * Tracks how a server ends replies that contain calls. A stream that just stops after a whole call
 * may have lost the next one, or may come from a server that never sends a finish reason.
 */
export class StreamEndTracker {
  private hasFinished = false;
  private hasStopped = false;

  /**
   * Whether the reply's calls can be taken as complete. Some servers never send a finish reason, so
   * a second unfinished reply is accepted if no reply has ever finished.
   */
  accepts({ stop, calls }: ReplyEnd): boolean {
    if (calls.length === 0) return true;
    if (stop !== 'unfinished') {
      this.hasFinished = true;
      return true;
    }
    const isUsual = this.hasStopped && !this.hasFinished;
    this.hasStopped = true;
    return isUsual;
  }
}
