import { asObject, asObjects, asText } from '../../util/fields';
import { setOwn, type JsonObject } from '../../util/json';
import type { StaleThinking } from '../stale-thinking';
import { contentText } from './content';

const TEXT_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'];
/** OpenRouter's and LiteLLM's lists of signed blocks. */
const BLOCK_FIELDS = ['reasoning_details', 'thinking_blocks'];
export const REASONING_FIELDS = [...TEXT_FIELDS, ...BLOCK_FIELDS];
const GROWING_KEYS = ['text', 'summary', 'thinking'];
/** The OpenRouter formats that are rejected without a signature. The first is its default. */
const SIGNED_FORMATS = ['anthropic-claude-v1', 'google-gemini-v1'];

/**
 * Keeps a reply's reasoning under the fields that it came in, which is how servers want it back.
 */
export class Reasoning {
  readonly fields: Record<string, string | JsonObject[]> = {};
  /** Mistral's reasoning, which comes in content parts rather than in a field. */
  thinkingPart = '';

  /**
   * Returns the new reasoning to show, only once even if the server repeats it in several fields.
   */
  read(delta: JsonObject): string {
    let shown = asObjects(delta.content).map(thinkingOf).join('');
    this.thinkingPart += shown;
    for (const field of TEXT_FIELDS) {
      const text = asText(delta[field]);
      // DeepSeek wants its field back even if it was empty.
      if (text !== '' || (field === 'reasoning_content' && delta[field] === ''))
        this.fields[field] = asText(this.fields[field]) + text;
      shown ||= text;
    }
    for (const field of BLOCK_FIELDS) {
      const pieces = asObjects(delta[field]);
      if (pieces.length === 0) continue;
      const blocks = (this.fields[field] ??= []);
      if (typeof blocks !== 'string') for (const piece of pieces) append(blocks, piece);
      shown ||= pieces.flatMap((piece) => GROWING_KEYS.map((key) => asText(piece[key]))).join('');
    }
    return shown;
  }
}

function thinkingOf({ type, thinking }: JsonObject): string {
  return type === 'thinking' ? contentText(thinking) : '';
}

/** Joins a streamed piece to its block, since a signature is only valid for the whole block. */
function append(blocks: JsonObject[], piece: JsonObject): void {
  const last = blocks.at(-1);
  const continues =
    last &&
    last.type === piece.type &&
    last.index === piece.index &&
    !last.signature &&
    !piece.data;
  if (!continues) return void blocks.push({ ...piece });
  for (const [key, value] of Object.entries(piece)) {
    if (GROWING_KEYS.includes(key)) last[key] = asText(last[key]) + asText(value);
    else if (value !== null && value !== '') setOwn(last, key, value);
  }
}

/** Returns the stored reasoning fields, without the blocks that the server would reject. */
export function replayedReasoning(kept: unknown, stale: StaleThinking): JsonObject {
  const fields = { ...asObject(kept) };
  for (const field of BLOCK_FIELDS.filter((it) => it in fields)) {
    const blocks = asObjects(fields[field]).filter((it) => !isUnsigned(it) && !stale.has(it));
    if (blocks.length > 0) fields[field] = blocks;
    else {
      delete fields[field];
      // OpenRouter would make an unsigned block of the bare text.
      delete fields.reasoning;
    }
  }
  return fields;
}

function isUnsigned({ type, format, signature }: JsonObject): boolean {
  return (
    type === 'reasoning.text' && !signature && (!format || SIGNED_FORMATS.includes(asText(format)))
  );
}
