import * as vscode from 'vscode';
import { textOfElement } from '../../../agents/copilot-chat/prompt-tree';
import type { FindState } from '../../../gateway/chat/request';
import { textOf, type Content, type Message } from '../../../model/conversation';
import { asObject, asText } from '../../../util/fields';
import { payloadOf } from './reply-state';

/** The system role is not in the stable enum, but Copilot's agent sends it. */
const SYSTEM_ROLE = 3;

export function readMessages(
  messages: readonly vscode.LanguageModelChatRequestMessage[],
  findState?: FindState,
): Message[] {
  return messages.flatMap(({ role, content: parts }): Message[] => {
    const content = readContent(parts);
    if (role === vscode.LanguageModelChatMessageRole.Assistant) {
      const calls = parts
        .filter((part) => part instanceof vscode.LanguageModelToolCallPart)
        .map(({ callId, name, input }) => ({ id: callId, name, input }));
      const text = textOf(content);
      return text === '' && calls.length === 0
        ? []
        : [{ role: 'assistant', text, calls, state: findState?.(parts.map(payloadOf), calls) }];
    }
    // The editor puts results into user messages. On the wire they come first, each on its own.
    const results = parts
      .filter((part) => part instanceof vscode.LanguageModelToolResultPart)
      .map((part): Message => ({
        role: 'tool',
        callId: part.callId,
        content: readContent(part.content),
      }));
    if (content.length === 0) return results;
    return [...results, { role: Number(role) === SYSTEM_ROLE ? 'system' : 'user', content }];
  });
}

/** Leaves out the data parts that only carry the editor's own bookkeeping. */
export function readContent(parts: readonly unknown[]): Content[] {
  return parts.flatMap((part): Content[] => {
    if (part instanceof vscode.LanguageModelTextPart) return [{ type: 'text', text: part.value }];
    if (part instanceof vscode.LanguageModelPromptTsxPart)
      return [{ type: 'text', text: textOfElement(part.value) }];
    if (!(part instanceof vscode.LanguageModelDataPart)) return [];
    const { mimeType, data } = part;
    if (mimeType.startsWith('image/')) return [{ type: 'image', mimeType, data }];
    return /^text\/|json$/.test(mimeType)
      ? [{ type: 'text', text: new TextDecoder().decode(data) }]
      : [];
  });
}

/** The chat's id, which Copilot's agent sends along. */
export function chatOf({
  modelOptions,
}: vscode.ProvideLanguageModelChatResponseOptions): string | undefined {
  return asText(modelOptions?._conversationId) || undefined;
}

/** Detects the Copilot harness, which is the only caller that asks for encrypted thinking. */
export function isFromHarness(options: vscode.ProvideLanguageModelChatResponseOptions): boolean {
  return asObject(options).includeEncryptedThinking === true;
}

/** The fields that the caller has chosen for the request's body. */
export function chosenOptions(
  options: vscode.ProvideLanguageModelChatResponseOptions,
): Record<string, unknown> {
  // Options with an underscore are Copilot's bookkeeping. The harness's `max_tokens` only repeats
  // the model's `maxOutputTokens`, and would override the endpoint's `body`.
  const isChosen = (name: string): boolean =>
    !name.startsWith('_') && !(name === 'max_tokens' && isFromHarness(options));
  return Object.fromEntries(
    Object.entries(options.modelOptions ?? {}).filter(([name]) => isChosen(name)),
  );
}
