import * as vscode from 'vscode';
import type { History } from '../../history/history';
import type { CallRecord } from '../../history/record';
import { statusOf, TONE_ICONS, toneOf } from '../../history/wording';
import { label } from '../plain-text';

export class CallsTree implements vscode.TreeDataProvider<CallRecord> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly history: History) {}

  refresh(): void {
    this.changed.fire();
  }

  getChildren(parent?: CallRecord): CallRecord[] {
    return parent ? [] : this.history.calls.toReversed();
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(call: CallRecord): vscode.TreeItem {
    return {
      id: call.id,
      label: label(call.tool),
      description: `${statusOf(call)} · ${label(call.model)}`,
      iconPath: new vscode.ThemeIcon(TONE_ICONS[toneOf(call)]),
    };
  }
}
