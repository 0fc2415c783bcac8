import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { chatsOf } from '../../../inspect/chats';
import { describeFilter, type Filter } from '../../../inspect/filter';
import { findCalls } from '../../../inspect/find-calls';
import { needsAttention } from '../../../inspect/status';
import type { Summary } from '../../../model/summary';
import { throttle } from '../../../util/throttle';
import { label } from '../plain-text';
import { chatRow, moreRow, overviewRow, requestRows, scopeRow, type Row } from './rows';

const PAGE_SIZE = 200;

/** The native tree of requests and their calls, newest first. */
export class CallsTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly listed = new vscode.EventEmitter<void>();
  /** Fires once the editor has taken in rows that it asked for. */
  readonly onDidList = this.listed.event;
  readonly view = vscode.window.createTreeView('toolmend.calls', { treeDataProvider: this });
  private readonly subscription: vscode.Disposable;
  private currentFilter: Filter = {};
  private isGroupedByChat = false;
  private showsAll = false;
  /** Beside other calls, the demo's are listed only in the window that ran it, until a reload. */
  showsDemo = false;
  private limit = PAGE_SIZE;
  private rows: Promise<Row[]> | undefined;

  constructor(
    private readonly history: History,
    private readonly onEmpty: () => void,
  ) {
    this.subscription = history.onChange(throttle(100, () => this.refresh()));
  }

  get filter(): Filter {
    return this.currentFilter;
  }

  setFilter(filter: Filter): void {
    this.currentFilter = filter;
    this.limit = PAGE_SIZE;
    void vscode.commands.executeCommand(
      'setContext',
      'toolmend.filtered',
      describeFilter(filter) !== '',
    );
    this.refresh();
  }

  setGroupedByChat(isGrouped: boolean): void {
    this.isGroupedByChat = isGrouped;
    void vscode.commands.executeCommand('setContext', 'toolmend.groupedByChat', isGrouped);
    this.refresh();
  }

  setShowsAll(showsAll: boolean): void {
    this.showsAll = showsAll;
    this.refresh();
  }

  showOlder(): void {
    this.limit += PAGE_SIZE;
    this.refresh();
  }

  /** Selects a call's row, if it is among those shown. */
  async reveal(id: string): Promise<void> {
    const call = this.history.summary(id);
    this.showsAll ||=
      call !== undefined &&
      !this.history.calls.some((it) => it.request === call.request && needsAttention(it));
    // The view can only select a row that it has been told of.
    this.refresh();
    const top = await this.getChildren();
    const chat = this.history.summary(id)?.chat ?? '';
    const rows = top.find((it) => it.chat === chat)?.children ?? top;
    const row = rows
      .flatMap((it) => (it.callId && it.children) || it)
      .find((it) => it.callId === id);
    // A refresh in between can make this fail, which costs only the highlight.
    if (row) await this.view.reveal(row).then(undefined, () => {});
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const rows = parent ? (parent.children ?? []) : await (this.rows ??= this.findRows());
    setImmediate(() => this.listed.fire());
    return rows;
  }

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return row;
  }

  dispose(): void {
    this.subscription.dispose();
    this.view.dispose();
  }

  private refresh(): void {
    this.rows = undefined;
    this.changed.fire();
  }

  private async findRows(): Promise<Row[]> {
    await this.firstCalls();
    const { filter, history } = this;
    const matching = await findCalls(history, filter);
    const description = label(describeFilter(filter));
    const own = matching.filter(({ source }) => source !== 'demo');
    const found = this.showsDemo || description || own.length === 0 ? matching : own;
    // A request that needs attention is shown with its retries and its other calls.
    const urgent = new Set(
      description ? [] : found.filter(needsAttention).map(({ request }) => request),
    );
    const isNarrowed = urgent.size > 0 && !this.showsAll;
    const calls = isNarrowed ? found.filter(({ request }) => urgent.has(request)) : found;
    this.view.description = description
      ? `${calls.length} of ${history.calls.length}: ${description}`
      : isNarrowed
        ? 'that need attention'
        : '';
    if (history.calls.length === 0) this.onEmpty();
    const top =
      description || calls.length === 0
        ? []
        : [overviewRow(found), ...(urgent.size > 0 ? [scopeRow(this.showsAll)] : [])];
    return [...top, ...this.rowsOf(calls)];
  }

  private rowsOf(calls: readonly Summary[]): Row[] {
    const { limit } = this;
    if (!this.isGroupedByChat) return requestRows(calls, limit);
    const chats = chatsOf(calls);
    const rows = chats.slice(0, limit).map((chat, at) => chatRow(chat, limit, at === 0));
    return chats.length > limit ? [...rows, moreRow()] : rows;
  }

  /** Waits only until the first calls are loaded. The rest arrive as changes. */
  private async firstCalls(): Promise<void> {
    const loaded = this.history.load();
    if (this.history.calls.length > 0) return;
    let subscription: vscode.Disposable | undefined;
    await Promise.race([
      loaded,
      new Promise<void>((resolve) => (subscription = this.history.onChange(resolve))),
    ]);
    subscription?.dispose();
  }
}
