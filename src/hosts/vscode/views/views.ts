import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import type { Filter } from '../../../inspect/filter';
import { isProblem } from '../../../inspect/status';
import type { Action } from '../../../ui/protocol';
import { throttle } from '../../../util/throttle';
import { CallsTree } from './calls-tree';
import { DetailView } from './detail-view';
import { InspectorPanel } from './inspector-panel';
import type { Unseen } from './unseen';

/** Keeps the tree, the detail view, the inspector and the badge in step with each other. */
export class Views implements vscode.Disposable {
  readonly tree: CallsTree;
  readonly detail: DetailView;
  readonly inspector: InspectorPanel;
  private readonly subscriptions: vscode.Disposable;
  private isSelectionUnknown = false;

  constructor(
    private readonly history: History,
    private readonly unseen: Unseen,
    extensionUri: vscode.Uri,
  ) {
    const onAction = (action: Action): void => void this.perform(action);
    this.tree = new CallsTree(
      history,
      () => void import('../on-demand').then((it) => it.offerFoundLogs()),
    );
    this.detail = new DetailView(history, extensionUri, onAction);
    this.inspector = new InspectorPanel(history, extensionUri, onAction);
    unseen.showOn(this.tree.view);
    const forgetUnlistedSoon = throttle(1500, () => this.forgetUnlisted());
    // Calls may have aged out while the window was closed.
    forgetUnlistedSoon();
    this.subscriptions = vscode.Disposable.from(
      this.inspector,
      this.tree,
      vscode.window.registerWebviewViewProvider('toolmend.detail', this.detail),
      this.tree.view.onDidChangeSelection(() => this.showSelected()),
      this.tree.onDidList(() => this.isSelectionUnknown && this.showSelected()),
      vscode.commands.registerCommand('toolmend.showSelected', () => this.showSelected()),
      history.onChange(throttle(100, () => this.detail.refresh())),
      history.onChange(forgetUnlistedSoon),
      history.onChange(throttle(1000, () => this.inspector.refresh())),
    );
  }

  /**
   * Shows a call. Without an id, it shows the newest problem, or else the newest call with a note.
   */
  async showCall(id?: string): Promise<void> {
    const { history } = this;
    await history.load();
    await this.forgetUnlisted();
    const wanted =
      history.summary(id ?? '') ??
      history.calls.findLast((it) => it.source !== 'doctor' && isProblem(it));
    const call = wanted ?? history.calls.at(-1);
    await vscode.commands.executeCommand('toolmend.detail.focus');
    if (!wanted) void sayNoProblem(call !== undefined);
    if (!call) return;
    await this.select(call.id);
    await this.tree.reveal(call.id);
  }

  async showFiltered(filter: Filter): Promise<void> {
    this.tree.setFilter(filter);
    await vscode.commands.executeCommand('toolmend.calls.focus');
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Removes from the badge the calls that have been deleted, and those of an earlier window's demo. */
  private async forgetUnlisted(): Promise<void> {
    if (this.unseen.isEmpty) return;
    await this.history.load();
    this.unseen.drop((id) => {
      const call = this.history.summary(id);
      return !call || (call.source === 'demo' && !this.tree.showsDemo);
    });
  }

  private async showSelected(): Promise<void> {
    const [row] = this.tree.view.selection;
    // During a refresh the editor cannot say which row was clicked, so it is asked again afterwards.
    this.isSelectionUnknown = !row;
    if (row?.callId) await this.select(row.callId);
  }

  private async select(id: string): Promise<void> {
    const chain = this.detail.retryChainOf(id);
    this.unseen.drop((it) => chain.some((call) => call.id === this.history.summary(it)?.id));
    await this.detail.showCall(id);
  }

  private async perform(action: Action): Promise<void> {
    if (action.type === 'command')
      await vscode.commands.executeCommand(`toolmend.${action.command}`, action.id);
    else if (action.type === 'copy')
      await vscode.commands.executeCommand('toolmend.copy', action.id, action.part);
    else if (action.type === 'select') await this.select(action.id);
  }
}

async function sayNoProblem(hasCalls: boolean): Promise<void> {
  const message = hasCalls
    ? 'No recorded call has a problem, so this is the newest call. The demo has some to look at.'
    : 'No call has been recorded yet, so there is no problem to show. The demo has some to look at.';
  if (await vscode.window.showInformationMessage(message, 'Run Demo'))
    await vscode.commands.executeCommand('toolmend.runDemo');
}
