import * as vscode from 'vscode';
import type { ServedModel } from '../../../gateway/chat/handler';
import type { Answer, AnswerListener } from '../../../gateway/chat/reply';
import type { Question } from '../../../gateway/chat/request';
import type { ReplyEvent, Usage } from '../../../model/reply';
import { requestLimitsOf } from '../../../session/settings';
import { streamReply } from '../../../upstream/client';
import { addressOf, hostOf, type Endpoint } from '../../../upstream/endpoint';
import { EndpointError } from '../../../upstream/errors';
import type { Transport } from '../../../upstream/send';
import type { ModelCache } from '../../../upstream/listing/model-cache';
import { identityOf } from '../../../upstream/listing/same-ids';
import { findPromptTruncation } from '../../../upstream/prompt-truncation';
import { asText } from '../../../util/fields';
import { hashOf } from '../../../util/hash';
import type { JsonObject } from '../../../util/json';
import { cutAt } from '../../../util/text';
import type { ChatRequest } from '../../../wire/chat-request';
import { tokenLimitsOf, type ModelInfo } from '../../../wire/model';
import { estimateMessage, estimateText } from '../../../wire/tokens';
import { label, notice } from '../plain-text';
import { chatOf, chosenOptions, isFromHarness, readMessages } from '../provider/messages';
import type { EndpointModel, Group, ModelRequest, OfferedModel } from '../provider/offered-model';
import { partWith, ReplyStates } from '../provider/reply-state';
import { Reporter } from '../provider/reporter';
import type { Rounds } from '../checking';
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
  async offer(
    { key, configuration }: Omit<Group, 'models'>,
    earlier: readonly OfferedModel[],
  ): Promise<EndpointModel[]> {
    const { endpoint, models, failure } = await this.cache.get(configuration);
    const place = `Through Toolmend, at ${addressOf(endpoint)}`;
    return models.map((model): EndpointModel => {
      const served: ServedModel = {
        findState: (payloads, calls) => this.states.find(model.id, payloads, calls),
        answer: (...request) =>
          this.reportToCache(configuration, model, this.answer(endpoint, model, ...request)),
      };
      return {
        ...identityOf({ id: model.id, name: label(model.name ?? model.id) }, endpoint, earlier),
        ...served,
        key: hashOf(`${key} ${model.id}`),
        family: model.id,
        // A tooltip is Markdown, so the server's own words stay out of it.
        tooltip: failure ? `${place}. ${failure.explanation}` : place,
        ...(failure && { statusIcon: new vscode.ThemeIcon('warning') }),
        ...tokenLimitsOf(model),
        capabilities: { toolCalling: model.toolCalling ?? true, imageInput: model.vision ?? false },
        isUserSelectable: true,
        isBYOK: true,
        respond: (request, signal) => respond(model.id, served, request, signal),
        countTokens: (text) => Promise.resolve(countTokens(text, served)),
      };
    });
  }

  private async reportToCache(
    group: JsonObject,
    model: ModelInfo,
    pending: Promise<Answer>,
  ): Promise<Answer> {
    try {
      const answer = await pending;
      this.cache.noteReply(group, true);
      return answer;
    } catch (error) {
      if (error instanceof EndpointError) this.cache.noteReply(group, false);
      throw error;
    } finally {
      this.cache.noteLoaded(group, model.id);
    }
  }

  private async answer(
    endpoint: Endpoint,
    model: ModelInfo,
    { chat, workspace, ...question }: Question,
    { onText, onReasoning }: AnswerListener,
    signal: AbortSignal,
  ): Promise<Answer> {
    const { stallMs, maxDescriptionLength } = requestLimitsOf(currentSettings());
    const { messages } = question;
    const tools = question.tools.map((tool) => ({
      ...tool,
      description: cutAt(asText(tool.description), maxDescriptionLength),
    }));
    const { calls, usage, state } = await this.rounds.run({
      source: 'endpoint',
      // The editor does not tell a provider the name of a group.
      endpoint: hostOf(endpoint),
      model: model.id,
      chat,
      workspace,
      messages,
      tools,
      signal,
      ask: (followUp) =>
        this.stream(
          endpoint,
          { ...question, model, tools, messages: [...messages, ...followUp] },
          { signal, stallMs },
        ),
      onText,
      onReasoning,
    });
    return { calls, usage, payload: state && this.states.keep(model.id, calls, state) };
  }

  /**
   * Checks each reply for a truncated prompt, since the round that suffers one may never finish.
   */
  private async *stream(
    endpoint: Endpoint,
    request: ChatRequest,
    transport: Transport,
  ): AsyncGenerator<ReplyEvent> {
    const onNotice = (message: string): void => {
      this.log.info(label(message, 1000));
      void vscode.window.showInformationMessage(notice(message));
    };
    for await (const event of streamReply(endpoint, request, { ...transport, onNotice })) {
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

async function respond(
  id: string,
  model: ServedModel,
  { messages, options, progress }: ModelRequest,
  signal: AbortSignal,
): Promise<void> {
  const question: Question = {
    messages: readMessages(messages, model.findState),
    tools: options.tools ?? [],
    toolRequired: options.toolMode === vscode.LanguageModelChatToolMode.Required,
    options: chosenOptions(options),
    chat: chatOf(options),
  };
  const reporter = new Reporter(progress);
  const answer = await model.answer(question, reporter, signal);
  if (answer.payload) reporter.report(partWith(answer.payload, id, isFromHarness(options)));
  reporter.finish(answer);
}

function countTokens(
  text: string | vscode.LanguageModelChatRequestMessage,
  { findState }: ServedModel,
): number {
  if (typeof text === 'string') return estimateText(text);
  return readMessages([text], findState).reduce((sum, it) => sum + estimateMessage(it), 0);
}
