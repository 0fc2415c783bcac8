import * as vscode from 'vscode';
import type { History } from '../../history/history';
import { logLine } from '../../inspect/log-line';
import { isAlarming } from '../../inspect/status';
import type { CallRecord, CallSink, RecordedCall, Source } from '../../model/call';
import { summaryOfCall, wholeCall, withResult } from '../../model/fold';
import type { CallResult } from '../../model/result';
import { isWithin } from '../../util/files';
import type { Unseen } from './views/unseen';
import { workspaceFolders } from './workspace';

const SELF_STORING: readonly Source[] = ['hook', 'gateway', 'mcp'];

/**
 * Adds a call that is happening now to the history, and to the log, the badge and the API's event.
 */
export class LiveCalls implements CallSink, vscode.Disposable {
  private readonly recorded = new vscode.EventEmitter<CallRecord>();
  readonly onDidRecordCall = this.recorded.event;
  private readonly startedAt = Date.now();

  constructor(
    private readonly history: History,
    private readonly unseen: Unseen,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  add(call: RecordedCall): void {
    // The history passes each new call to `noteStored`, also those of this window's own gateway.
    if (!this.history.add(call) || this.isAnnouncedOnceStored(call.record)) return;
    const summary = this.history.record(call.record.id);
    this.announce(
      summary ? withResult(call.record, { ...summary, result: call.record.result }) : call.record,
    );
  }

  addResult(id: string, result: CallResult): void {
    const before = this.history.summary(id);
    const wasAlarming = before && isAlarming(before);
    this.history.addResult(id, result);
    this.reconsider(id, wasAlarming);
  }

  /**
   * Announces this workspace's new calls that the hook, a gateway or an MCP proxy stored itself.
   */
  noteStored(record: CallRecord): void {
    if (this.isAnnouncedOnceStored(record)) this.announce(record);
  }

  private isAnnouncedOnceStored({ source, time, workspace }: CallRecord): boolean {
    return (
      workspace !== undefined &&
      SELF_STORING.includes(source) &&
      Date.parse(time) >= this.startedAt &&
      isWithin(workspace, workspaceFolders())
    );
  }

  private announce(record: CallRecord): void {
    const [other, ...more] =
      this.history.recordsOf(record.id)?.filter(({ id }) => id !== record.id) ?? [];
    this.reconsider(record.id, other && isAlarming(summaryOfCall([other, ...more])));
    if (other) return;
    const { record: shown } = wholeCall({ record, schema: undefined }, []);
    this.log.info(logLine(shown));
    // Listeners get a copy, since the repaired input is also the object that goes to the tool.
    this.recorded.fire(structuredClone(shown));
  }

  /**
   * Updates the badge for a call. A problem that a second source reports does not become unseen
   * again.
   */
  private reconsider(id: string, wasAlarming = false): void {
    const call = this.history.summary(id);
    if (!call || isAlarming(call) === wasAlarming) return;
    if (wasAlarming) this.unseen.drop((it) => this.history.summary(it)?.id === call.id);
    else this.unseen.add(call.id);
  }

  dispose(): void {
    this.recorded.dispose();
  }
}
