import * as vscode from 'vscode';

export const DIRECT_ENDPOINTS = 'chat.agentHost.byokModels.directEndpoints.enabled';
/** The state key that holds the address of the editor's groups file, once that is known. */
export const FILE_KEY = 'groupsFile';
const HARNESS_SETTINGS = ['chat.defaultToCopilotHarness', 'chat.editor.preferCopilotHarness'];

/** Whether a new chat in this window opens in a harness that cannot reach an extension's models. */
export function needsGateway(): boolean {
  const settings = vscode.workspace.getConfiguration();
  return (
    vscode.env.remoteName !== undefined && HARNESS_SETTINGS.some((it) => settings.get(it) === true)
  );
}

/** Returns the direct-endpoints setting, or undefined in an editor that lacks it. */
export function hasDirectEndpoints(): boolean | undefined {
  return vscode.workspace.getConfiguration().get(DIRECT_ENDPOINTS);
}

/** What the user's own settings say, if anything. */
export function ownDirectEndpoints(): unknown {
  return vscode.workspace.getConfiguration().inspect(DIRECT_ENDPOINTS)?.globalValue;
}

export async function setDirectEndpoints(value: unknown): Promise<void> {
  await vscode.workspace
    .getConfiguration()
    .update(DIRECT_ENDPOINTS, value, vscode.ConfigurationTarget.Global);
}
