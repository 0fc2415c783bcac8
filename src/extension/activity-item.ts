import * as vscode from 'vscode';
import type { Activity } from '../guard/guard';
import { formatSize } from '../history/wording';
import { label } from './plain-text';

/** Held calls show nothing in the chat, so the status bar says what is happening meanwhile. */
export class ActivityItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'toolmend.activity',
    vscode.StatusBarAlignment.Right,
  );
  private readonly textByRequest = new Map<string, string>();

  constructor() {
    this.item.name = 'Toolmend Activity';
    this.item.tooltip = "Toolmend holds tool calls until the model's reply is complete.";
    this.item.command = 'toolmend.calls.focus';
  }

  show(request: string, { tool, size, retry }: Activity, maxRetries: number): void {
    const parts = [
      label(tool, 40) || 'tool call',
      size > 0 && formatSize(size),
      retry > 0 && `retry ${retry} of ${maxRetries}`,
    ];
    this.textByRequest.set(request, `$(loading~spin) ${parts.filter(Boolean).join(', ')}`);
    this.refresh();
  }

  clear(request: string): void {
    if (this.textByRequest.delete(request)) this.refresh();
  }

  dispose(): void {
    this.item.dispose();
  }

  private refresh(): void {
    const text = [...this.textByRequest.values()].at(-1) ?? '';
    if (text === this.item.text) return;
    this.item.text = text;
    if (text === '') this.item.hide();
    else this.item.show();
  }
}
