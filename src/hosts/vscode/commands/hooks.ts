import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { copilotHome } from '../../../agents/copilot-cli/folders';
import { hintHook as copilot } from '../../../agents/copilot-cli/hint-hook';
import type { HintHook } from '../../../agents/hint-hook';
import { HINT_HOOKS } from '../../../agents/hint-hooks';
import { messageOf } from '../../../util/text';
import { copyBundles, installHook, uninstallHook } from '../../hook/install';
import { isHookInstalled } from '../../hook/installed';
import { hookSettingsOf } from '../../hook/settings';
import { label, notice } from '../plain-text';
import { userSettings } from '../settings';
import { UserError } from './user-error';

/** Brings an installed hook's script and settings up to date. */
export async function refreshHook(context: vscode.ExtensionContext): Promise<void> {
  const installed = HINT_HOOKS.filter(isHookInstalled);
  // Another agent's settings stay as they are, since Codex would ask for the user's trust again.
  if (installed.includes(copilot)) await install(copilot, context);
  else if (installed.length > 0)
    await copyBundles(context.asAbsolutePath('dist'), hookSettingsOf(userSettings()));
}

function install(hook: HintHook, context: vscode.ExtensionContext): Promise<string> {
  // The hook serves every workspace, so it uses only the user's settings.
  return installHook(hook, context.asAbsolutePath('dist'), hookSettingsOf(userSettings()));
}

export async function changeHook(
  hook: HintHook,
  isWanted: boolean,
  context: vscode.ExtensionContext,
): Promise<void> {
  try {
    const message = isWanted
      ? await install(hook, context)
      : uninstallHook(hook)
        ? `Removed the hook from ${hook.settingsFile()}.`
        : 'The hook was not installed.';
    void vscode.window.showInformationMessage(notice(message));
  } catch (error) {
    throw new UserError(
      `The hook in ${hook.settingsFile()} could not be changed: ${messageOf(error)}`,
    );
  }
}

/**
 * Shows one picker to install and uninstall hooks. At first, the agents on this machine are ticked.
 */
export async function setUpHints(context: vscode.ExtensionContext): Promise<void> {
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
    placeHolder: 'Tick the agents that get hints. Each gets a hook in its file.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  for (const { hook } of picked ? items : []) {
    const isWanted = picked?.some((it) => it.hook === hook) === true;
    if (isWanted || installed.includes(hook)) await changeHook(hook, isWanted, context);
  }
}
