import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import type { Action } from '../../../ui/protocol';
import { lazy } from '../../../util/lazy';
import type { InspectorController } from './inspector-controller';

const VIEW_TYPE = 'toolmend.inspector';

/** The inspector's editor tab. Its contents are loaded when it first opens. */
export class InspectorPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private readonly controller: () => Promise<InspectorController>;
  private readonly subscription = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, state) => this.attach(panel, state),
  });

  constructor(history: History, extensionUri: vscode.Uri, onAction: (action: Action) => void) {
    this.controller = lazy(
      async () =>
        new (await import('../on-demand')).InspectorController(history, extensionUri, onAction),
    );
  }

  /** Opens the inspector. Without a state, one that already shows real calls stays as it is. */
  async open(state?: { readonly isDemo: true }): Promise<void> {
    if (!this.panel)
      return this.attach(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Toolmend Inspector', vscode.ViewColumn.Active),
        state,
      );
    this.panel.reveal();
    const controller = await this.controller();
    if (state ?? controller.isOnDemo) await controller.show(state);
  }

  async refresh(): Promise<void> {
    if (this.panel) await (await this.controller()).refresh();
  }

  async saveReport(target: unknown): Promise<void> {
    await (await this.controller()).saveReport(target);
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private async attach(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    // A tab from before a reload is restored only when it is first shown.
    this.panel?.dispose();
    this.panel = panel;
    panel.onDidDispose(() => (this.panel = this.panel === panel ? undefined : this.panel));
    const controller = await this.controller();
    if (this.panel === panel) await controller.attach(panel, state);
  }
}
