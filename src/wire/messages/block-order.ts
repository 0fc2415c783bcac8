import type { AssistantMessage } from '../../model/conversation';
import { asObject, asObjects, asText } from '../../util/fields';
import { isList, isObject, parseIfText, type JsonObject } from '../../util/json';
import type { ArgumentPieces } from '../argument-pieces';
import { isThinking } from '../stale-thinking';

export interface ReadBlock {
  readonly content: JsonObject;
  readonly args: ArgumentPieces;
  textLength: number;
}

/**
 * One block's position in a reply. A number is the length of a text, and an object is a block of
 * the server's own tools. The order is kept because the editor separates text from calls, while a
 * thinking block's signature is only valid in its original position.
 */
type Slot = 'thinking' | 'call' | number | JsonObject;

/** Returns the state that `orderedBlocks` needs, or undefined if there are only text and calls. */
export function stateOf(
  blocks: readonly ReadBlock[],
  cutOff: boolean,
  keepsServerTools: boolean,
): JsonObject | undefined {
  const thinkingBlocks: JsonObject[] = [];
  const blockOrder: Slot[] = [];
  for (const { content, args, textLength } of blocks) {
    if (content.type === 'tool_use') blockOrder.push('call');
    else if (content.type === 'text') blockOrder.push(textLength);
    // A block that was cut before its signature would be rejected.
    else if (isThinking(content) && (!cutOff || content.signature || content.data)) {
      thinkingBlocks.push(content);
      blockOrder.push('thinking');
    } else if (keepsServerTools && content.tool_use_id) blockOrder.push(content);
    else if (keepsServerTools && asText(content.type).endsWith('_tool_use')) {
      const input = args.value(cutOff) || content.input;
      // A server tool's call without a result has yet to run, so it is kept unless it was cut off.
      if (!cutOff || blocks.some((it) => it.content.tool_use_id === content.id))
        blockOrder.push({
          ...content,
          input: asObject(parseIfText(input)),
        });
    }
  }
  return thinkingBlocks.length > 0 || blockOrder.some(isObject)
    ? { thinkingBlocks, blockOrder }
    : undefined;
}

/** Returns a reply's blocks in its saved `blockOrder`. If there is none, thinking comes first. */
export function orderedBlocks({ text, calls, state }: AssistantMessage): JsonObject[] {
  const thinking = asObjects(state?.thinkingBlocks).values();
  const uses = calls
    .map(({ id, name, input }) => ({ type: 'tool_use', id, name, input: asObject(input) }))
    .values();
  const slots = isList(state?.blockOrder) ? [...state.blockOrder] : [];
  const lengths = slots.filter((slot) => typeof slot === 'number');
  // If the guard has changed the text, it is kept in one piece.
  const isIntact = lengths.reduce((sum, length) => sum + length, 0) === text.length;
  if (lengths.length === 0 && slots.includes('call')) slots.splice(slots.indexOf('call'), 0, 0);

  const blocks: JsonObject[] = [];
  let rest = text;
  for (const slot of slots) {
    if (typeof slot === 'number') {
      const length = isIntact ? slot : rest.length;
      blocks.push({ type: 'text', text: rest.slice(0, length) });
      rest = rest.slice(length);
    } else if (isObject(slot)) blocks.push(slot);
    else {
      const next = (slot === 'call' ? uses : thinking).next();
      if (!next.done) blocks.push(next.value);
    }
  }
  return [...blocks, ...thinking, { type: 'text', text: rest }, ...uses];
}
