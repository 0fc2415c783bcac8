import { eventsOf, type ReplyEnd, type ReplyEvent } from '../../model/reply';
import { asCount, asObject, asObjects, asText } from '../../util/fields';
import { jsonEqual, type JsonObject } from '../../util/json';
import { ArgumentPieces } from '../argument-pieces';
import type { ReplyReader } from '../protocol';
import { stopOf } from '../stop-reasons';
import { stateOf, type ReadBlock } from './block-order';
import { withExactArguments } from './exact-arguments';

export class MessagesReader implements ReplyReader {
  isClosed = false;
  private readonly blocks: ReadBlock[] = [];
  private readonly byIndex = new Map<unknown, ReadBlock>();
  private readonly usage: Record<string, number | undefined> = {};
  private stopReason = '';

  /** @param keepsFields Keeps all the fields that came with each call. */
  constructor(private readonly keepsFields = false) {}

  get isFinished(): boolean {
    return this.stopReason !== '';
  }

  read(given: JsonObject, text?: string): ReplyEvent[] | undefined {
    const payload = text && this.keepsFields ? withExactArguments(given, text) : given;
    switch (payload.type) {
      // A server that does not stream sends the whole reply as one message.
      case 'message':
        this.stopReason = 'end_turn';
        return this.readMessage(payload);
      case 'message_start':
        return this.readMessage(asObject(payload.message));
      case 'content_block_start':
        return this.start(payload.index, asObject(payload.content_block));
      case 'content_block_delta':
        return this.extend(payload.index, asObject(payload.delta));
      case 'message_delta':
        return this.readMessage({ ...asObject(payload.delta), usage: payload.usage });
      case 'message_stop':
        this.isClosed = true;
        return [];
      case 'content_block_stop':
        return [];
      default:
        return payload.type === 'ping' ? [] : undefined;
    }
  }

  finish(): [ReplyEnd] {
    const stop = stopOf(this.stopReason, this.isClosed);
    const cutOff = stop !== undefined;
    const calls = this.blocks
      .filter(({ content }) => content.type === 'tool_use')
      .map(({ content, args }) => ({
        id: asText(content.id),
        name: asText(content.name),
        args: args.value(cutOff),
        ...(this.keepsFields && { fields: content }),
      }));
    const uses = this.blocks.filter(({ content }) => asText(content.type).endsWith('tool_use'));
    // A complete message has a stop reason or is closed, so this one may have lost later calls.
    const isAbandoned = stop === 'unfinished' && uses.length > 0;
    const {
      input_tokens: fresh = 0,
      cache_creation_input_tokens: written = 0,
      cache_read_input_tokens: cachedTokens = 0,
      output_tokens: outputTokens = 0,
    } = this.usage;
    const inputTokens = fresh + written + cachedTokens;
    return [
      {
        type: 'end',
        calls,
        cutOff,
        stop: isAbandoned ? 'abandoned' : stop,
        isCallLost: isAbandoned || (uses.length === 0 && this.stopReason === 'tool_use'),
        state: stateOf(this.blocks, cutOff, this.keepsFields),
        usage: inputTokens > 0 ? { inputTokens, outputTokens, cachedTokens } : undefined,
      },
    ];
  }

  private readMessage(message: JsonObject): ReplyEvent[] {
    this.stopReason = asText(message.stop_reason) || this.stopReason;
    for (const [name, count] of Object.entries(asObject(message.usage)))
      this.usage[name] = asCount(count) ?? this.usage[name];
    return asObjects(message.content).flatMap((block, index) => this.start(index, block));
  }

  private start(index: unknown, content: JsonObject): ReplyEvent[] {
    const args = new ArgumentPieces();
    const block = {
      content: { ...content },
      args,
      textLength: asText(content.text).length,
    };
    this.blocks.push(block);
    this.byIndex.set(index, block);
    if (content.type !== 'tool_use') {
      return [
        ...eventsOf('reasoning', asText(content.thinking)),
        ...eventsOf('text', asText(content.text)),
      ];
    }
    // An initial `{}` is usually a placeholder, and must not pass for the arguments of a cut reply.
    if (!jsonEqual(content.input, {})) args.add(content.input);
    return [{ type: 'holding', name: asText(content.name), size: 0 }];
  }

  private extend(index: unknown, delta: JsonObject): ReplyEvent[] {
    const block = this.byIndex.get(index) ?? this.blocks.at(-1);
    if (delta.type === 'text_delta') {
      if (block) block.textLength += asText(delta.text).length;
      return eventsOf('text', asText(delta.text));
    }
    if (block && delta.type === 'input_json_delta') {
      block.args.add(delta.partial_json);
      return [{ type: 'holding', name: asText(block.content.name), size: block.args.size }];
    }
    for (const key of ['thinking', 'signature']) {
      if (block && typeof delta[key] === 'string')
        block.content[key] = asText(block.content[key]) + delta[key];
    }
    return eventsOf('reasoning', asText(delta.thinking));
  }
}
