import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { copilotHome } from '../../../agents/copilot-cli/folders';
import { hintHook as copilot } from '../../../agents/copilot-cli/hint-hook';
import { COPILOT_CLI } from '../../../agents/copilot-cli/id';
import type { HintHook } from '../../../agents/hint-hook';
import { HINT_HOOKS } from '../../../agents/hint-hooks';
import type { CallRecord } from '../../../model/call';
import { messageOf } from '../../../util/text';
import { shareEditorTools } from '../../hook/editor-tools';
import { copyBundles, installHook, isHookInstalled, uninstallHook } from '../../hook/install';
import { hookSettingsOf } from '../../hook/settings';
import type { Commands } from '../commands/register';
import { UserError } from '../commands/user-error';
import { label, notice } from '../plain-text';
import { harnessTools } from '../registered-tools';
import { userSettings } from '../settings';
import { workspaceFolders } from '../workspace';

const OFFERED_KEY = 'offeredHook';

/** Brings an installed hook's script and settings up to date. */
export async function refreshHook(context: vscode.ExtensionContext): Promise<void> {
  const installed = HINT_HOOKS.filter(isHookInstalled);
  // Another agent's settings stay as they are, since Codex would ask for the user's trust again.
  if (installed.includes(copilot)) await install(copilot, context);
  else if (installed.length > 0)
    await copyBundles(context.asAbsolutePath('dist'), hookSettingsOf(userSettings()));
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
  if (isHookInstalled(copilot)) return;
  const message = `Toolmend can only watch the calls of Copilot's chats. With a hook it also repairs them, checks the calls to extensions' tools, and gives the model a hint when a call fails. This adds ${copilot.settingsFile()}.`;
  void vscode.window
    .showInformationMessage(notice(message), 'Install Hook', 'No Thanks')
    .then(
      (answer) =>
        answer === 'Install Hook' && vscode.commands.executeCommand('toolmend.installHook'),
    );
}

function install(hook: HintHook, context: vscode.ExtensionContext): Promise<string> {
  // The hook serves every workspace, so none of them has a say in its settings.
  return installHook(hook, context.asAbsolutePath('dist'), hookSettingsOf(userSettings()));
}

async function change(
  hook: HintHook,
  isWanted: boolean,
  context: vscode.ExtensionContext,
): Promise<void> {
  try {
    const message = isWanted
      ? await install(hook, context)
      : uninstallHook(hook)
        ? 'Removed the hook.'
        : 'The hook was not installed.';
    void vscode.window.showInformationMessage(notice(message));
  } catch (error) {
    throw new UserError(
      `The hook in ${hook.settingsFile()} could not be changed: ${messageOf(error)}`,
    );
  }
}

/** One list installs and uninstalls. The first time, the agents that are on this machine are ticked. */
async function setUpHints(context: vscode.ExtensionContext): Promise<void> {
  const installed = HINT_HOOKS.filter(isHookInstalled);
  const isThere = (hook: HintHook): boolean =>
    existsSync(hook === copilot ? copilotHome() : dirname(hook.settingsFile()));
  const items = HINT_HOOKS.map((hook) => ({
    hook,
    label: hook.name,
    description: installed.includes(hook) ? 'installed' : '',
    detail: label(hook.settingsFile(), 200),
    picked: installed.length > 0 ? installed.includes(hook) : isThere(hook),
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Set Up Hints',
    placeHolder:
      'Which agents should get a hint when a call fails? Toolmend adds a hook to the file below each.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  for (const { hook } of picked ? items : []) {
    const isWanted = picked?.some((it) => it.hook === hook) === true;
    if (isWanted || installed.includes(hook)) await change(hook, isWanted, context);
  }
}

export function hookCommands(context: vscode.ExtensionContext): Commands {
  return {
    installHook: () => change(copilot, true, context),
    uninstallHook: () => change(copilot, false, context),
    setUpHints: () => setUpHints(context),
  };
}
