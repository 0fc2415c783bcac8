import { asObjects, asText } from '../../engine/fields';
import type { JsonObject } from '../../engine/types';

const TEXT_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'];
/** OpenRouter's and LiteLLM's lists of signed blocks. */
const BLOCK_FIELDS = ['reasoning_details', 'thinking_blocks'];
const GROWING_KEYS = ['text', 'summary', 'thinking'];

/** Keeps a reply's reasoning under the fields that it came in, which is how servers want it back. */
export class Reasoning {
  readonly fields: JsonObject = {};

  /** Gives the new text to show. Servers repeat it under several fields. */
  read(delta: JsonObject): string {
    let shown = '';
    for (const field of TEXT_FIELDS) {
      const text = asText(delta[field]);
      if (text !== '') this.fields[field] = asText(this.fields[field]) + text;
      shown ||= text;
    }
    for (const field of BLOCK_FIELDS) {
      const pieces = asObjects(delta[field]);
      for (const piece of pieces) this.fields[field] = merge(asObjects(this.fields[field]), piece);
      shown ||= pieces.flatMap((piece) => GROWING_KEYS.map((key) => asText(piece[key]))).join('');
    }
    return shown;
  }
}

/** A block streams as many pieces, and its signature fits only the whole. */
function merge(blocks: JsonObject[], piece: JsonObject): JsonObject[] {
  const last = blocks.at(-1);
  const continues =
    last &&
    last.type === piece.type &&
    last.index === piece.index &&
    !last.signature &&
    !piece.data;
  if (!continues) return [...blocks, piece];
  const merged = { ...last };
  for (const [key, value] of Object.entries(piece)) {
    if (GROWING_KEYS.includes(key)) merged[key] = asText(last[key]) + asText(value);
    else if (value !== null && value !== '') merged[key] = value;
  }
  return [...blocks.slice(0, -1), merged];
}
