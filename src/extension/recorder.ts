import * as vscode from 'vscode';
import { messageOf } from '../engine/words';
import type { History } from '../history/history';
import { logLine } from '../history/log-line';
import type { Call, CallRecord, Ending } from '../history/record';
import { isAlarming } from '../history/summary';
import { isWithin } from '../importers/follow/runtime-sessions';
import type { Unseen } from './views/unseen';

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}

export function workspacePath(): string | undefined {
  return workspaceFolders()[0];
}

/** Where every source reports a call as it happens. Nothing here can fail a chat. */
export class Recorder implements vscode.Disposable {
  private readonly recorded = new vscode.EventEmitter<CallRecord>();
  readonly onDidRecordCall = this.recorded.event;
  private readonly startedAt = Date.now();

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
      const call = this.history.summary(id);
      const wasAlarming = call && isAlarming(call);
      this.history.end(id, ending);
      // A second witness of the same problem does not make it unseen again.
      if (call && isAlarming(call) !== wasAlarming) this.unseen.consider(call);
    });
  }

  /** The hook writes to the history itself. Its calls are news here if they are this workspace's. */
  noteStored(record: CallRecord): void {
    const { source, time, workspace = '' } = record;
    if (
      source === 'hook' &&
      Date.parse(time) >= this.startedAt &&
      isWithin(workspace, workspaceFolders())
    ) {
      this.safely(() => this.announce(record));
    }
  }

  private announce(record: CallRecord): void {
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
