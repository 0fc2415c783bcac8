import * as vscode from 'vscode';
import { hintHook as copilot } from '../../../agents/copilot-cli/hint-hook';
import { COPILOT_CLI } from '../../../agents/copilot-cli/id';
import type { CallRecord } from '../../../model/call';
import { shareEditorTools } from '../../hook/editor-tools';
import { isHookInstalled } from '../../hook/installed';
import type { Commands } from '../commands/register';
import { notice } from '../plain-text';
import { harnessTools } from '../registered-tools';
import { workspaceFolders } from '../workspace';

const OFFERED_KEY = 'offeredHook';

/**
 * Lets the hook check the calls to this window's extensions' tools. It may be installed at any
 * time.
 */
export function shareTools(): Promise<void> {
  return shareEditorTools({
    folders: workspaceFolders(),
    tools: Object.fromEntries(harnessTools()),
  });
}

/**
 * Offers the hook once, at the first Copilot runtime call that Toolmend could only read in a log.
 */
export function offerHook({ source, agent }: CallRecord, state: vscode.Memento): void {
  if (source !== 'observed' || agent !== COPILOT_CLI || state.get(OFFERED_KEY)) return;
  void state.update(OFFERED_KEY, true);
  if (isHookInstalled(copilot)) return;
  const message = `Toolmend can only watch the calls of Copilot's chats. With a hook it also repairs them, checks the calls to extensions' tools, and gives the model a hint when a call fails. This adds ${copilot.settingsFile()}.`;
  void vscode.window
    .showInformationMessage(notice(message), 'Install Hook', 'No Thanks')
    .then(
      (answer) =>
        answer === 'Install Hook' && vscode.commands.executeCommand('toolmend.installHook'),
    );
}

export function hookCommands(context: vscode.ExtensionContext): Commands {
  return {
    installHook: async () => (await import('../on-demand')).changeHook(copilot, true, context),
    uninstallHook: async () => (await import('../on-demand')).changeHook(copilot, false, context),
    setUpHints: async () => (await import('../on-demand')).setUpHints(context),
  };
}
