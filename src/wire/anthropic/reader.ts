import { asCount, asObject, asObjects, asText } from '../../engine/fields';
import { jsonEqual } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { eventsOf, type ReplyEnd, type ReplyEvent } from '../../guard/reply';
import { ArgumentPieces } from '../argument-pieces';
import type { ReplyReader } from '../chat-request';

const ORDERLY_STOPS = ['end_turn', 'tool_use', 'stop_sequence'];

interface Block {
  readonly index: unknown;
  readonly content: JsonObject;
  readonly args: ArgumentPieces;
}

export class MessagesReader implements ReplyReader {
  isClosed = false;
  private readonly blocks: Block[] = [];
  private readonly usage: Record<string, number | undefined> = {};
  private stopReason = '';

  get isFinished(): boolean {
    return this.stopReason !== '';
  }

  read(payload: JsonObject): ReplyEvent[] | undefined {
    switch (payload.type) {
      // The whole reply, from a server that does not stream.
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
      default:
        return payload.type === 'ping' || payload.type === 'content_block_stop' ? [] : undefined;
    }
  }

  finish(): [ReplyEnd] {
    const cutOff = !ORDERLY_STOPS.includes(this.stopReason);
    const calls = this.blocks
      .filter(({ content }) => content.type === 'tool_use')
      .map(({ content, args }) => ({
        id: asText(content.id),
        name: asText(content.name),
        args: args.value(cutOff),
      }));
    const thinkingBlocks = this.blocks
      .map(({ content }) => content)
      .filter(({ type }) => type === 'thinking' || type === 'redacted_thinking')
      // A block that was cut before its signature would be rejected.
      .filter(({ signature, data }) => !cutOff || signature || data);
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
        isCallLost: calls.length === 0 && this.stopReason === 'tool_use',
        state: thinkingBlocks.length > 0 ? { thinkingBlocks } : undefined,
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
    this.blocks.push({ index, content: { ...content }, args });
    if (content.type !== 'tool_use') {
      return [
        ...eventsOf('reasoning', asText(content.thinking)),
        ...eventsOf('text', asText(content.text)),
      ];
    }
    // Usually a placeholder, which must not pass for whole arguments if the reply is cut here.
    if (!jsonEqual(content.input, {})) args.add(content.input);
    return [{ type: 'holding', name: asText(content.name), size: 0 }];
  }

  private extend(index: unknown, delta: JsonObject): ReplyEvent[] {
    if (delta.type === 'text_delta') return eventsOf('text', asText(delta.text));
    const block = this.blocks.findLast((it) => it.index === index) ?? this.blocks.at(-1);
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
