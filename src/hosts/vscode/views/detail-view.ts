import type * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { retryChainOf } from '../../../inspect/retry-chains';
import { isFailure, reasonOf } from '../../../model/reason';
import type { Summary } from '../../../model/summary';
import type { Action, Page } from '../../../ui/protocol';
import { workspaceFolders } from '../workspace';
import { PageHost } from './page-host';

const MAX_FOLLOWING = 40;

const NOTHING_SELECTED: Page = {
  type: 'empty',
  message: 'Select a call to see what the model sent.',
};

/** The one webview under the tree. It shows the selected call, or a replay of one. */
export class DetailView implements vscode.WebviewViewProvider {
  hasBeenShown = false;
  private host: PageHost | undefined;
  private page = NOTHING_SELECTED;
  /**
   * The call being shown or loaded, and the state of its retry chain, which is unset for a replay.
   */
  private subject: { id: string; state?: string } | undefined;

  constructor(
    private readonly history: History,
    private readonly extensionUri: vscode.Uri,
    private readonly onAction: (action: Action) => void,
  ) {}

  get callId(): string | undefined {
    return this.subject?.id;
  }

  get isReplay(): boolean {
    return this.subject !== undefined && this.subject.state === undefined;
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.hasBeenShown = true;
    this.host = new PageHost(view.webview, 'side-bar', this.extensionUri, this.onAction);
    view.onDidDispose(() => (this.host = undefined));
    this.host.show(this.page);
  }

  retryChainOf(id: string): Summary[] {
    return retryChainOf(this.history.calls, id, this.history.summary(id)?.request);
  }

  /** Returns the chat's calls after a failure, one of which may turn out to be the recovery. */
  private callsAfterFailure(id: string): Summary[] {
    const call = this.history.summary(id);
    if (call?.chat === undefined || !isFailure(reasonOf(call))) return [];
    return this.history.calls
      .filter((it) => it.chat === call.chat && it.time > call.time)
      .slice(0, MAX_FOLLOWING);
  }

  async showCall(id: string): Promise<void> {
    const shown = [...this.retryChainOf(id), ...this.callsAfterFailure(id)];
    const subject = { id, state: shown.map(({ fate, cause }) => `${fate} ${cause}`).join() };
    if (this.subject?.id === id && this.subject.state === subject.state) return;
    await this.load(subject, async () => {
      const call = await this.history.get(id);
      if (!call) return undefined;
      const { detailInHistory } = await import('../on-demand');
      const detail = await detailInHistory(call, this.history, workspaceFolders());
      return { type: 'call', call: detail };
    });
  }

  /** Reserves the view for a replay of the call, whose page is sent later. */
  startReplay(id: string): void {
    this.subject = { id };
  }

  showReplay(id: string, pageOf: () => Promise<Page | undefined>): Promise<void> {
    return this.load({ id }, pageOf);
  }

  /** Picks up a result or a retry that has come since, or the call's deletion. */
  async refresh(): Promise<void> {
    if (!this.subject) return;
    await this.history.load();
    const { subject } = this;
    if (!subject) return;
    if (!this.history.summary(subject.id)) this.showNothing();
    else if (!this.isReplay) await this.showCall(subject.id);
  }

  /** Loads a page. If several load at once, the one that was requested last is shown. */
  private async load(
    subject: { id: string; state?: string },
    pageOf: () => Promise<Page | undefined>,
  ): Promise<void> {
    this.subject = subject;
    const page = await pageOf();
    if (this.subject !== subject) return;
    if (page) this.render(page);
    else this.showNothing();
  }

  private showNothing(): void {
    this.subject = undefined;
    this.render(NOTHING_SELECTED);
  }

  private render(page: Page): void {
    this.page = page;
    this.host?.show(page);
  }
}
