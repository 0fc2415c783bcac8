import * as vscode from 'vscode';
import { History } from '../history/history';
import { ActivityItem } from './activity-item';
import { runDemo } from './demo/run-demo';
import { EndpointProvider } from './provider/endpoint-provider';
import { Rounds } from './rounds';
import { CallsTree } from './views/calls-tree';
import { DetailView } from './views/detail-view';

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Toolmend', { log: true });
  const history = new History();
  const activity = new ActivityItem();
  const rounds = new Rounds(history, activity, log);
  const tree = new CallsTree(history);
  const view = vscode.window.createTreeView('toolmend.calls', { treeDataProvider: tree });
  const detail = new DetailView(history, context.extensionUri, ({ id }) => void showCall(id));

  async function showCall(id?: string): Promise<void> {
    const call = history.calls.findLast((it) => (id ? it.id === id : it.outcome !== 'valid'));
    await vscode.commands.executeCommand('toolmend.detail.focus');
    if (call) await view.reveal(call);
  }

  context.subscriptions.push(
    log,
    activity,
    view,
    view.onDidChangeSelection(({ selection: [call] }) => call && detail.show(call.id)),
    history.onChange(() => {
      tree.refresh();
      detail.refresh();
    }),
    vscode.window.registerWebviewViewProvider('toolmend.detail', detail),
    vscode.lm.registerLanguageModelChatProvider('toolmend', new EndpointProvider(rounds)),
    vscode.commands.registerCommand('toolmend.showCall', showCall),
    vscode.commands.registerCommand('toolmend.runDemo', async () => {
      await vscode.commands.executeCommand('toolmend.calls.focus');
      await runDemo(rounds);
      await showCall();
    }),
  );
}
