import * as vscode from 'vscode';
import { describeFilter, type Filter } from '../../history/filter';
import type { History } from '../../history/history';
import { newestRequests } from '../../history/requests';
import { label } from '../plain-text';
import { throttle } from '../throttle';
import { MORE_ROW, rowOf, type Row } from './rows';

const PAGE_SIZE = 200;

/** The native tree of requests and their calls, newest first. */
export class CallsTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view = vscode.window.createTreeView('toolmend.calls', { treeDataProvider: this });
  private readonly subscription: vscode.Disposable;
  private currentFilter: Filter = {};
  private limit = PAGE_SIZE;
  private rows: Promise<Row[]> | undefined;

  constructor(private readonly history: History) {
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

  showOlder(): void {
    this.limit += PAGE_SIZE;
    this.refresh();
  }

  /** Selects a call's row, if it is among those shown. */
  async reveal(id: string): Promise<void> {
    // The view can only select a row that it has been told of.
    this.refresh();
    const rows = await this.getChildren();
    const row = rows.flatMap((it) => it.children ?? it).find((it) => it.callId === id);
    // A refresh in between can make this fail, which costs only the highlight.
    if (row) await this.view.reveal(row).then(undefined, () => {});
  }

  getChildren(parent?: Row): Row[] | Promise<Row[]> {
    return parent ? (parent.children ?? []) : (this.rows ??= this.findRows());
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
    const calls = await history.find(filter);
    const description = label(describeFilter(filter));
    this.view.description =
      description && `${calls.length} of ${history.calls.length}: ${description}`;
    const { groups, hasMore } = newestRequests(calls, this.limit);
    return [...groups.flatMap((group) => rowOf(group) ?? []), ...(hasMore ? [MORE_ROW] : [])];
  }

  /** The newest file is enough for the first rows. The rest arrive as changes. */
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
