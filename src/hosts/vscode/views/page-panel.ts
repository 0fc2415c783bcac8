import * as vscode from 'vscode';
import type { Action, Page } from '../../../ui/protocol';
import { PageHost } from './page-host';

/** A page in the editor area, opened on first use and then reused. */
export class PagePanel implements vscode.Disposable {
  private open: { panel: vscode.WebviewPanel; host: PageHost } | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly onAction: (action: Action) => void,
  ) {}

  get shown(): Page | undefined {
    return this.open?.host.page;
  }

  show(title: string, page: Page): void {
    const viewColumn = vscode.ViewColumn.Active;
    if (!this.open) {
      const panel = vscode.window.createWebviewPanel('toolmend.page', title, viewColumn, {
        enableFindWidget: true,
      });
      this.open = {
        panel,
        host: new PageHost(panel.webview, 'editor', this.extensionUri, this.onAction),
      };
      panel.onDidDispose(() => (this.open = undefined));
    }
    this.open.panel.title = title;
    this.open.panel.reveal(viewColumn);
    this.open.host.show(page);
  }

  dispose(): void {
    this.open?.panel.dispose();
  }
}
