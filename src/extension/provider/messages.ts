import * as vscode from 'vscode';
import { textOf, type Content, type Message } from '../../guard/conversation';

/** Not in the stable enum, but what Copilot's agent sends. */
const SYSTEM_ROLE = 3;

export function readMessages(
  messages: readonly vscode.LanguageModelChatRequestMessage[],
): Message[] {
  return messages.flatMap(({ role, content: parts }): Message[] => {
    const content = readContent(parts);
    if (role === vscode.LanguageModelChatMessageRole.Assistant) {
      const calls = parts
        .filter((part) => part instanceof vscode.LanguageModelToolCallPart)
        .map(({ callId, name, input }) => ({ id: callId, name, input }));
      return [{ role: 'assistant', text: textOf(content), calls }];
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

export function readContent(parts: readonly unknown[]): Content[] {
  return parts.flatMap((part): Content[] =>
    part instanceof vscode.LanguageModelTextPart ? [{ type: 'text', text: part.value }] : [],
  );
}
