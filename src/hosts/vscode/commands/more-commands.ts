import * as vscode from 'vscode';
import { asObject, asObjects, asText } from '../../../util/fields';

/** The commands by group. Those that act on one call are in its menu and in Detail instead. */
const GROUPS = {
  Calls: [
    'showCall',
    'showStatistics',
    'filter',
    'importFound',
    'import',
    'export',
    'saveReport',
    'clearHistory',
  ],
  'Fewer mistakes': ['setUpHints'],
  'Your own model': [
    'addEndpoint',
    'testEndpoint',
    'setUpRemoteChat',
    'undoRemoteChat',
    'wrapVendors',
  ],
  'Agents outside the editor': [
    'startGateway',
    'copyGatewaySetUp',
    'stopGateway',
    'installHook',
    'uninstallHook',
  ],
  'Your own tools': ['checkInstalledTools', 'replayAll'],
  Help: ['runDemo', 'openManual', 'showSources', 'showLog'],
};

export async function moreCommands(manifest: unknown): Promise<void> {
  const commands = asObjects(asObject(asObject(manifest).contributes).commands);
  const titleOf = (id: string): string =>
    asText(commands.find(({ command }) => command === id)?.title);
  const choices = Object.entries(GROUPS).flatMap(
    ([group, names]): (vscode.QuickPickItem & { id?: string })[] => [
      { label: group, kind: vscode.QuickPickItemKind.Separator },
      ...names.map((name) => `toolmend.${name}`).map((id) => ({ id, label: titleOf(id) })),
    ],
  );
  const choice = await vscode.window.showQuickPick(choices, { title: 'Toolmend' });
  if (choice?.id) await vscode.commands.executeCommand(choice.id);
}
