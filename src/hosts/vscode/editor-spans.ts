import * as vscode from 'vscode';
import type { History } from '../../history/history';
import type { CallRecord } from '../../model/call';
import { isOpen } from '../../model/result';
import { RESULT_TIMEOUT_MS } from '../../telemetry/live-spans';
import { SpanSender, type OtlpOptions } from '../../telemetry/span-sender';
import { messageOf } from '../../util/text';
import { label, notice } from './plain-text';

const CHECK_MS = 1000;

/**
 * Sends this window's calls as spans. It reads them from the history, where all sources' results
 * come together.
 */
export class EditorSpans {
  private readonly sender: SpanSender;
  /** When each call was announced, by its id. */
  private readonly waiting = new Map<string, number>();
  private readonly timer = setInterval(() => void this.sendReady(RESULT_TIMEOUT_MS), CHECK_MS);

  constructor(
    options: OtlpOptions,
    private readonly history: History,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.sender = new SpanSender(
      options,
      (message) => void vscode.window.showWarningMessage(notice(message)),
    );
  }

  add({ id }: CallRecord): void {
    this.waiting.set(id, Date.now());
  }

  async end(): Promise<void> {
    clearInterval(this.timer);
    await this.sendReady(0);
    await this.sender.flush();
    this.log.info(label(this.sender.summary, 300));
  }

  private async sendReady(timeoutMs: number): Promise<void> {
    for (const [id, since] of this.waiting) {
      const fate = this.history.summary(id)?.fate;
      if (fate && isOpen(fate) && Date.now() - since < timeoutMs) continue;
      this.waiting.delete(id);
      const call = await this.history
        .get(id)
        .catch((error: unknown) => this.log.error(messageOf(error)));
      if (call) this.sender.send(call.record);
    }
  }
}
