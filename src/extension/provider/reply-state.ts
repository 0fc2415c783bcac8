import * as vscode from 'vscode';
import { asObject } from '../../engine/fields';
import { isObject, parseJson } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import type { ToolCall } from '../../guard/conversation';
import { hashOf } from '../../history/format';

export const MARKER = 'stateful_marker';
const MAX_REMEMBERED = 200;

/**
 * Carries a reply's reasoning and signatures into later rounds. Copilot's agent hands a marker part
 * back with the message. Other callers drop it, so recent states are also remembered by their calls.
 */
export class ReplyStates {
  private readonly remembered = new Map<string, JsonObject>();

  keep(model: string, calls: readonly ToolCall[], state: JsonObject): vscode.LanguageModelDataPart {
    if (calls.length > 0) this.remembered.set(keyOf(model, calls), state);
    const [oldest = ''] = this.remembered.keys();
    if (this.remembered.size > MAX_REMEMBERED) this.remembered.delete(oldest);
    // The agent splits the marker at every backslash, so nothing else in it may hold one.
    const payload = Buffer.from(JSON.stringify({ model, state })).toString('base64');
    return new vscode.LanguageModelDataPart(
      Buffer.from(`${model.replaceAll('\\', '/')}\\${payload}`),
      MARKER,
    );
  }

  /** Only what this model wrote, since another's signatures would be rejected. */
  find(
    model: string,
    parts: readonly unknown[],
    calls: readonly ToolCall[],
  ): JsonObject | undefined {
    const marker = parts
      .filter((part) => part instanceof vscode.LanguageModelDataPart)
      .find(({ mimeType }) => mimeType === MARKER);
    const payload = new TextDecoder().decode(marker?.data).split('\\').at(-1) ?? '';
    const kept = asObject(marker && parseJson(Buffer.from(payload, 'base64').toString()));
    if (kept.model === model && isObject(kept.state)) return kept.state;
    return calls.length > 0 && this.remembered.size > 0
      ? this.remembered.get(keyOf(model, calls))
      : undefined;
  }
}

function keyOf(model: string, calls: readonly ToolCall[]): string {
  return hashOf(JSON.stringify([model, calls.map(({ id, name, input }) => [id, name, input])]));
}
