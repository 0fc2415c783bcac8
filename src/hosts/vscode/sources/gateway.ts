import * as vscode from 'vscode';
import { DEFAULT_PORT } from '../../../gateway/default-port';
import type { GatewayHost } from '../../../gateway/gateway';
import type { RunningGateway } from '../../../gateway/server';
import { complaintAbout, readEndpoint, shownUrl } from '../../../upstream/endpoint';
import { EndpointError } from '../../../upstream/errors';
import { listModels } from '../../../upstream/listing/list-models';
import { asText } from '../../../util/fields';
import { addIfNew } from '../../../util/groups';
import { messageOf } from '../../../util/text';
import type { Commands } from '../commands/register';
import { tryEndpoint } from '../commands/try-endpoint';
import { UserError } from '../commands/user-error';
import { label, notice } from '../plain-text';
import type { Provider } from '../provider/provider';

const RUNNING_CONTEXT = 'toolmend.hasGateway';
const LAST_PORT = 'gatewayPort';
/** How many warnings are shown. The rest only go to the log. */
const MAX_WARNINGS = 10;
const COPY = 'Copy Set-up';

/** A gateway that runs in this window, for agents outside it. */
export class EditorGateway implements vscode.Disposable {
  private running:
    | {
        readonly gateway: RunningGateway;
        readonly models: readonly string[];
        readonly item: vscode.StatusBarItem;
      }
    | undefined;

  readonly commands: Commands = {
    startGateway: () => this.start(),
    stopGateway: () => this.stop(),
    copyGatewaySetUp: () => this.copySetUp(),
  };

  constructor(
    private readonly host: GatewayHost,
    private readonly provider: Provider,
    private readonly state: vscode.Memento,
  ) {}

  describe(): string {
    const gateway = this.running?.gateway;
    return `This window's gateway: ${gateway ? `${gateway.url}, to ${gateway.upstream}` : 'not running'}.`;
  }

  dispose(): void {
    this.running?.gateway.close();
    this.running?.item.dispose();
    this.running = undefined;
  }

  private async start(): Promise<void> {
    const choice = await this.chooseUpstream();
    if (!choice || !(await this.mayReplace(choice.url))) return;
    const { startGateway } = await import('../../../gateway/server');
    this.close();
    const listen = (port: number): Promise<RunningGateway> =>
      startGateway({ upstream: { url: choice.url }, port, host: withWarnings(this.host) });
    // The same port as last time keeps a copied set-up working.
    const gateway = await listen(this.state.get(LAST_PORT, DEFAULT_PORT))
      .catch(() => listen(0))
      .catch((error: unknown) => {
        throw new UserError(messageOf(error));
      });
    const { host, port } = new URL(gateway.url);
    const item = vscode.window.createStatusBarItem(
      'toolmend.gateway',
      vscode.StatusBarAlignment.Right,
    );
    item.name = 'Toolmend Gateway';
    item.text = `$(plug) ${host}`;
    item.tooltip = `Toolmend's gateway to ${label(gateway.upstream)}. Click to copy an agent's set-up.`;
    item.command = 'toolmend.copyGatewaySetUp';
    item.show();
    this.running = { gateway, models: choice.models, item };
    void vscode.commands.executeCommand('setContext', RUNNING_CONTEXT, true);
    await this.state.update(LAST_PORT, Number(port));
    const message = `The gateway listens on ${gateway.url}, and passes requests on to ${gateway.upstream}. It stops when this window closes or reloads.`;
    void vscode.window
      .showInformationMessage(notice(message), COPY)
      .then((it) => it && vscode.commands.executeCommand('toolmend.copyGatewaySetUp'));
  }

  /** Checks a new URL first, so that a typo does not stop the running gateway. */
  private async mayReplace(url: string): Promise<boolean> {
    const complaint = complaintAbout({ url });
    if (complaint) throw new UserError(complaint);
    if (!this.running) return true;
    const found = await tryEndpoint('Asking the server for its models', (signal) =>
      listModels(readEndpoint({ url }), signal),
    );
    // A server may want a key, which the agent brings.
    if (!(found instanceof EndpointError) || [401, 403].includes(found.facts.status ?? 0))
      return found !== undefined;
    const detail = `${found.message}\n\nThe gateway to ${this.running?.gateway.upstream} is still running.`;
    const question = 'That server lists no models. Switch the gateway to it all the same?';
    return (
      (await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Switch')) !==
      undefined
    );
  }

  private stop(): void {
    const message = this.running ? 'The gateway has stopped.' : 'No gateway runs in this window.';
    this.close();
    void vscode.window.showInformationMessage(message);
  }

  private close(): void {
    this.dispose();
    void vscode.commands.executeCommand('setContext', RUNNING_CONTEXT, false);
  }

  private async chooseUpstream(): Promise<{ url: string; models: readonly string[] } | undefined> {
    const title = 'Start Gateway';
    const endpoints = (await this.provider.readGroups()).map(({ configuration, models }) => ({
      label: label(shownUrl(asText(configuration.url))),
      url: asText(configuration.url),
      models: models.map(({ id }) => id),
    }));
    const typed = { label: 'Another URL…', url: '', models: [] };
    const choice =
      endpoints.length === 0
        ? typed
        : await vscode.window.showQuickPick([...endpoints, typed], {
            title,
            placeHolder: "The model's server",
          });
    if (choice !== typed) return choice;
    const url = await vscode.window.showInputBox({
      title,
      prompt: "The URL of the model's server",
      placeHolder: 'http://localhost:11434/v1',
      ignoreFocusOut: true,
      validateInput: (it) => complaintAbout({ url: it }),
    });
    return url ? { url, models: [] } : undefined;
  }

  private async copySetUp(): Promise<void> {
    if (!this.running)
      throw new UserError(
        'No gateway runs in this window. Start Gateway is under "Toolmend: More Commands".',
      );
    const { gateway, models } = this.running;
    const { allLaunchers, placeholderKey, setUpText } = await import('../on-demand');
    const title = 'Copy Gateway Set-up';
    const choice = await vscode.window.showQuickPick(
      allLaunchers().map((launcher) => ({ label: launcher.name, launcher })),
      { title, placeHolder: 'The agent' },
    );
    if (!choice) return;
    const model = await (models.length > 1
      ? vscode.window.showQuickPick(models, { title, placeHolder: 'The model' })
      : (models[0] ?? vscode.window.showInputBox({ title, prompt: "The model's id" })));
    if (model === undefined) return;
    const key = placeholderKey();
    const launch = choice.launcher.launch({
      url: gateway.url,
      key,
      model,
      models,
      args: [],
      env: {},
    });
    await vscode.env.clipboard.writeText(
      setUpText(choice.launcher, launch, process.platform === 'win32'),
    );
    void vscode.window.showInformationMessage(
      `Copied. Paste it into a terminal. If the server needs a key, put that in place of ${key}.`,
    );
  }
}

/**
 * Shows each of the gateway's errors once, since a client may hide it: the editor's chat hides a
 * wrong key.
 */
function withWarnings(host: GatewayHost): GatewayHost {
  const shown = new Set<string>();
  return {
    ...host,
    onError(message) {
      host.onError(message);
      if (shown.size < MAX_WARNINGS && addIfNew(shown, message))
        void vscode.window.showWarningMessage(notice(message));
    },
  };
}
