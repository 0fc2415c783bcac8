import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { asObject } from '../../../util/fields';
import { label } from '../plain-text';
import { schemaSourceOf, type SchemaSource } from './replay-uris';
import type { SingleReplay } from './single-replay';

const VIEW_TYPE = 'toolmend.replayTable';

/** Opens a table for each tool and schema, and brings the open ones back after a reload. */
export class BulkReplay implements vscode.Disposable {
  private readonly panels = new Map<string, vscode.WebviewPanel>();
  private readonly subscription = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, state) => Promise.resolve(this.restore(panel, state)),
  });

  constructor(
    private readonly history: History,
    private readonly single: SingleReplay,
    private readonly extensionUri: vscode.Uri,
  ) {}

  async open(tool: string, source: SchemaSource): Promise<void> {
    await vscode.window.showTextDocument(vscode.Uri.parse(source.uri), {
      viewColumn: vscode.ViewColumn.One,
      preview: false,
    });
    const open = this.panels.get(keyOf(tool, source));
    if (open) return open.reveal(vscode.ViewColumn.Two);
    const title = `Replay: ${label(tool, 40)}`;
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Two, {
      enableFindWidget: true,
    });
    this.fill(panel, tool, source);
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private restore(panel: vscode.WebviewPanel, state: unknown): void {
    const { tool, source: stored } = asObject(state);
    const source = schemaSourceOf(stored);
    if (typeof tool === 'string' && source) this.fill(panel, tool, source);
    else panel.dispose();
  }

  private fill(panel: vscode.WebviewPanel, tool: string, source: SchemaSource): void {
    const key = keyOf(tool, source);
    const { webview } = panel;
    const table = import('../on-demand').then(
      ({ ReplayTablePanel }) =>
        new ReplayTablePanel(
          { tool, source },
          this.history,
          webview,
          this.extensionUri,
          (callId) => void this.single.show({ callId, source }),
        ),
    );
    this.panels.set(key, panel);
    panel.onDidDispose(() => {
      void table.then((it) => it.dispose());
      this.panels.delete(key);
    });
  }
}

function keyOf(tool: string, { uri, toolName }: SchemaSource): string {
  return JSON.stringify([tool, uri, toolName]);
}
