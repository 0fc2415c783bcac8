import * as vscode from 'vscode';
import { textOf, type Message } from '../../../model/conversation';
import { asList } from '../../../util/fields';
import { MARKER } from '../provider/reply-state';

type Content = vscode.LanguageModelChatMessage['content'];
const { Assistant, User } = vscode.LanguageModelChatMessageRole;

/** Converts a message into a form that the wrapped model accepts. */
export function forWrapped(
  { role, content, name }: vscode.LanguageModelChatRequestMessage,
  modelId: string,
): vscode.LanguageModelChatMessage {
  // Only an extension with a proposed API may send a system message.
  return new vscode.LanguageModelChatMessage(
    role === Assistant ? Assistant : User,
    content.map((part) => readdress(part, modelId)) as Content,
    name,
  );
}

/**
 * Replaces the wrapper's id in a marker with the model's, since a provider ignores other markers.
 */
function readdress(part: unknown, modelId: string): unknown {
  if (!(part instanceof vscode.LanguageModelDataPart) || part.mimeType !== MARKER) return part;
  const marker = new TextDecoder().decode(part.data);
  return new vscode.LanguageModelDataPart(
    Buffer.from(modelId + marker.slice(marker.indexOf('\\'))),
    MARKER,
  );
}

/** A message of the guard's private retry. Its state holds the reply's thinking and data parts. */
export function fromFollowUp(message: Message): vscode.LanguageModelChatMessage {
  if (message.role !== 'assistant') {
    const text = new vscode.LanguageModelTextPart(textOf(message.content));
    const part =
      message.role === 'tool'
        ? new vscode.LanguageModelToolResultPart(message.callId, [text])
        : text;
    return new vscode.LanguageModelChatMessage(User, [part]);
  }
  const { text, calls, state } = message;
  return new vscode.LanguageModelChatMessage(Assistant, [
    ...(asList(state?.parts) as Content),
    ...(text === '' ? [] : [new vscode.LanguageModelTextPart(text)]),
    ...calls.map(({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, input)),
  ]);
}
