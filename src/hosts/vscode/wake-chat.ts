import * as vscode from 'vscode';

/** Signed out, Copilot Chat stays asleep until the model manager has been opened once. */
export async function wakeChat(): Promise<void> {
  if (!vscode.extensions.getExtension('GitHub.copilot-chat')?.isActive)
    await vscode.commands.executeCommand('workbench.action.chat.manage');
}
