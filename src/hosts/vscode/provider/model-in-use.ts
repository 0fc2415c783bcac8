import * as vscode from 'vscode';
import { label, notice } from '../plain-text';
import { needsGateway } from '../remote-chat/editor-settings';
import { PROBE_OPTION, type EndpointModel } from './offered-model';
import type { Provider } from './provider';

const USED_KEY = 'modelInUse';

type Way = 'provider' | 'gateway';

interface Watched {
  readonly key: string;
  readonly name: string;
  readonly way: Way;
  /** The editor's own object for the model, which stops working when its endpoint is renamed. */
  readonly handle: Thenable<vscode.LanguageModelChat | undefined> | undefined;
}

const defaultWay = (): Way => (needsGateway() ? 'gateway' : 'provider');

const ownSelector = ({ id, version }: EndpointModel): vscode.LanguageModelChatSelector => ({
  // A selector cannot name a group. The version tells apart the models that share an id.
  vendor: 'toolmend',
  id,
  version,
});

/**
 * Tells the user when the chat's model has gone, since the editor keeps it selected and then fails
 * or hangs. The editor does not report the selection, so this tracks the model last used.
 */
export class ModelInUse {
  private watched: Watched | undefined;
  private hasChangedSinceNoted = false;

  constructor(
    private readonly provider: Provider,
    private readonly state: vscode.Memento,
  ) {}

  note(model: EndpointModel, way: Way): void {
    const { key, name } = model;
    // A model that is used after a rename has been selected again, and needs a new handle.
    if (this.watched?.key === key && this.watched.way === way && !this.hasChangedSinceNoted) return;
    this.hasChangedSinceNoted = false;
    const found = way === 'provider' ? vscode.lm.selectChatModels(ownSelector(model)) : undefined;
    this.watched = {
      key,
      name,
      way,
      handle: found?.then(
        ([it]) => it,
        () => undefined,
      ),
    };
    void this.state.update(USED_KEY, key);
  }

  /**
   * Opens the chat on this model. For a gateway's model the user has to choose, because no
   * extension can learn the id of the harness's copy, and a choice by any other id is lost on
   * reload.
   */
  async select(model: EndpointModel, way = defaultWay()): Promise<void> {
    // Closes the model manager, which Add Endpoint opens and which would cover the chat.
    await vscode.commands
      .executeCommand('workbench.action.closeModalEditor')
      .then(undefined, () => {});
    if (way === 'gateway') return openPicker();
    await vscode.commands.executeCommand('workbench.action.chat.open', {
      mode: 'agent',
      modelSelector: ownSelector(model),
    });
    this.watched = undefined;
    this.note(model, way);
  }

  /** Call this as soon as the editor's models have changed, and `check` once they have settled. */
  noteChange(): void {
    this.hasChangedSinceNoted = true;
  }

  async check(): Promise<void> {
    const { watched } = this;
    const first = await this.lookUp(watched?.key ?? this.state.get(USED_KEY));
    if (!watched) {
      if (first.offer && !this.watched) this.note(first.offer, defaultWay());
      return;
    }
    if (first.isListed && (await isKnownToEditor(watched))) return;
    // The model may have left the list since the first look, and was then not just renamed.
    const { isListed, offer } = first.isListed ? await this.lookUp(watched.key) : first;
    if (this.watched !== watched) return;
    this.watched = undefined;
    if (isListed && offer) this.note(offer, watched.way);
    void this.offerAnother(watched, offer, isListed);
  }

  /** The offer is the model with this key, or else another. */
  private async lookUp(
    key: string | undefined,
  ): Promise<{ readonly isListed: boolean; readonly offer: EndpointModel | undefined }> {
    const models = (await this.provider.readGroups()).flatMap((it) => it.models);
    const same = models.find((it) => it.key === key);
    return { isListed: same !== undefined, offer: same ?? preferred(models) };
  }

  private async offerAnother(
    { name, way }: Watched,
    offer: EndpointModel | undefined,
    isRenamed: boolean,
  ): Promise<void> {
    const message = isRenamed
      ? `The endpoint of ${name} was renamed, so the model is gone from a chat that has it selected. Select it again.`
      : `The model ${name} is gone: its endpoint was deleted, or its server no longer lists it. A chat that has it selected needs another.`;
    const choose = 'Choose a Model';
    const use = offer ? `Use ${label(offer.name, 40)}` : 'Add Endpoint';
    const choices = offer && way === 'gateway' ? [choose] : [use, choose];
    const answer = await vscode.window.showWarningMessage(notice(message), ...choices);
    if (answer === choose) await openPicker();
    else if (answer)
      await (offer
        ? this.select(offer, way)
        : vscode.commands.executeCommand('toolmend.addEndpoint'));
  }
}

async function openPicker(): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.chat.open');
  await vscode.commands.executeCommand('workbench.action.chat.openModelPicker');
}

export function preferred(models: readonly EndpointModel[]): EndpointModel | undefined {
  return models.find(({ capabilities }) => capabilities.toolCalling) ?? models[0];
}

/** Probes whether the editor still knows a model. The provider answers without asking a server. */
async function isKnownToEditor({ handle }: Watched): Promise<boolean> {
  try {
    await (await handle)?.sendRequest([], { modelOptions: { [PROBE_OPTION]: true } });
    return true;
  } catch {
    return false;
  }
}
