import * as vscode from 'vscode';
import { hookFile } from '../../../agents/copilot-cli/hook';
import { COPILOT_CLI } from '../../../agents/copilot-cli/id';
import type { CallRecord } from '../../../model/call';
import { messageOf } from '../../../util/text';
import { shareEditorTools } from '../../hook/editor-tools';
import { installHook, isHookInstalled, uninstallHook } from '../../hook/install';
import { hookSettingsOf } from '../../hook/settings';
import type { Commands } from '../commands/register';
import { UserError } from '../commands/user-error';
import { notice } from '../plain-text';
import { harnessTools } from '../registered-tools';
import { userSettings } from '../settings';
import { workspaceFolders } from '../workspace';

const OFFERED_KEY = 'offeredHook';

/** Brings an installed hook's script and settings up to date. */
export async function refreshHook(context: vscode.ExtensionContext): Promise<void> {
  if (isHookInstalled()) await install(context);
}

/** Lets the hook check the calls to this window's extensions' tools. It may be installed at any time. */
export function shareTools(): Promise<void> {
  return shareEditorTools({
    folders: workspaceFolders(),
    tools: Object.fromEntries(harnessTools()),
  });
}

/** Once, at the first call of the Copilot runtime that Toolmend could only read about in its log. */
export function offerHook({ source, agent }: CallRecord, state: vscode.Memento): void {
  if (source !== 'observed' || agent !== COPILOT_CLI || state.get(OFFERED_KEY)) return;
  void state.update(OFFERED_KEY, true);
  if (isHookInstalled()) return;
  const message = `Toolmend can only watch the calls of Copilot's chats. With a hook it also repairs them, and checks the calls to extensions' tools. This adds ${hookFile()}.`;
  void vscode.window
    .showInformationMessage(notice(message), 'Install Hook', 'No Thanks')
    .then(
      (answer) =>
        answer === 'Install Hook' && vscode.commands.executeCommand('toolmend.installHook'),
    );
}

function install(context: vscode.ExtensionContext): Promise<void> {
  // The hook serves every workspace, so none of them has a say in its settings.
  return installHook(context.asAbsolutePath('dist'), hookSettingsOf(userSettings()));
}

function failed(error: unknown): never {
  throw new UserError(`The hook could not be changed: ${messageOf(error)}`);
}

export function hookCommands(context: vscode.ExtensionContext): Commands {
  return {
    async installHook() {
      await install(context).catch(failed);
      void vscode.window.showInformationMessage(
        notice(`Installed ${hookFile()}. The Copilot runtime uses it from its next session on.`),
      );
    },
    async uninstallHook() {
      const wasThere = await uninstallHook().catch(failed);
      void vscode.window.showInformationMessage(
        wasThere ? 'Removed the hook.' : 'The hook was not installed.',
      );
    },
  };
}
