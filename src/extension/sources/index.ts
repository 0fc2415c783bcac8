import * as vscode from 'vscode';
import { plural } from '../../engine/words';
import type { History } from '../../history/history';
import { isHookInstalled } from '../../hook/install';
import { addEndpoint } from '../commands/add-endpoint';
import { registerCommands } from '../commands/register';
import { testEndpoint } from '../commands/test-endpoint';
import { pickVendors, warnOfBilling } from '../commands/wrap-vendors';
import type { Provider } from '../provider/provider';
import { wrappedVendors } from '../settings';
import { hookCommands, refreshHook } from './hook';
import type { Observer } from './observer';

/** The editor is busy enough while it starts. */
const START_DELAY_MS = 1500;

/** Starts each way of catching calls, keeps it in step with the settings, and adds its commands. */
export function startSources(
  context: vscode.ExtensionContext,
  history: History,
  provider: Provider,
  observer: Observer,
  onError: (error: unknown) => void,
): vscode.Disposable {
  const refreshWrapped = (): void => {
    warnOfBilling(context.globalState);
    provider.wrapped.refresh().catch(onError);
  };
  const timer = setTimeout(() => {
    observer.restart();
    refreshHook(context).catch(onError);
    // The hook's calls arrive through the history folder, which is watched once it has been read.
    void (isHookInstalled() ? history.load() : history.prune());
  }, START_DELAY_MS);
  refreshWrapped();

  async function showSources(): Promise<void> {
    await vscode.lm.selectChatModels({ vendor: 'toolmend' });
    const lines = [
      ...observer.describe(),
      `Endpoints, whose calls are repaired: ${provider.groups.length || 'none'}.`,
      `Wrapped vendors: ${wrappedVendors().join(', ') || 'none'} (${plural(provider.wrapped.offered.length, 'model')}).`,
      `Copilot runtime hook: ${isHookInstalled() ? 'installed' : 'not installed'}.`,
    ];
    await vscode.window.showInformationMessage('Where Toolmend sees calls', {
      modal: true,
      detail: lines.join('\n\n'),
    });
  }

  return vscode.Disposable.from(
    { dispose: () => clearTimeout(timer) },
    observer,
    vscode.lm.registerLanguageModelChatProvider('toolmend', provider),
    vscode.lm.onDidChangeChatModels(refreshWrapped),
    vscode.workspace.onDidChangeWorkspaceFolders(() => observer.restart()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('toolmend.wrapVendors')) refreshWrapped();
      if (event.affectsConfiguration('toolmend.observeLogs')) observer.restart();
      if (event.affectsConfiguration('toolmend')) refreshHook(context).catch(onError);
    }),
    registerCommands({
      addEndpoint,
      testEndpoint: () => testEndpoint(provider),
      wrapVendors: () => pickVendors(context.globalState),
      showSources,
      ...hookCommands(context),
    }),
  );
}
