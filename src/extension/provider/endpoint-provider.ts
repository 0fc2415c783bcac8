import * as vscode from 'vscode';
import { asObject, asText } from '../../engine/fields';
import { isObject } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { cutAt } from '../../engine/words';
import type { ReplyEvent, Usage } from '../../guard/reply';
import type { ChatRequest } from '../../wire/chat-request';
import { streamReply } from '../../wire/client';
import { findCutPrompt } from '../../wire/cut-prompt';
import { addressOf, type Endpoint, type ModelInfo } from '../../wire/endpoint';
import type { Transport } from '../../wire/http';
import { ModelCache } from '../../wire/listing/model-cache';
import { estimateMessage, estimateText } from '../../wire/tokens';
import { label, notice } from '../plain-text';
import type { Rounds } from '../rounds';
import { requestLimits } from '../settings';
import { forEditor } from './chat-errors';
import { readMessages } from './messages';
import { ReplyStates } from './reply-state';
import { Reporter } from './reporter';

const DEFAULT_CONTEXT_WINDOW = 128_000;
const DEFAULT_OUTPUT_TOKENS = 16_384;

/** The editor hands this object back with each request, and passes only its own fields on. */
export interface EndpointModel extends vscode.LanguageModelChatInformation {
  /** Untyped: the picker needs the first, and the newer Copilot harness the second. */
  readonly isUserSelectable: true;
  readonly isBYOK: true;
  readonly endpoint: Endpoint;
  readonly model: ModelInfo;
}

/** Offers the models of each `toolmend` group in the editor's model manager, behind the guard. */
export class EndpointProvider implements vscode.LanguageModelChatProvider<EndpointModel> {
  /** The groups that the editor last asked about. Only it can read them, keys included. */
  groups: JsonObject[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeLanguageModelChatInformation = this.changed.event;
  private readonly cache = new ModelCache(() => this.changed.fire());
  private readonly states = new ReplyStates();
  private readonly warnedOfCut = new Set<string>();

  constructor(
    private readonly rounds: Rounds,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  provideLanguageModelChatInformation(
    options: vscode.PrepareLanguageModelChatModelOptions,
    token: vscode.CancellationToken,
  ): Promise<EndpointModel[]> {
    return forEditor(token, async () => {
      // The editor asks once without a group, and then once for each.
      const group = asObject(options).configuration;
      this.groups = isObject(group) ? [...this.groups, group] : [];
      if (!isObject(group)) return [];
      const { endpoint, models } = await this.cache.get(group);
      return models.map((model) => describe(endpoint, model));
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
      const { stallMs, maxDescriptionLength } = requestLimits();
      const messages = readMessages(editorMessages, (parts, calls) =>
        this.states.find(model.id, parts, calls),
      );
      const request: ChatRequest = {
        model,
        messages,
        tools: (options.tools ?? []).map((tool) => ({
          ...tool,
          description: cutAt(asText(tool.description), maxDescriptionLength),
        })),
        toolRequired: options.toolMode === vscode.LanguageModelChatToolMode.Required,
        // Those that start with an underscore are Copilot's own bookkeeping.
        options: Object.fromEntries(
          Object.entries(options.modelOptions ?? {}).filter(([name]) => !name.startsWith('_')),
        ),
      };
      const reporter = new Reporter(progress);
      const result = await this.rounds.run({
        source: 'endpoint',
        model: model.id,
        chat: asText(options.modelOptions?._conversationId) || undefined,
        messages,
        tools: request.tools,
        ask: (followUp) =>
          this.watched(
            endpoint,
            { ...request, messages: [...messages, ...followUp] },
            { signal, stallMs },
          ),
        onText: reporter.onText,
        onReasoning: reporter.onReasoning,
      });
      if (result.state) reporter.report(this.states.keep(model.id, result.calls, result.state));
      reporter.finish(result);
    });
  }

  provideTokenCount(
    _model: EndpointModel,
    text: string | vscode.LanguageModelChatRequestMessage,
  ): Promise<number> {
    const counts =
      typeof text === 'string' ? [estimateText(text)] : readMessages([text]).map(estimateMessage);
    return Promise.resolve(counts.reduce((sum, count) => sum + count, 0));
  }

  /** Looks at every reply, since a model with a cut prompt is the likeliest to fail its round. */
  private async *watched(
    endpoint: Endpoint,
    request: ChatRequest,
    transport: Transport,
  ): AsyncGenerator<ReplyEvent> {
    for await (const event of streamReply(endpoint, request, transport)) {
      if (event.type === 'end') void this.warnOfCut(endpoint, request, event.usage);
      yield event;
    }
  }

  private async warnOfCut(
    endpoint: Endpoint,
    request: ChatRequest,
    usage: Usage | undefined,
  ): Promise<void> {
    const key = `${addressOf(endpoint)} ${request.model.id}`;
    const advice = this.warnedOfCut.has(key)
      ? undefined
      : await findCutPrompt(endpoint, request, usage);
    if (!advice || this.warnedOfCut.has(key)) return;
    this.warnedOfCut.add(key);
    this.log.warn(label(advice, 1000));
    void vscode.window.showWarningMessage(notice(advice));
  }
}

function describe(endpoint: Endpoint, model: ModelInfo): EndpointModel {
  const window = model.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  // Some servers give the whole window as the output limit, which would leave no room for a prompt.
  const maxOutputTokens = Math.min(
    model.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS,
    Math.floor(window / 4),
  );
  return {
    id: model.id,
    name: label(model.name ?? model.id),
    family: model.id,
    version: '1',
    tooltip: `Through Toolmend, at ${addressOf(endpoint)}`,
    maxInputTokens: window - maxOutputTokens,
    maxOutputTokens,
    capabilities: { toolCalling: model.toolCalling ?? true, imageInput: model.vision ?? false },
    isUserSelectable: true,
    isBYOK: true,
    endpoint,
    model,
  };
}
