import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { asObject, asText } from '../../../util/fields';
import { throttle } from '../../../util/throttle';
import { registerCommands } from '../commands/register';
import { ModelInUse } from '../provider/model-in-use';
import type { Provider } from '../provider/provider';
import { RemoteChatSetUp } from '../remote-chat';
import { PagePanel } from '../views/page-panel';

/** The editor reports one change to its models in several steps. */
const SETTLE_MS = 200;

interface Endpoints extends vscode.Disposable {
  /** Resolves once the chat may send prompts. */
  readonly secured: Promise<void>;
  /** Counts the models that a remote window's chat gets through the gateway. */
  countServed(): Promise<number>;
  describe(): Promise<string[]>;
}

/**
 * Offers the endpoints' models in this window's chat, keeps that in step with them, and adds their
 * commands.
 */
export function startEndpoints(
  context: vscode.ExtensionContext,
  history: History,
  provider: Provider,
  onError: (error: unknown) => void,
): Endpoints {
  const inUse = new ModelInUse(provider, context.workspaceState);
  const remoteChat = new RemoteChatSetUp(context, provider, inUse);
  const page: PagePanel = new PagePanel(
    context.extensionUri,
    (action) => void import('../on-demand').then((it) => it.onReportAction(action, commandContext)),
  );
  const version = asText(asObject(context.extension.packageJSON).version);
  const commandContext = { provider, history, page, version, remoteChat, inUse };

  const refresh = throttle(SETTLE_MS, () => remoteChat.refresh().catch(onError));
  // The order ensures that a replacement model is already in the chat when it is offered.
  const followModels = throttle(SETTLE_MS, () =>
    remoteChat
      .refresh()
      .then(() => inUse.check())
      .catch(onError),
  );
  refresh();

  const subscriptions = vscode.Disposable.from(
    page,
    remoteChat,
    provider.onDidAsk((model) => inUse.note(model, 'provider')),
    vscode.lm.registerLanguageModelChatProvider('toolmend', provider),
    vscode.lm.onDidChangeChatModels(() => {
      inUse.noteChange();
      followModels();
    }),
    context.secrets.onDidChange(refresh),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.some(({ label }) => label === 'chatLanguageModels.json')) refresh();
    }),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      provider.refreshEndpoints();
      if (focused) refresh();
    }),
    registerCommands({
      addEndpoint: async () => (await import('../on-demand')).addEndpoint(commandContext),
      testEndpoint: async () => (await import('../on-demand')).testEndpoint(commandContext),
      ...remoteChat.commands,
    }),
  );
  return {
    secured: remoteChat.secure().catch(onError),
    countServed: async () =>
      remoteChat.isOn ? (await provider.readGroups()).flatMap((it) => it.models).length : 0,
    describe: async () => [
      `Endpoints, whose calls are repaired: ${(await provider.readGroups()).length || 'none'}.`,
      ...(vscode.env.remoteName ? [remoteChat.describe()] : []),
    ],
    dispose: () => void subscriptions.dispose(),
  };
}
