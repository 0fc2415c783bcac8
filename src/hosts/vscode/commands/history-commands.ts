import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import type { LogCheckSettings } from '../../../logs/check-logged-call';
import type { SchemaCatalogue } from '../../../logs/schema-catalogue';
import { messageOf } from '../../../util/text';
import { checkOptions } from '../settings';
import type { Unseen } from '../views/unseen';
import type { Views } from '../views/views';
import { registerCommands } from './register';
import { UserError } from './user-error';

/** The commands that act on the history as a whole. */
export function registerHistoryCommands(
  history: History,
  views: Views,
  unseen: Unseen,
  schemas: () => Promise<SchemaCatalogue>,
): vscode.Disposable {
  const { tree } = views;
  const importSettings = async (): Promise<LogCheckSettings> => ({
    source: 'imported',
    options: checkOptions(),
    findSchema: (await schemas()).lookup(),
  });
  return registerCommands({
    async filter() {
      const { filterChoices, pickFilter } = await import('../on-demand');
      await history.load();
      const filter = await pickFilter(await filterChoices(history, tree.filter), tree.filter);
      if (filter) await views.showFiltered(filter);
    },
    clearFilter: () => tree.setFilter({}),
    showOlder: () => tree.showOlder(),
    showStatistics: () => views.inspector.open(),
    saveReport: (target) => views.inspector.saveReport(target),
    markAllSeen: () => unseen.drop(() => true),
    export: async (target, options) =>
      (await import('../on-demand')).exportCalls(history, tree.filter, target, options),
    import: async (file) =>
      (await import('../on-demand')).importFiles(history, await importSettings(), file),
    importFound: async (agent) =>
      (await import('../on-demand')).importFound(history, await importSettings(), agent),
    async clearHistory() {
      const detail =
        'This deletes the recorded calls of every window and workspace. It cannot be undone.';
      const answer = await vscode.window.showWarningMessage(
        'Clear the Toolmend history?',
        { modal: true, detail },
        'Clear',
      );
      if (!answer) return;
      await history.clear().catch((error) => {
        throw new UserError(`The history could not be cleared: ${messageOf(error)}`);
      });
    },
  });
}
