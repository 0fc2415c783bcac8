import * as vscode from 'vscode';
import { asObject } from '../../engine/fields';
import { isObject } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import type { Rounds } from '../rounds';
import { EndpointModels } from '../sources/endpoint-models';
import { WrappedModels } from '../sources/wrapped-models';
import { forEditor } from './chat-errors';
import type { OfferedModel } from './offered-model';

/** The `toolmend` vendor: the models of each endpoint group, and the wrapped ones. */
export class Provider implements vscode.LanguageModelChatProvider<OfferedModel> {
  /** The groups that the editor last asked about. Only it can read them, keys included. */
  groups: JsonObject[] = [];
  readonly wrapped: WrappedModels;
  private readonly endpoints: EndpointModels;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeLanguageModelChatInformation = this.changed.event;

  constructor(rounds: Rounds, log: vscode.LogOutputChannel) {
    this.endpoints = new EndpointModels(rounds, log, () => this.changed.fire());
    this.wrapped = new WrappedModels(rounds, () => this.changed.fire());
  }

  provideLanguageModelChatInformation(
    options: vscode.PrepareLanguageModelChatModelOptions,
    token: vscode.CancellationToken,
  ): OfferedModel[] | Promise<OfferedModel[]> {
    // The editor asks once without a group, and then once for each.
    const group = asObject(options).configuration;
    this.groups = isObject(group) ? [...this.groups, group] : [];
    return isObject(group)
      ? forEditor(token, () => this.endpoints.offer(group))
      : this.wrapped.offered;
  }

  provideLanguageModelChatResponse(
    model: OfferedModel,
    messages: readonly vscode.LanguageModelChatRequestMessage[],
    options: vscode.ProvideLanguageModelChatResponseOptions,
    progress: vscode.Progress<vscode.LanguageModelResponsePart>,
    token: vscode.CancellationToken,
  ): Promise<void> {
    return forEditor(token, (signal) =>
      model.respond({ messages, options, progress, token }, signal),
    );
  }

  provideTokenCount(
    model: OfferedModel,
    text: string | vscode.LanguageModelChatRequestMessage,
    token: vscode.CancellationToken,
  ): Thenable<number> {
    return model.countTokens(text, token);
  }
}
