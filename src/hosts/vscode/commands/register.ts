import * as vscode from 'vscode';
import { notice } from '../plain-text';
import { UserError } from './user-error';

export type Commands = Record<string, (...args: unknown[]) => unknown>;

/** Registers each command as `toolmend.<name>`. */
export function registerCommands(commands: Commands): vscode.Disposable {
  const registrations = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`toolmend.${name}`, (...args: unknown[]) =>
      showingErrors(() => run(...args)),
    ),
  );
  return vscode.Disposable.from(...registrations);
}

/** Shows a `UserError` as a plain message. */
export async function showingErrors(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    void vscode.window.showErrorMessage(notice(error.message));
  }
}
