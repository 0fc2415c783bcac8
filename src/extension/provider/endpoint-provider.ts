import * as vscode from 'vscode';
import { asObject, asText } from '../../engine/fields';
import { isObject } from '../../engine/json';
import { listModels, streamReply } from '../../wire/client';
import { readEndpoint, type Endpoint, type ModelInfo } from '../../wire/endpoint';
import type { Rounds } from '../rounds';
import { forEditor } from './chat-errors';
import { readMessages } from './messages';

/** The editor hands this object back with each request, and passes only its own fields on. */
interface EndpointModel extends vscode.LanguageModelChatInformation {
  readonly isUserSelectable: true;
  readonly endpoint: Endpoint;
  readonly model: ModelInfo;
}

/** Offers the models of each `toolmend` group in the editor's model manager, behind the guard. */
export class EndpointProvider implements vscode.LanguageModelChatProvider<EndpointModel> {
  constructor(private readonly rounds: Rounds) {}

  provideLanguageModelChatInformation(
    options: vscode.PrepareLanguageModelChatModelOptions,
    token: vscode.CancellationToken,
  ): Promise<EndpointModel[]> {
    return forEditor(token, async (signal) => {
      // The editor asks once without a group, and then once for each.
      const group = asObject(options).configuration;
      if (!isObject(group)) return [];
      const endpoint = readEndpoint(group);
      const models = endpoint.models ?? (await listModels(endpoint, signal));
      return models.map((model) => ({
        id: model.id,
        name: model.name ?? model.id,
        family: model.id,
        version: '1',
        maxInputTokens: (model.contextWindow ?? 128_000) - (model.maxOutputTokens ?? 8192),
        maxOutputTokens: model.maxOutputTokens ?? 8192,
        capabilities: { toolCalling: model.toolCalling ?? true },
        isUserSelectable: true,
        endpoint,
        model,
      }));
    });
  }

  provideLanguageModelChatResponse(
    { endpoint, model }: EndpointModel,
    editorMessages: readonly vscode.LanguageModelChatRequestMessage[],
    options: vscode.ProvideLanguageModelChatResponseOptions,
    progress: vscode.Progress<vscode.LanguageModelResponsePart>,
    token: vscode.CancellationToken,
  ): Promise<void> {
    return forEditor(token, async (signal) => {
      const messages = readMessages(editorMessages);
      const tools = options.tools ?? [];
      const toolRequired = options.toolMode === vscode.LanguageModelChatToolMode.Required;
      const { calls } = await this.rounds.run({
        source: 'endpoint',
        model: model.id,
        chat: asText(options.modelOptions?._conversationId) || undefined,
        messages,
        tools,
        ask: (followUp) =>
          streamReply(
            endpoint,
            { model, messages: [...messages, ...followUp], tools, toolRequired },
            signal,
          ),
        onText: (text) => progress.report(new vscode.LanguageModelTextPart(text)),
        onReasoning: () => {},
      });
      for (const { id, name, input } of calls)
        progress.report(new vscode.LanguageModelToolCallPart(id, name, input));
    });
  }

  provideTokenCount(
    _model: EndpointModel,
    text: string | vscode.LanguageModelChatRequestMessage,
  ): Promise<number> {
    return Promise.resolve(
      Math.ceil(
        (typeof text === 'string' ? text : JSON.stringify(readMessages([text]))).length / 4,
      ),
    );
  }
}
