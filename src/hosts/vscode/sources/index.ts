import * as vscode from 'vscode';
import { COPILOT_CLI } from '../../../agents/copilot-cli/id';
import { HINT_HOOKS } from '../../../agents/hint-hooks';
import type { History } from '../../../history/history';
import { historyFolder } from '../../../history/home';
import { shareLimits } from '../../../history/shared-limits';
import { historyLimitsOf, readSettings } from '../../../session/settings';
import { plural } from '../../../util/text';
import { withdrawEditorTools } from '../../hook/editor-tools';
import { isHookInstalled } from '../../hook/installed';
import { registerCommands } from '../commands/register';
import { pickVendors, warnOfBilling } from '../commands/wrap-vendors';
import type { Provider } from '../provider/provider';
import { userSettings, wrappedVendors } from '../settings';
import { startEndpoints } from './endpoints';
import type { EditorGateway } from './gateway';
import { hookCommands, shareTools } from './hook';
import type { Observer } from './observer';

/** Background work waits this long, since the editor is busy while it starts. */
const START_DELAY_MS = 1500;

/** Starts each way of catching calls, keeps it in step with the settings, and adds its commands. */
export function startSources(
  context: vscode.ExtensionContext,
  history: History,
  provider: Provider,
  observer: Observer,
  gateway: EditorGateway,
  onError: (error: unknown) => void,
): vscode.Disposable & { readonly secured: Promise<void> } {
  const refreshWrapped = (): void => {
    warnOfBilling(context.globalState);
    provider.wrapped.refresh().catch(onError);
  };
  const shareSettings = (): void => {
    const defaults = historyLimitsOf(readSettings(() => undefined));
    shareLimits(historyFolder(), historyLimitsOf(userSettings()), defaults).catch(onError);
    if (HINT_HOOKS.some(isHookInstalled))
      import('../on-demand').then((it) => it.refreshHook(context)).catch(onError);
  };
  const timer = setTimeout(() => {
    observer.restart().catch(onError);
    shareSettings();
    shareTools().catch(onError);
    // The hook's calls arrive through the history folder, which is watched once it has been read.
    void (HINT_HOOKS.some(isHookInstalled) ? history.load() : history.prune());
  }, START_DELAY_MS);
  refreshWrapped();

  const endpoints = startEndpoints(context, history, provider, onError);

  async function showSources(): Promise<void> {
    const lines = [
      ...observer.describe(),
      ...(await endpoints.describe()),
      `Wrapped vendors: ${wrappedVendors().join(', ') || 'none'} (${plural(provider.wrapped.offered.length, 'model')}).`,
      gateway.describe(),
      ...HINT_HOOKS.map(
        (it) =>
          `${it.agent === COPILOT_CLI ? 'Copilot runtime' : it.name} hook: ${isHookInstalled(it) ? 'installed' : 'not installed'}.`,
      ),
    ];
    await vscode.window.showInformationMessage('Where Toolmend sees calls', {
      modal: true,
      detail: lines.join('\n\n'),
    });
  }

  const subscriptions = vscode.Disposable.from(
    { dispose: () => clearTimeout(timer) },
    observer,
    provider,
    gateway,
    endpoints,
    { dispose: withdrawEditorTools },
    vscode.extensions.onDidChange(() => shareTools().catch(onError)),
    vscode.lm.onDidChangeChatModels(refreshWrapped),
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      observer.restart().catch(onError);
      shareTools().catch(onError);
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('toolmend.wrapVendors')) refreshWrapped();
      if (event.affectsConfiguration('toolmend.observeLogs')) observer.restart().catch(onError);
      if (event.affectsConfiguration('toolmend')) shareSettings();
    }),
    registerCommands({
      wrapVendors: async () => pickVendors(context.globalState, await endpoints.countServed()),
      showSources,
      ...gateway.commands,
      ...hookCommands(context),
    }),
  );
  return { secured: endpoints.secured, dispose: () => void subscriptions.dispose() };
}
