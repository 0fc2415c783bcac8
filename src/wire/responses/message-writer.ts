import { asObject, asObjects, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import { TEXT_PART } from './output';

interface Part {
  fields: JsonObject;
  text: string;
}

/**
 * Streams one message item. It opens only when content comes, so a message that held only a call is
 * left out. Its closing events repeat the text, so they are written from what was let through.
 */
export class MessageWriter {
  private index: number | undefined;
  private readonly parts: Part[] = [];
  private part: Part | undefined;
  /** The part that the server has announced but that has no content yet. */
  private announced: JsonObject = TEXT_PART;
  private done: JsonObject = {};

  constructor(
    private readonly item: JsonObject,
    private readonly output: JsonObject[],
    private readonly send: (payload: JsonObject) => void,
  ) {}

  /** Handles any of the server's events about this item, except for its text. */
  pass(payload: JsonObject): void {
    const type = asText(payload.type).replace(/^response\./, '');
    if (type === 'output_item.done') this.done = asObject(payload.item);
    else if (type === 'content_part.added') {
      this.closePart();
      this.announced = asObject(payload.part);
    } else if (type === 'content_part.done') {
      const part = opensMessage(payload) ? this.openPart() : this.part;
      if (part) part.fields = asObject(payload.part);
    } else if (opensMessage(payload)) {
      this.openPart();
      this.send({ ...payload, ...this.place });
    }
  }

  say(text: string, sent?: JsonObject): void {
    if (this.part && this.part.fields.type !== 'output_text') this.closePart();
    if (!this.part && this.announced.type !== 'output_text') this.announced = TEXT_PART;
    this.openPart().text += text;
    this.send({ ...sent, type: 'response.output_text.delta', ...this.place, delta: text });
  }

  close(): void {
    // Sends parts that came only with the finished item, such as a refusal.
    for (const part of asObjects(this.done.content)) {
      if (part.type === 'output_text' || this.parts.some(({ fields }) => fields.type === part.type))
        continue;
      this.pass({ type: 'content_part.added', part });
      this.openPart();
    }
    const last = asObjects(this.done.content).at(-1);
    // Its citations may have come only with the whole item.
    if (this.part && last?.text === this.part.text) this.part.fields = last;
    this.closePart();
    if (this.index === undefined) return;
    const item = {
      ...this.item,
      status: 'completed',
      ...this.done,
      content: this.parts.map(contentOf),
    };
    this.output[this.index] = item;
    this.send({ type: 'response.output_item.done', output_index: this.index, item });
  }

  private get place(): JsonObject {
    return {
      item_id: this.item.id,
      output_index: this.index,
      content_index: this.parts.length - 1,
    };
  }

  private openPart(): Part {
    if (this.part) return this.part;
    if (this.index === undefined) {
      const item = { ...this.item, status: 'in_progress', content: [] };
      this.index = this.output.push(item) - 1;
      this.send({ type: 'response.output_item.added', output_index: this.index, item });
    }
    this.part = { fields: this.announced, text: '' };
    this.parts.push(this.part);
    this.send({ type: 'response.content_part.added', ...this.place, part: contentOf(this.part) });
    return this.part;
  }

  private closePart(): void {
    const { part, place } = this;
    if (part?.fields.type === 'output_text')
      this.send({ type: 'response.output_text.done', ...place, text: part.text });
    if (part) this.send({ type: 'response.content_part.done', ...place, part: contentOf(part) });
    this.part = undefined;
  }
}

/** Whether a message event has content other than text, which is sent at once. */
export function opensMessage({ type, part }: JsonObject): boolean {
  if (type === 'response.content_part.done')
    return Boolean(part) && asObject(part).type !== 'output_text';
  return !/\.(?:output_item\.\w+|content_part\.added|output_text\.done)$/.test(asText(type));
}

function contentOf({ fields, text }: Part): JsonObject {
  return fields.type === 'output_text' ? { ...fields, text } : fields;
}
