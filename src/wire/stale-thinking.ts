import { asObjects } from '../util/fields';
import { hashOf } from '../util/hash';
import type { JsonObject } from '../util/json';

const MAX_REMEMBERED = 10_000;
const REJECTED =
  /invalid\W+(?:signature|data)\W+in\W+(?:redacted_)?thinking|thinking\W+blocks.{0,60}cannot be modified|thinking\.signature/i;

/**
 * The thinking blocks that a server has rejected. Anthropic signs each against everything before
 * it, so one from a private retry, or from before a summary, would fail every later request.
 */
export class StaleThinking {
  private readonly hashes = new Set<string>();

  has(block: JsonObject): boolean {
    return this.hashes.size > 0 && this.hashes.has(keyOf(block));
  }

  /**
   * Marks the block that a complaint names, and all later ones, as stale. If `isRepeat` is set,
   * that has already failed, so all blocks are marked. Returns true if resending may help.
   */
  learn(complaint: string, body: JsonObject, isRepeat: boolean): boolean {
    if (!REJECTED.test(complaint)) return false;
    const messages = asObjects(body.messages);
    const first = Number(/messages\.(\d+)\.content/.exec(complaint)?.[1]);
    // A gateway numbers the messages in its own way.
    const isNamed = !isRepeat && asObjects(messages[first]?.content).some(isThinking);
    const stale = messages.slice(isNamed ? first : 0).flatMap(thinkingIn);
    for (const block of stale) this.hashes.add(keyOf(block));
    for (const oldest of this.hashes) {
      if (this.hashes.size <= Math.max(MAX_REMEMBERED, stale.length)) break;
      this.hashes.delete(oldest);
    }
    return stale.length > 0;
  }
}

export function isThinking({ type }: JsonObject): boolean {
  return type === 'thinking' || type === 'redacted_thinking';
}

function thinkingIn(message: JsonObject): JsonObject[] {
  return [
    ...asObjects(message.content).filter(isThinking),
    ...asObjects(message.reasoning_details),
    ...asObjects(message.thinking_blocks),
  ];
}

function keyOf(block: JsonObject): string {
  return hashOf(JSON.stringify(block));
}
