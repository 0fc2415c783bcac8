import * as vscode from 'vscode';
import { shownUrl } from '../../../upstream/endpoint';
import { ModelCache } from '../../../upstream/listing/model-cache';
import { ModelStore } from '../../../upstream/listing/model-store';
import { asObject, asText } from '../../../util/fields';
import { isObject } from '../../../util/json';
import { messageOf } from '../../../util/text';
import type { Rounds } from '../checking';
import { EndpointModels } from '../sources/endpoint-models';
import { WrappedModels } from '../sources/wrapped-models';
import { cancellable, failingInText, rethrowForChat, rethrowForManager } from './chat-errors';
import { isFromHarness } from './messages';
import {
  PROBE_OPTION,
  REREAD_FIELD,
  type EndpointModel,
  type Group,
  type OfferedModel,
} from './offered-model';

const MODELS_KEY = 'endpointModels';

/** The `toolmend` vendor: the models of each endpoint group, and the wrapped ones. */
export class Provider implements vscode.LanguageModelChatProvider<OfferedModel>, vscode.Disposable {
  readonly wrapped: WrappedModels;
  readonly store: ModelStore;
  private readonly cache: ModelCache;
  private readonly endpoints: EndpointModels;
  /** The groups that the editor has asked about so far in its latest pass. */
  private groups: Group[] = [];
  private earlierGroups: readonly Group[] = [];
  private readonly asked = new vscode.EventEmitter<EndpointModel>();
  /** Fires when the editor sends a request to an endpoint's model. */
  readonly onDidAsk = this.asked.event;
  private readonly passStarted = new vscode.EventEmitter<readonly Group[]>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeLanguageModelChatInformation = this.changed.event;

  constructor(rounds: Rounds, log: vscode.LogOutputChannel, state: vscode.Memento) {
    this.store = new ModelStore({
      read: () => state.get(MODELS_KEY),
      write: (value) =>
        void state.update(MODELS_KEY, value).then(undefined, (error) => log.warn(messageOf(error))),
    });
    this.cache = new ModelCache(this.store, {
      onChange: () => this.changed.fire(),
      onStale: () => this.refreshEndpoints(),
    });
    this.endpoints = new EndpointModels(rounds, log, this.cache);
    this.wrapped = new WrappedModels(rounds, () => this.changed.fire());
  }

  /**
   * Makes the editor ask again, which refetches stale lists. It does nothing while the user is
   * away.
   */
  refreshEndpoints(): void {
    if (vscode.window.state.focused && this.groups.length > 0) this.changed.fire();
  }

  /** Returns the groups. Only the editor can read them, so this makes it run a pass over them. */
  async readGroups(): Promise<readonly Group[]> {
    // By the time that the editor answers, the first pass is complete and another may have begun.
    let groups: readonly Group[] | undefined;
    const subscription = this.passStarted.event((started) => (groups ??= started));
    try {
      await vscode.lm.selectChatModels({ vendor: 'toolmend' });
      return groups ?? [];
    } finally {
      subscription.dispose();
    }
  }

  /**
   * Finds a model, from memory if possible, since a chat may continue while its window is
   * disconnected.
   */
  async findModel(key: string): Promise<EndpointModel | undefined> {
    const findIn = (groups: readonly Group[]): EndpointModel | undefined =>
      groups.flatMap(({ models }) => models).find((it) => it.key === key);
    return findIn([...this.groups, ...this.earlierGroups]) ?? findIn(await this.readGroups());
  }

  async provideLanguageModelChatInformation(
    options: vscode.PrepareLanguageModelChatModelOptions,
  ): Promise<OfferedModel[]> {
    // In each pass the editor asks once without a group, and then for one group after another.
    const { configuration } = asObject(options);
    if (!isObject(configuration)) {
      [this.earlierGroups, this.groups] = [this.groups, []];
      this.passStarted.fire(this.groups);
      return this.wrapped.offered;
    }
    if (configuration[REREAD_FIELD]) return [];
    void vscode.commands.executeCommand('setContext', 'toolmend.hasEndpoint', true);
    const earlier = this.groups.flatMap(({ models }) => models);
    const [url = '', ...urls] = [{ configuration }, ...this.groups].map((it) =>
      shownUrl(asText(it.configuration.url)),
    );
    const key = `${url} ${urls.filter((it) => it === url).length}`;
    const group: Group = { key, configuration, models: [] };
    this.groups.push(group);
    group.models = await this.endpoints.offer(group, earlier).catch(rethrowForManager);
    return [...group.models];
  }

  provideLanguageModelChatResponse(
    model: OfferedModel | EndpointModel,
    messages: readonly vscode.LanguageModelChatRequestMessage[],
    options: vscode.ProvideLanguageModelChatResponseOptions,
    progress: vscode.Progress<vscode.LanguageModelResponsePart>,
    token: vscode.CancellationToken,
  ): Promise<void> {
    if (options.modelOptions?.[PROBE_OPTION]) return Promise.resolve();
    if ('key' in model) this.asked.fire(model);
    const respond = (to: typeof progress): Promise<void> =>
      cancellable(token, (signal) =>
        model.respond({ messages, options, progress: to, token }, signal),
      );
    return isFromHarness(options)
      ? failingInText(progress, respond)
      : respond(progress).catch(rethrowForChat);
  }

  provideTokenCount(
    model: OfferedModel,
    text: string | vscode.LanguageModelChatRequestMessage,
    token: vscode.CancellationToken,
  ): Thenable<number> {
    return model.countTokens(text, token);
  }

  dispose(): void {
    this.cache.dispose();
  }
}
