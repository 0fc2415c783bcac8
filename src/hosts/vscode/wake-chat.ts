import * as vscode from 'vscode';

/**
 * Wakes Copilot Chat, which when signed out stays inactive until the model manager has been opened.
 */
export async function wakeChat(): Promise<void> {
  if (!vscode.extensions.getExtension('GitHub.copilot-chat')?.isActive)
    await vscode.commands.executeCommand('workbench.action.chat.manage');
}
