import * as vscode from 'vscode';
import type { Message } from '../../../model/conversation';
import type { ReplyEvent, SentCall } from '../../../model/reply';
import { asList, asObject } from '../../../util/fields';
import { chatOf, readMessages } from '../provider/messages';
import type { ModelRequest, OfferedModel } from '../provider/offered-model';
import { Reporter } from '../provider/reporter';
import type { Rounds } from '../checking';
import { wrappedVendors } from '../settings';
import { forWrapped, fromFollowUp } from './wrapped-messages';

/** Offers other vendors' models again, behind the guard. */
export class WrappedModels {
  private models: readonly vscode.LanguageModelChat[] = [];

  constructor(
    private readonly rounds: Rounds,
    private readonly onChange: () => void,
  ) {}

  get offered(): OfferedModel[] {
    return this.models.map((model) => ({
      id: `${model.vendor}/${model.id}`,
      name: `${model.name} (Toolmend)`,
      // Copilot chooses its prompts and edit tools by family.
      family: model.family,
      version: model.version,
      detail: model.vendor,
      maxInputTokens: model.maxInputTokens,
      maxOutputTokens: 8192,
      capabilities: capabilitiesOf(model),
      isUserSelectable: true,
      respond: (request, signal) => this.respond(model, request, signal),
      countTokens: (text, token) =>
        model.countTokens(typeof text === 'string' ? text : forWrapped(text, model.id), token),
    }));
  }

  /**
   * Refreshes the models. It must run outside the provider and name each vendor, since asking for
   * all models, or for Toolmend's, from inside the provider would deadlock.
   */
  async refresh(): Promise<void> {
    const lists = await Promise.all(
      wrappedVendors().map((vendor) =>
        vscode.lm.selectChatModels({ vendor }).then(undefined, () => []),
      ),
    );
    const describe = (): string => JSON.stringify(this.offered);
    const before = describe();
    this.models = lists.flat();
    if (describe() !== before) this.onChange();
  }

  private async respond(
    model: vscode.LanguageModelChat,
    { messages, options, progress, token }: ModelRequest,
    signal: AbortSignal,
  ): Promise<void> {
    const reporter = new Reporter(progress);
    const { tools = [], toolMode, modelOptions } = options;
    const requestOptions = {
      tools: [...tools],
      toolMode,
      modelOptions,
      justification: 'Toolmend checks and repairs the tool calls of this model.',
    };

    async function* ask(
      followUp: readonly Message[],
      onOutput: () => void,
    ): AsyncGenerator<ReplyEvent> {
      const conversation = [
        ...messages.map((it) => forWrapped(it, model.id)),
        ...followUp.map(fromFollowUp),
      ];
      const calls: SentCall[] = [];
      const parts: unknown[] = [];
      const { stream } = await model.sendRequest(conversation, requestOptions, token);
      for await (const part of stream) {
        if (part instanceof vscode.LanguageModelTextPart) yield { type: 'text', text: part.value };
        else if (part instanceof vscode.LanguageModelToolCallPart) {
          calls.push({ id: part.callId, name: part.name, args: part.input });
          yield { type: 'holding', name: part.name, size: 0 };
        } else {
          onOutput();
          parts.push(part);
          // Data, such as a marker or the usage, goes out only with the attempt that is accepted.
          if (!(part instanceof vscode.LanguageModelDataPart))
            progress.report(part as vscode.LanguageModelResponsePart);
        }
      }
      if (token.isCancellationRequested) throw new vscode.CancellationError();
      yield { type: 'end', calls, cutOff: false, state: { parts } };
    }

    const { onText, onReasoning } = reporter;
    const result = await this.rounds.run({
      source: 'wrapped',
      model: model.id,
      chat: chatOf(options),
      messages: readMessages(messages),
      tools,
      signal,
      ask,
      onText,
      onReasoning,
    });
    const parts = asList(result.state?.parts);
    for (const part of parts)
      if (part instanceof vscode.LanguageModelDataPart) reporter.report(part);
    reporter.finish(result);
  }
}

/** Reads a model's capabilities, which exist at run time but are not in the stable types. */
function capabilitiesOf(model: vscode.LanguageModelChat): vscode.LanguageModelChatCapabilities {
  const { supportsToolCalling, supportsImageToText } = asObject(asObject(model).capabilities);
  return { toolCalling: supportsToolCalling !== false, imageInput: supportsImageToText === true };
}
