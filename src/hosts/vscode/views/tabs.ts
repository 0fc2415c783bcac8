import * as vscode from 'vscode';

export function isSameUri(a: vscode.Uri | undefined, b: vscode.Uri | string): boolean {
  return a?.toString() === b.toString();
}

/**
 * The open text and diff editors, restored ones included, whose documents may not be loaded yet.
 */
export function textTabs(): { tab: vscode.Tab; uri: vscode.Uri }[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) => {
      const { input } = tab;
      if (input instanceof vscode.TabInputText) return { tab, uri: input.uri };
      return input instanceof vscode.TabInputTextDiff ? { tab, uri: input.modified } : [];
    });
}

export function hasTab(uri: vscode.Uri | string): boolean {
  return textTabs().some((it) => isSameUri(it.uri, uri));
}

/**
 * Closes a document's tabs. It saves first, or the editor would prompt and back up the unsaved
 * text.
 */
export async function closeTabsOf(uri: vscode.Uri): Promise<void> {
  const tabs = (): vscode.Tab[] =>
    textTabs().flatMap((it) => (isSameUri(it.uri, uri) ? it.tab : []));
  if (tabs().some(({ isDirty }) => isDirty)) await vscode.workspace.save(uri);
  // Closing fails for a tab that the user has closed in the meantime.
  await vscode.window.tabGroups.close(tabs(), true).then(undefined, () => {});
}
