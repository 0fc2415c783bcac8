import * as vscode from 'vscode';
import { subjectTextOf } from '../../../diagnose/recovery/recovery';
import type { History } from '../../../history/history';
import { ChatCache, lessonFinder } from '../../../inspect/inspector/chat-data';
import { FIRST_STATE, type InspectorData } from '../../../inspect/inspector/data';
import { changedState, readState } from '../../../inspect/inspector/read-state';
import { inspectorViewOf } from '../../../inspect/inspector/view';
import { detailInHistory } from '../../../inspect/stored-detail';
import { isReal } from '../../../model/call';
import type { Action } from '../../../ui/protocol';
import { lazy } from '../../../util/lazy';
import { hasOlderLogs } from '../commands/found-logs';
import { changeLesson } from '../commands/lessons';
import { showingErrors } from '../commands/register';
import { saveReport } from '../commands/save-report';
import { demoHistory } from '../demo/demo-history';
import { workspaceFolders } from '../workspace';
import { PageHost } from './page-host';

/** Answers the inspector's page from the history. */
export class InspectorController {
  private open: { readonly panel: vscode.WebviewPanel; readonly host: PageHost } | undefined;
  private state = FIRST_STATE;
  private readonly cache = new ChatCache();
  private readonly demo = lazy(demoHistory);
  /** The cached data, which is dropped when the history changes. */
  private data: { readonly isDemo: boolean; readonly value: InspectorData } | undefined;
  /** Listing the logs is slow, so it is done once each time that the inspector opens. */
  private olderLogs: Promise<boolean> | undefined;
  private turn = 0;

  constructor(
    private readonly history: History,
    private readonly extensionUri: vscode.Uri,
    private readonly onAction: (action: Action) => void,
  ) {}

  get isOnDemo(): boolean {
    return this.state.isDemo === true;
  }

  async attach(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    const host = new PageHost(
      panel.webview,
      'editor',
      this.extensionUri,
      (action) => void showingErrors(() => this.perform(action)),
    );
    [this.open, this.data, this.olderLogs] = [{ panel, host }, undefined, undefined];
    panel.onDidDispose(() => {
      if (this.open?.panel === panel) [this.open, this.data] = [undefined, undefined];
    });
    panel.onDidChangeViewState(() => void (this.data ?? this.show(this.state)));
    await this.show(state);
  }

  /** Redraws the inspector. A hidden tab waits until it is shown. */
  async refresh(): Promise<void> {
    this.data = undefined;
    if (this.open?.panel.visible) await this.show(this.state);
  }

  async show(given: unknown): Promise<void> {
    const [state, turn] = [(this.state = readState(given)), ++this.turn];
    await this.history.load();
    const { calls } = this.history;
    const [hasReal, hasDemo] = [calls.some(isReal), calls.some(({ source }) => source === 'demo')];
    const isDemo = hasDemo && (state.isDemo === true || !hasReal);
    const view =
      hasReal || hasDemo ? await inspectorViewOf(this.dataFor(isDemo), state) : undefined;
    const offersImport =
      hasReal &&
      !isDemo &&
      !calls.some(({ source }) => source === 'imported') &&
      (await (this.olderLogs ??= hasOlderLogs(calls)));
    // A slow search must not replace the answer to a later one.
    if (turn !== this.turn) return;
    this.open?.host.show({
      type: 'inspector',
      state: { ...this.state, isDemo },
      view,
      canSwitch: hasReal && hasDemo,
      offersImport,
    });
  }

  async saveReport(target: unknown): Promise<void> {
    await this.history.load();
    const isDemo = this.open !== undefined && this.data?.isDemo === true;
    if (!this.open) this.data = undefined;
    const filter = this.open ? this.state.filter : {};
    await saveReport(
      this.dataFor(isDemo),
      filter,
      this.sourceOf(isDemo),
      this.extensionUri,
      target,
    );
  }

  private async perform(action: Action): Promise<void> {
    if (action.type === 'inspect') {
      // The palette's commands act on the selected call, so an opened call is selected too.
      const { call } = action.change;
      if (typeof call === 'string') this.onAction({ type: 'select', id: call });
      await this.show(changedState(this.state, action.change));
    } else if (action.type === 'select') this.select(action.id);
    else if (action.type === 'run')
      await vscode.commands.executeCommand(`toolmend.${action.command}`);
    else if (action.type === 'lesson') {
      await changeLesson(this.history, action.id, action.action);
      await this.refresh();
    } else this.onAction(action);
  }

  /** Remembers the selected row for a reload. The page has already drawn it. */
  private select(row: string): void {
    this.state = { ...this.state, row };
    const host = this.open?.host;
    if (host?.page?.type === 'inspector')
      host.page = { ...host.page, state: { ...host.page.state, row } };
  }

  /** The demo's earlier weeks are in a history of their own, which is never stored. */
  private sourceOf(isDemo: boolean): (id: string) => History {
    return (id) => (isDemo && this.demo().summary(id) ? this.demo() : this.history);
  }

  private dataFor(isDemo: boolean): InspectorData {
    if (this.data?.isDemo === isDemo) return this.data.value;
    const { history } = this;
    const calls = isDemo
      ? [...this.demo().calls, ...history.calls.filter(({ source }) => source === 'demo')]
      : history.calls.filter(isReal);
    const chats = this.cache.chatsOf(calls, (isDemo ? this.demo() : history).stops);
    const value: InspectorData = {
      chats,
      now: Date.now(),
      textOf: subjectTextOf,
      search: (among, text) => history.search(among, text),
      lessonsFor: lessonFinder(chats, history.hints),
      detailOf: async (id) => {
        const source = this.sourceOf(isDemo)(id);
        const call = await source.get(id);
        const detail = call && (await detailInHistory(call, source, workspaceFolders()));
        return detail && { ...detail, isReadOnly: source !== history };
      },
    };
    this.data = { isDemo, value };
    return value;
  }
}
