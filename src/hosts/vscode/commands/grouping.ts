import * as vscode from 'vscode';
import type { CallsTree } from '../views/calls-tree';
import { registerCommands } from './register';

const STATE_KEY = 'groupedByChat';

/**
 * Registers the commands for how Calls lists its calls. The grouping is remembered, but each window
 * opens on the calls that need attention.
 */
export function registerGrouping(tree: CallsTree, state: vscode.Memento): vscode.Disposable {
  const set = (isGrouped: boolean): Thenable<void> => {
    tree.setGroupedByChat(isGrouped);
    return state.update(STATE_KEY, isGrouped);
  };
  if (state.get(STATE_KEY)) tree.setGroupedByChat(true);
  return registerCommands({
    groupByChat: () => set(true),
    ungroup: () => set(false),
    showAll: () => tree.setShowsAll(true),
    showAttention: () => tree.setShowsAll(false),
  });
}
