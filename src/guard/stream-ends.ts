import type { ReplyEnd } from '../model/reply';

/**
 * What is known of how a model's server ends its replies with calls. A stream that just stops after
 * a whole call may have lost the next one, or may come from a server that never says it has finished.
 */
export class StreamEndTracker {
  private hasFinished = false;
  private hasStopped = false;

  /** Whether these are all the calls that were meant. Stopping twice, and never finishing, is the server's way. */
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
