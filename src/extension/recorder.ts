import * as vscode from 'vscode';
import { messageOf } from '../engine/words';
import type { History } from '../history/history';
import { logLine } from '../history/log-line';
import type { Call, CallRecord, Ending } from '../history/record';
import type { Unseen } from './views/unseen';

export function workspacePath(): string | undefined {
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
}

/** Where every source reports a call as it happens. Nothing here can fail a chat. */
export class Recorder implements vscode.Disposable {
  private readonly recorded = new vscode.EventEmitter<CallRecord>();
  readonly onDidRecordCall = this.recorded.event;

  constructor(
    private readonly history: History,
    private readonly unseen: Unseen,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  add(call: Call): void {
    this.safely(() => {
      if (this.history.add(call)) this.announce(call.record);
    });
  }

  end(id: string, ending: Ending): void {
    this.safely(() => {
      this.history.end(id, ending);
      this.unseen.consider({ id, outcome: 'valid', fate: ending.fate });
    });
  }

  /** For a call that is in the history already. */
  announce(record: CallRecord): void {
    this.log.info(logLine(record));
    this.unseen.consider(record);
    // A copy, since the repaired input is also the object that goes to the tool.
    this.recorded.fire(structuredClone(record));
  }

  safely(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.log.error(`A call could not be recorded: ${messageOf(error)}`);
    }
  }

  dispose(): void {
    this.recorded.dispose();
  }
}
