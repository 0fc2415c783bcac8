import * as vscode from 'vscode';
import { notice } from '../plain-text';
import { UserError } from './user-error';

export type Commands = Record<string, (...args: unknown[]) => unknown>;

/** Registers each as `toolmend.<name>`, and shows a `UserError` as a plain message. */
export function registerCommands(commands: Commands): vscode.Disposable {
  const registrations = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`toolmend.${name}`, async (...args: unknown[]) => {
      try {
        await run(...args);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        void vscode.window.showErrorMessage(notice(error.message));
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}
