import * as vscode from 'vscode';
import { asText } from '../../engine/fields';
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
import { chatOf, readMessages } from '../provider/messages';
import type { ModelRequest, OfferedModel } from '../provider/offered-model';
import { ReplyStates } from '../provider/reply-state';
import { Reporter } from '../provider/reporter';

const DEFAULT_CONTEXT_WINDOW = 128_000;
const DEFAULT_OUTPUT_TOKENS = 16_384;

/** Offers the models of a `toolmend` group in the editor's model manager, behind the guard. */
export class EndpointModels {
  private readonly cache: ModelCache;
  private readonly states = new ReplyStates();
  private readonly warnedOfCut = new Set<string>();

  constructor(
    private readonly rounds: Rounds,
    private readonly log: vscode.LogOutputChannel,
    onNews: () => void,
  ) {
    this.cache = new ModelCache(onNews);
  }

  async offer(group: JsonObject): Promise<OfferedModel[]> {
    const { endpoint, models } = await this.cache.get(group);
    return models.map((model) => ({
      id: model.id,
      name: label(model.name ?? model.id),
      family: model.id,
      version: '1',
      tooltip: `Through Toolmend, at ${addressOf(endpoint)}`,
      ...tokenLimitsOf(model),
      capabilities: { toolCalling: model.toolCalling ?? true, imageInput: model.vision ?? false },
      isUserSelectable: true,
      isBYOK: true,
      respond: (request, signal) => this.respond(endpoint, model, request, signal),
      countTokens,
    }));
  }

  private async respond(
    endpoint: Endpoint,
    model: ModelInfo,
    { messages: editorMessages, options, progress }: ModelRequest,
    signal: AbortSignal,
  ): Promise<void> {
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
      chat: chatOf(options),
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

function tokenLimitsOf(model: ModelInfo): Pick<OfferedModel, 'maxInputTokens' | 'maxOutputTokens'> {
  const window = model.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  // Some servers give the whole window as the output limit, which would leave no room for a prompt.
  const maxOutputTokens = Math.min(
    model.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS,
    Math.floor(window / 4),
  );
  return { maxInputTokens: window - maxOutputTokens, maxOutputTokens };
}

function countTokens(text: string | vscode.LanguageModelChatRequestMessage): Promise<number> {
  const counts =
    typeof text === 'string' ? [estimateText(text)] : readMessages([text]).map(estimateMessage);
  return Promise.resolve(counts.reduce((sum, count) => sum + count, 0));
}
