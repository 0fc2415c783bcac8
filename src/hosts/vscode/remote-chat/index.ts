import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { lazy } from '../../../util/lazy';
import { messageOf } from '../../../util/text';
import { showingErrors, type Commands } from '../commands/register';
import { UserError } from '../commands/user-error';
import { notice } from '../plain-text';
import { describeForChat, isMisread } from '../provider/chat-errors';
import type { ModelInUse } from '../provider/model-in-use';
import type { Provider } from '../provider/provider';
import { wakeChat } from '../wake-chat';
import { DIRECT_ENDPOINTS, FILE_KEY, hasDirectEndpoints, needsGateway } from './editor-settings';
import type { RemoteChat } from './remote-chat';

const OFFERED_KEY = 'offeredRemoteChat';
const SET_UP = 'Set Up';
const WHY = "In a remote window, the Copilot harness cannot use an extension's models.";
const MOVED =
  "Another program had taken the port of the chat's gateway, so Toolmend moved to a new port. Stop any prompt that is waiting, and choose your model again in the chat's model picker.";
/** Secret storage can wait for the user for ever, and all chats would wait with it. */
const SECURE_WAIT_MS = 15_000;
const USE_LOCAL = 'Switch the chat from Copilot to Local to use them';

/** Asks the user before `RemoteChat` changes anything, and loads that only where it is of use. */
export class RemoteChatSetUp implements vscode.Disposable {
  private loaded: RemoteChat | undefined;
  private readonly load: () => Promise<RemoteChat>;
  private lastError = '';

  readonly commands: Commands = {
    setUpRemoteChat: () => this.setUp(),
    undoRemoteChat: () => this.undo(),
  };

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly provider: Provider,
    inUse: Pick<ModelInUse, 'note'>,
  ) {
    this.load = lazy(
      async () =>
        (this.loaded = new (await import('./remote-chat')).RemoteChat({
          context,
          readGroups: () => provider.readGroups(),
          async findModel(key) {
            const model = await provider.findModel(key);
            if (model) inUse.note(model, 'gateway');
            return model;
          },
          describe: describeForChat,
          isMisread,
          onError: (error) => this.warn(messageOf(error)),
          onMoved: () => void vscode.window.showInformationMessage(MOVED),
        })),
    );
  }

  describe(): string {
    return `Gateway for a remote window's chat: ${this.loaded?.url ?? 'not set up'}.`;
  }

  /** Resolves once the chat's port has been checked, or the check has taken too long. */
  async secure(): Promise<void> {
    if (!this.context.globalState.get(FILE_KEY)) return;
    const remoteChat = await this.load();
    await Promise.race([remoteChat.secure(), sleep(SECURE_WAIT_MS)]);
  }

  /** Call this whenever the endpoints, the focus or another window's set-up may have changed. */
  async refresh(): Promise<void> {
    const { globalState } = this.context;
    if (globalState.get(FILE_KEY) || (vscode.env.remoteName && hasDirectEndpoints()))
      await (await this.load()).refresh();
    void vscode.commands.executeCommand('setContext', 'toolmend.hasRemoteChat', this.isOn);
    const mayOffer = (): boolean => this.isMissing && !globalState.get(OFFERED_KEY);
    if (!mayOffer() || (await this.provider.readGroups()).length === 0 || !mayOffer()) return;
    void globalState.update(OFFERED_KEY, true);
    void vscode.window
      .showInformationMessage(
        `${WHY} Toolmend can give it your endpoints' models through a gateway.`,
        `${SET_UP}…`,
      )
      .then((answer) => answer && showingErrors(() => this.setUp()));
  }

  /**
   * Adds an endpoint and connects it to the default chat. In a remote window, it returns advice.
   */
  async withEndpoint(add: () => Promise<void>): Promise<string | undefined> {
    const { isMissing } = this;
    if (isMissing) await this.context.globalState.update(OFFERED_KEY, true);
    const isAgreed = isMissing && (await askToSetUp());
    await add();
    await (isAgreed ? this.turnOn() : wakeChat().then(() => this.refresh()));
    if (!needsGateway()) return undefined;
    if (this.isOn)
      return "Test whether it can call tools, or choose it under Toolmend in the chat's model picker.";
    const way = isMissing ? 'run "Toolmend: Set Up Remote Chat"' : 'update the editor';
    return `${WHY} ${USE_LOCAL}, or ${way}.`;
  }

  dispose(): void {
    this.loaded?.dispose();
  }

  get isOn(): boolean {
    return this.loaded?.url !== undefined && hasDirectEndpoints() === true;
  }

  private get isMissing(): boolean {
    return needsGateway() && hasDirectEndpoints() !== undefined && !this.isOn;
  }

  private async setUp(): Promise<void> {
    if (!vscode.env.remoteName)
      throw new UserError(
        "This window is not remote, so its chat has the endpoints' models already.",
      );
    if (hasDirectEndpoints() === undefined)
      throw new UserError(`This editor lacks the setting ${DIRECT_ENDPOINTS}. Update it.`);
    if ((await this.provider.readGroups()).length === 0)
      throw new UserError('There is no endpoint yet. Run "Toolmend: Add Endpoint".');
    if (!(await askToSetUp())) return;
    await this.turnOn();
    void vscode.window.showInformationMessage(
      "The chat's model picker now has your endpoints' models, under Toolmend.",
    );
  }

  private async turnOn(): Promise<void> {
    await this.context.globalState.update(OFFERED_KEY, true);
    const options = { location: vscode.ProgressLocation.Window, title: 'Setting up the chat' };
    await vscode.window.withProgress(options, async () => {
      await wakeChat();
      await (await this.load()).turnOn();
    });
    await this.refresh();
  }

  private async undo(): Promise<void> {
    await this.context.globalState.update(OFFERED_KEY, true);
    const wasOn = await (await this.load()).turnOff();
    await this.refresh();
    void vscode.window.showInformationMessage(
      wasOn
        ? "Removed the chat's gateway and its group of models. Your endpoints are as they were."
        : 'The remote chat was not set up.',
    );
  }

  /** Shows a warning unless it repeats the last one, which would recur at each change of focus. */
  private warn(message: string): void {
    if (message !== this.lastError) void vscode.window.showWarningMessage(notice(message));
    this.lastError = message;
  }
}

async function askToSetUp(): Promise<boolean> {
  const changes = [
    'serve your endpoints on a port of the remote machine, at 127.0.0.1 and behind a random token. A small process holds that port while the editor runs. The API keys stay in secret storage',
    'add a Custom Endpoint group named Toolmend to chatLanguageModels.json, and keep its models up to date',
    !hasDirectEndpoints() && `turn on the editor's experimental setting ${DIRECT_ENDPOINTS}`,
  ].filter(Boolean);
  const detail = [
    `${WHY} To give it yours, Toolmend will:`,
    changes.map((it) => `• ${it}.`).join('\n'),
    '"Toolmend: Undo Remote Chat Set-up" takes all of this back. Run it before you disable or uninstall Toolmend.',
  ].join('\n\n');
  const question = "Set up this window's chat for Toolmend's models?";
  return (
    (await vscode.window.showInformationMessage(question, { modal: true, detail }, SET_UP)) ===
    SET_UP
  );
}
