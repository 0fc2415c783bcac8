import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { isReal } from '../../../model/call';
import type { PagePanel } from './page-panel';

export class StatisticsPanel {
  private prefersDemo = false;

  constructor(
    private readonly history: History,
    private readonly panel: PagePanel,
  ) {}

  async open(isDemo = false): Promise<void> {
    this.prefersDemo = isDemo;
    this.panel.reveal('Toolmend Statistics', vscode.ViewColumn.Active);
    await this.history.load();
    await this.refresh();
  }

  async changeLesson(id: string, action: 'add' | 'remove'): Promise<void> {
    await (await import('../on-demand')).changeLesson(this.history, id, action);
    await this.refresh();
  }

  async refresh(): Promise<void> {
    if (!this.panel.isOpen) return;
    const { statisticsOf, lessonViewsOf } = await import('../on-demand');
    const { calls } = this.history;
    const hasDemo = calls.some(({ source }) => source === 'demo');
    const hasReal = calls.some(isReal);
    const statistics = statisticsOf(
      calls,
      hasDemo && (this.prefersDemo || !hasReal),
      this.history.stops,
    );
    this.panel.show(
      hasDemo || hasReal
        ? {
            type: 'statistics',
            statistics,
            canSwitch: hasDemo && hasReal,
            lessons: statistics.isDemo ? [] : lessonViewsOf(calls, this.history.hints),
          }
        : { type: 'empty', message: 'There are no calls to count yet.' },
    );
  }
}
