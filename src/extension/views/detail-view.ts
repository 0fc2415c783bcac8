import type * as vscode from 'vscode';
import { detailOf } from '../../history/detail';
import type { History } from '../../history/history';
import { storiesOf } from '../../history/stories';
import { PageHost, type Action } from './page-host';

/** The one webview under the tree, which shows the selected call. */
export class DetailView implements vscode.WebviewViewProvider {
  private host: PageHost | undefined;
  private id: string | undefined;

  constructor(
    private readonly history: History,
    private readonly extensionUri: vscode.Uri,
    private readonly onAction: (action: Action) => void,
  ) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    this.host = new PageHost(view.webview, this.extensionUri, this.onAction);
    view.onDidDispose(() => (this.host = undefined));
    this.refresh();
  }

  show(id: string): void {
    this.id = id;
    this.refresh();
  }

  refresh(): void {
    const call = this.id === undefined ? undefined : this.history.get(this.id);
    const story = storiesOf(this.history.calls).find((it) => it.some(({ id }) => id === this.id));
    this.host?.show(
      call
        ? { type: 'call', call: detailOf(call, story ?? []) }
        : { type: 'empty', message: 'Select a call to see what the model sent.' },
    );
  }
}
