import * as vscode from 'vscode';
import { messageOf } from '../../engine/words';
import { hookFile, installHook, isHookInstalled, uninstallHook } from '../../hook/install';
import type { Commands } from '../commands/register';
import { UserError } from '../commands/user-error';
import { notice } from '../plain-text';
import { hookSettings } from '../settings';

/** Brings an installed hook's script and settings up to date. */
export async function refreshHook(context: vscode.ExtensionContext): Promise<void> {
  if (isHookInstalled()) await install(context);
}

function install(context: vscode.ExtensionContext): Promise<void> {
  return installHook(context.asAbsolutePath('dist/hook.cjs'), hookSettings());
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
