import { LRUCache } from 'lru-cache';
import * as vscode from 'vscode';
import type { ToolCall } from '../../../model/conversation';
import { asObject, asText } from '../../../util/fields';
import { hashOf } from '../../../util/hash';
import { isObject, parseJson, type JsonObject } from '../../../util/json';
import { ThinkingPart } from './reporter';

export const MARKER = 'stateful_marker';
const MAX_REMEMBERED = 200;

/**
 * Carries a reply's reasoning and signatures into later rounds. The Local harness hands a marker
 * part back with the message, and the Copilot harness a thinking part's `encrypted_content`. Other
 * callers drop both, so recent states are also remembered by their calls.
 */
export class ReplyStates {
  private readonly remembered = new LRUCache<string, JsonObject>({ max: MAX_REMEMBERED });

  /** Remembers a state, and returns it as text to send along with the reply. */
  keep(model: string, calls: readonly ToolCall[], state: JsonObject): string {
    if (calls.length > 0) this.remembered.set(keyOf(model, calls), state);
    // The agent splits a marker at every backslash, so nothing else in it may hold one.
    return Buffer.from(JSON.stringify({ model, state })).toString('base64');
  }

  /** Finds a saved state, but only this model's, since another's signatures would be rejected. */
  find(
    model: string,
    payloads: readonly string[],
    calls: readonly ToolCall[],
  ): JsonObject | undefined {
    for (const payload of payloads.filter(Boolean)) {
      const kept = asObject(parseJson(Buffer.from(payload, 'base64').toString()));
      if (kept.model === model && isObject(kept.state)) return kept.state;
    }
    return calls.length > 0 && this.remembered.size > 0
      ? this.remembered.get(keyOf(model, calls))
      : undefined;
  }
}

export function partWith(
  payload: string,
  model: string,
  isForHarness: boolean,
): vscode.LanguageModelResponsePart {
  // The Copilot harness would take a marker for the id of a response that the server has stored.
  if (ThinkingPart && isForHarness)
    return new ThinkingPart('', undefined, { encrypted_content: payload });
  return new vscode.LanguageModelDataPart(
    Buffer.from(`${model.replaceAll('\\', '/')}\\${payload}`),
    MARKER,
  );
}

export function payloadOf(part: unknown): string {
  if (!(part instanceof vscode.LanguageModelDataPart))
    return asText(asObject(asObject(part).metadata).encrypted_content);
  const marker = part.mimeType === MARKER ? new TextDecoder().decode(part.data) : '';
  return marker.slice(marker.lastIndexOf('\\') + 1);
}

function keyOf(model: string, calls: readonly ToolCall[]): string {
  return hashOf(JSON.stringify([model, calls.map(({ id, name, input }) => [id, name, input])]));
}
