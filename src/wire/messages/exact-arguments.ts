import { findNodeAtLocation, parseTree, type Segment } from 'jsonc-parser';
import { asObject, asObjects } from '../../util/fields';
import type { JsonObject } from '../../util/json';

/** Replaces unstreamed arguments with their original text, since parsing rounds long numbers. */
export function withExactArguments(payload: JsonObject, text: string): JsonObject {
  const blocks = [payload.content_block, payload.content, asObject(payload.message).content].flat();
  if (!blocks.some(hasArguments)) return payload;
  const root = parseTree(text);
  const exact = (block: unknown, ...path: Segment[]): unknown => {
    const node = root && hasArguments(block) && findNodeAtLocation(root, [...path, 'input']);
    return node
      ? { ...asObject(block), input: text.slice(node.offset, node.offset + node.length) }
      : block;
  };
  const inMessage = (message: JsonObject, ...path: Segment[]): JsonObject => ({
    ...message,
    content: asObjects(message.content).map((it, at) => exact(it, ...path, 'content', at)),
  });
  if (payload.content_block)
    return { ...payload, content_block: exact(payload.content_block, 'content_block') };
  return payload.message
    ? { ...payload, message: inMessage(asObject(payload.message), 'message') }
    : inMessage(payload);
}

function hasArguments(block: unknown): boolean {
  const { type, input } = asObject(block);
  return type === 'tool_use' && Object.keys(asObject(input)).length > 0;
}
