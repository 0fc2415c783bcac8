import * as vscode from 'vscode';
import { plural } from '../../../util/text';

const STATE_KEY = 'unseen';
const MAX_UNSEEN = 999;

/** Counts this workspace's failed, rejected and refused calls until they are looked at. */
export class Unseen implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'toolmend.unseen',
    vscode.StatusBarAlignment.Right,
  );
  private ids: readonly string[];
  private view: { badge?: vscode.ViewBadge | undefined } | undefined;

  constructor(private readonly state: vscode.Memento) {
    this.ids = state.get<string[]>(STATE_KEY, []);
    this.item.name = 'Toolmend Problems';
  }

  get isEmpty(): boolean {
    return this.ids.length === 0;
  }

  showOn(view: { badge?: vscode.ViewBadge | undefined }): void {
    this.view = view;
    this.render();
  }

  add(id: string): void {
    if (!this.ids.includes(id)) this.set([...this.ids, id].slice(-MAX_UNSEEN));
  }

  /** Counts the calls that pass `test` as seen. */
  drop(test: (id: string) => boolean): void {
    if (this.ids.some(test)) this.set(this.ids.filter((id) => !test(id)));
  }

  dispose(): void {
    this.item.dispose();
  }

  private set(ids: readonly string[]): void {
    this.ids = ids;
    void this.state.update(STATE_KEY, ids);
    this.render();
  }

  private render(): void {
    const { length } = this.ids;
    const tooltip = `${plural(length, 'unseen tool call')} that did not work`;
    if (this.view) this.view.badge = length > 0 ? { value: length, tooltip } : undefined;
    this.item.text = `$(wrench) ${length}`;
    this.item.tooltip = tooltip;
    this.item.accessibilityInformation = { label: tooltip };
    this.item.command = {
      command: 'toolmend.showCall',
      title: 'Show',
      arguments: [this.ids.at(-1)],
    };
    if (length > 0) this.item.show();
    else this.item.hide();
  }
}
