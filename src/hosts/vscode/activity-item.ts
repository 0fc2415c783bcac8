import * as vscode from 'vscode';
import type { Activity } from '../../guard/round';
import { describeSilence } from '../../upstream/silence';
import { formatSize } from '../../util/quantities';
import { label } from './plain-text';

const HOLDING = "Toolmend holds tool calls until the model's reply is complete.";
const SILENT =
  'The model has sent nothing for a while. Its server may be loading it, reading a long prompt, or stuck. Cancel the request to stop waiting.';

export interface RoundStatus {
  readonly model: string;
  readonly maxRetries: number;
  readonly activity?: Activity;
  readonly silentSeconds: number;
}

/**
 * Held calls and a silent model show nothing in the chat, so the status bar says what is happening.
 */
export class ActivityItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'toolmend.activity',
    vscode.StatusBarAlignment.Right,
  );
  private readonly statusByRequest = new Map<object, RoundStatus>();

  constructor() {
    this.item.name = 'Toolmend Activity';
    this.item.command = 'toolmend.calls.focus';
  }

  show(request: object, status: RoundStatus): void {
    if (status.activity || status.silentSeconds > 0) this.statusByRequest.set(request, status);
    else this.statusByRequest.delete(request);
    this.refresh();
  }

  clear(request: object): void {
    if (this.statusByRequest.delete(request)) this.refresh();
  }

  dispose(): void {
    this.item.dispose();
  }

  private refresh(): void {
    const status = [...this.statusByRequest.values()].at(-1);
    const text = status ? textOf(status) : '';
    if (text === this.item.text) return;
    this.item.text = text;
    this.item.tooltip = status?.silentSeconds ? SILENT : HOLDING;
    if (status) this.item.show();
    else this.item.hide();
  }
}

function textOf({ model, maxRetries, activity, silentSeconds }: RoundStatus): string {
  const { size = 0, retry = 0 } = activity ?? {};
  const parts = [
    activity ? label(activity.tool, 40) || 'tool call' : label(model, 40),
    size > 0 && formatSize(size),
    retry > 0 && `retry ${retry} of ${maxRetries}`,
    silentSeconds > 0 && describeSilence(silentSeconds),
  ];
  return `$(loading~spin) ${parts.filter(Boolean).join(', ')}`;
}
