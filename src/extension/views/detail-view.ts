import type * as vscode from 'vscode';
import { detailOf } from '../../history/detail';
import type { History } from '../../history/history';
import { storiesOf } from '../../history/stories';
import type { Summary } from '../../history/summary';
import type { Action, Page } from '../../webview/protocol';
import { PageHost } from './page-host';

const NOTHING_SELECTED: Page = {
  type: 'empty',
  message: 'Select a call to see what the model sent.',
};

/** The one webview under the tree. It shows the selected call, or a replay of one. */
export class DetailView implements vscode.WebviewViewProvider {
  private host: PageHost | undefined;
  private page = NOTHING_SELECTED;
  /** The call that is shown or being loaded, and the state of its story at that time. */
  private subject: { id: string; state: string } | undefined;

  constructor(
    private readonly history: History,
    private readonly extensionUri: vscode.Uri,
    private readonly onAction: (action: Action) => void,
  ) {}

  get callId(): string | undefined {
    return this.page.type === 'replay' ? this.page.replay.id : this.subject?.id;
  }

  get isReplay(): boolean {
    return this.page.type === 'replay';
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.host = new PageHost(view.webview, 'side-bar', this.extensionUri, this.onAction);
    view.onDidDispose(() => (this.host = undefined));
    this.host.show(this.page);
  }

  storyOf(id: string): Summary[] {
    const request = this.history.summary(id)?.request;
    const stories = storiesOf(this.history.calls.filter((call) => call.request === request));
    return stories.find((story) => story.some((call) => call.id === id)) ?? [];
  }

  async showCall(id: string): Promise<void> {
    const story = this.storyOf(id);
    const subject = { id, state: story.map(({ fate }) => fate).join() };
    if (this.subject?.id === id && this.subject.state === subject.state) return;
    this.subject = subject;
    const call = await this.history.get(id);
    if (this.subject !== subject) return;
    if (call) this.render({ type: 'call', call: detailOf(call, story) });
    else this.showPage(NOTHING_SELECTED);
  }

  /** Picks up a result or a retry that has come since, or the call's deletion. */
  async refresh(): Promise<void> {
    if (this.subject) await this.showCall(this.subject.id);
  }

  showPage(page: Page): void {
    this.subject = undefined;
    this.render(page);
  }

  private render(page: Page): void {
    this.page = page;
    this.host?.show(page);
  }
}
