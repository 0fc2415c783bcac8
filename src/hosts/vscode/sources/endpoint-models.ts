import * as vscode from 'vscode';
import type { ReplyEvent, Usage } from '../../../guard/reply';
import { requestLimitsOf } from '../../../session/settings';
import { streamReply } from '../../../upstream/client';
import { addressOf, hostOf, type Endpoint } from '../../../upstream/endpoint';
import { EndpointError } from '../../../upstream/errors';
import type { Transport } from '../../../upstream/http';
import type { ModelCache } from '../../../upstream/listing/model-cache';
import { identityOf } from '../../../upstream/listing/same-ids';
import { findPromptTruncation } from '../../../upstream/prompt-truncation';
import { asText } from '../../../util/fields';
import type { JsonObject } from '../../../util/json';
import { cutAt } from '../../../util/text';
import type { ChatRequest } from '../../../wire/chat-request';
import { tokenLimitsOf, type ModelInfo } from '../../../wire/model';
import { estimateMessage, estimateText } from '../../../wire/tokens';
import { label, notice } from '../plain-text';
import { chatOf, readMessages } from '../provider/messages';
import type { ModelRequest, OfferedModel } from '../provider/offered-model';
import { ReplyStates } from '../provider/reply-state';
import { Reporter } from '../provider/reporter';
import type { Rounds } from '../rounds';
import { currentSettings } from '../settings';

/** Offers the models of a `toolmend` group in the editor's model manager, behind the guard. */
export class EndpointModels {
  private readonly states = new ReplyStates();
  private readonly warnedOfTruncation = new Set<string>();

  constructor(
    private readonly rounds: Rounds,
    private readonly log: vscode.LogOutputChannel,
    private readonly cache: ModelCache,
  ) {}

  /** @param earlier The models of the groups before this one. */
  async offer(group: JsonObject, earlier: readonly OfferedModel[]): Promise<OfferedModel[]> {
    const { endpoint, models, failure } = await this.cache.get(group);
    const place = `Through Toolmend, at ${addressOf(endpoint)}`;
    return models.map((model) => ({
      ...identityOf({ id: model.id, name: label(model.name ?? model.id) }, endpoint, earlier),
      family: model.id,
      // A tooltip is Markdown, so the server's own words stay out of it.
      tooltip: failure ? `${place}. ${failure.explanation}` : place,
      ...(failure && { statusIcon: new vscode.ThemeIcon('warning') }),
      ...tokenLimitsOf(model),
      capabilities: { toolCalling: model.toolCalling ?? true, imageInput: model.vision ?? false },
      isUserSelectable: true,
      isBYOK: true,
      respond: (request, signal) =>
        this.reportToCache(group, model, this.respond(endpoint, model, request, signal)),
      countTokens: (text) => Promise.resolve(this.countTokens(model, text)),
    }));
  }

  private async reportToCache(
    group: JsonObject,
    model: ModelInfo,
    response: Promise<void>,
  ): Promise<void> {
    try {
      await response;
      this.cache.noteReply(group, true);
    } catch (error) {
      if (error instanceof EndpointError) this.cache.noteReply(group, false);
      throw error;
    } finally {
      this.cache.noteLoaded(group, model.id);
    }
  }

  private countTokens(
    model: ModelInfo,
    text: string | vscode.LanguageModelChatRequestMessage,
  ): number {
    if (typeof text === 'string') return estimateText(text);
    const messages = readMessages([text], (parts, calls) =>
      this.states.find(model.id, parts, calls),
    );
    return messages.reduce((sum, message) => sum + estimateMessage(message), 0);
  }

  private async respond(
    endpoint: Endpoint,
    model: ModelInfo,
    { messages: editorMessages, options, progress }: ModelRequest,
    signal: AbortSignal,
  ): Promise<void> {
    const { stallMs, maxDescriptionLength } = requestLimitsOf(currentSettings());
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
      // The editor does not tell a provider the name of a group.
      endpoint: hostOf(endpoint),
      model: model.id,
      chat: chatOf(options),
      messages,
      tools: request.tools,
      ask: (followUp) =>
        this.stream(
          endpoint,
          { ...request, messages: [...messages, ...followUp] },
          { signal, stallMs },
        ),
      onText: reporter.onText,
      onReasoning: reporter.onReasoning,
    });
    if (result.state)
      reporter.report(this.states.keep(model.id, result.calls, result.state, options));
    reporter.finish(result);
  }

  /** Checks each reply for a truncated prompt, since the round that suffers one may never finish. */
  private async *stream(
    endpoint: Endpoint,
    request: ChatRequest,
    transport: Transport,
  ): AsyncGenerator<ReplyEvent> {
    for await (const event of streamReply(endpoint, request, transport)) {
      if (event.type === 'end') void this.warnOfTruncation(endpoint, request, event.usage);
      yield event;
    }
  }

  private async warnOfTruncation(
    endpoint: Endpoint,
    request: ChatRequest,
    usage: Usage | undefined,
  ): Promise<void> {
    const key = `${addressOf(endpoint)} ${request.model.id}`;
    const advice = this.warnedOfTruncation.has(key)
      ? undefined
      : await findPromptTruncation(endpoint, request, usage);
    if (!advice || this.warnedOfTruncation.has(key)) return;
    this.warnedOfTruncation.add(key);
    this.log.warn(label(advice, 1000));
    void vscode.window.showWarningMessage(notice(advice));
  }
}
