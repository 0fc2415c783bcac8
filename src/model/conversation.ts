import type { Tool } from '../engine/types';
import type { JsonObject } from '../util/json';

export interface OfferedTool extends Tool {
  readonly description?: string;
}

export type Content =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'image'; readonly mimeType: string; readonly data: Uint8Array };

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: object;
}

export interface AssistantMessage {
  readonly role: 'assistant';
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /**
   * Data that the server wants back with this message, such as its reasoning. Only the code for its
   * wire format reads it.
   */
  readonly state?: JsonObject | undefined;
}

export interface ToolResult {
  readonly role: 'tool';
  readonly callId: string;
  readonly content: readonly Content[];
  /** Omitted if the wire format has no error flag. */
  readonly isError?: boolean | undefined;
}

export type Message =
  | { readonly role: 'system' | 'user'; readonly content: readonly Content[] }
  | AssistantMessage
  | ToolResult;

export function textOf(content: readonly Content[]): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** Pairs each result with the latest call of its id. `index` is the result's place in `messages`. */
export function answeredCallsIn(
  messages: readonly Message[],
): { call: ToolCall; answer: ToolResult; index: number }[] {
  const made = new Map<string, ToolCall>();
  return messages.flatMap((message, index) => {
    if (message.role === 'assistant') for (const call of message.calls) made.set(call.id, call);
    const call = message.role === 'tool' && made.get(message.callId);
    return call ? { call, answer: message, index } : [];
  });
}
