import type { EarlierAttempt } from '../../guard/round';
import { asObject, asText } from '../../util/fields';
import { addTo } from '../../util/groups';
import type { JsonObject } from '../../util/json';
import type { Frame } from '../payloads';
import {
  eventText,
  frameText,
  type OutgoingCall,
  type StreamRelay,
  type WireError,
} from '../relay';
import { isThinking } from '../stale-thinking';
import { TextOwners } from '../text-owners';

export class MessagesRelay implements StreamRelay {
  /** Where each of the server's blocks goes. A number is the block's index for the client. */
  private readonly routes = new Map<unknown, number | 'text' | 'held'>();
  private nextIndex = 0;
  /** A text block opens only when its text comes, so that one that held only a call is left out. */
  private readonly texts = new TextOwners<JsonObject>();
  private latestText: JsonObject = { type: 'text', text: '' };
  /**
   * The open block. It closes only when another begins, since the guard may still hold its text.
   */
  private open: { readonly index: number; readonly block: JsonObject } | undefined;
  /** Deltas such as citations, which wait until the previous block has all of its text. */
  private readonly waiting = new Map<JsonObject, JsonObject[]>();
  private tail: JsonObject[] = [];
  private readonly earlierTails: JsonObject[][] = [];
  private hasStarted = false;
  private isRetry = false;

  constructor(private readonly write: (text: string) => void) {}

  retry(): void {
    this.routes.clear();
    this.earlierTails.push(this.tail);
    [this.tail, this.isRetry] = [[], true];
  }

  revert(to: EarlierAttempt): void {
    this.tail = this.earlierTails.at(to === 'first' ? 0 : -1) ?? this.tail;
  }

  pass(frame: Frame<JsonObject>, text: string): void {
    const { payload } = frame;
    const route = this.routes.get(payload.index);
    switch (payload.type) {
      case 'message_start':
        if (!this.hasStarted)
          this.send({ ...payload, message: { ...asObject(payload.message), content: [] } });
        this.hasStarted = true;
        break;
      case 'message': {
        const { stop_reason, stop_sequence, usage } = payload;
        this.pass(
          { payload: { type: 'message_start', message: { ...payload, stop_reason: null } } },
          '',
        );
        this.tail.push(
          { type: 'message_delta', delta: { stop_reason, stop_sequence }, usage },
          { type: 'message_stop' },
        );
        break;
      }
      case 'content_block_start':
        this.routes.set(payload.index, this.start(payload));
        break;
      case 'content_block_delta':
        if (typeof route === 'number') this.send({ ...payload, index: route });
        else if (asObject(payload.delta).type === 'text_delta') {
          this.texts.add(asText(asObject(payload.delta).text));
          return this.say(text, payload);
        } else if (route === 'text') this.annotate(payload);
        break;
      case 'content_block_stop':
        if (typeof route === 'number' && route === this.open?.index) this.close();
        break;
      case 'message_delta':
      case 'message_stop':
        this.tail.push(payload);
        break;
      default:
        this.write(frameText(frame));
    }
    this.say(text);
  }

  say(text: string, sent: JsonObject = {}): void {
    if (text === '') return;
    if (this.texts.isEmpty) this.beginText({ type: 'text' });
    for (const { owner, text: part } of this.texts.split(text)) {
      const delta = { ...asObject(sent.delta), type: 'text_delta', text: part };
      this.send({ ...sent, type: 'content_block_delta', index: this.openText(owner), delta });
    }
  }

  finish(calls: readonly OutgoingCall[]): void {
    for (const call of calls) {
      const index = this.begin({ content_block: { ...toolUseOf(call), input: {} } });
      this.send({
        type: 'content_block_delta',
        index,
        delta: { type: 'input_json_delta', partial_json: call.json },
      });
    }
    this.close();
    for (const it of this.tail)
      this.send(it.delta ? { ...it, delta: withStop(asObject(it.delta), calls) } : it);
  }

  fail(error: WireError, frame?: Frame<JsonObject>): void {
    if (frame) return this.write(frameText(frame));
    // Claude Code asks again, without streaming, if no block has closed.
    this.close();
    this.send({ type: 'error', error });
  }

  keepAlive(): void {
    this.send({ type: 'ping' });
    // Claude Code counts only events of the reply against its time limit.
    if (this.open?.block.type === 'text')
      this.send({
        type: 'content_block_delta',
        index: this.open.index,
        delta: { type: 'text_delta', text: '' },
      });
  }

  private start(payload: JsonObject): number | 'text' | 'held' {
    const block = asObject(payload.content_block);
    // A retry's thinking is signed for the private exchange, which the client will not send back.
    if (block.type === 'tool_use' || (this.isRetry && isThinking(block))) return 'held';
    if (block.type !== 'text') {
      this.texts.clear();
      return this.begin(payload);
    }
    this.beginText(block);
    return 'text';
  }

  private beginText(block: JsonObject): void {
    this.latestText = { ...block, text: '' };
    this.texts.begin(this.latestText, asText(block.text));
  }

  private annotate(payload: JsonObject): void {
    if (this.texts.holdsEarlierText) addTo(this.waiting, this.latestText, payload);
    else this.send({ ...payload, index: this.openText(this.latestText) });
  }

  private openText(block: JsonObject): number {
    if (this.open?.block === block) return this.open.index;
    const index = this.begin({ content_block: block });
    for (const payload of this.waiting.get(block) ?? []) this.send({ ...payload, index });
    this.waiting.delete(block);
    return index;
  }

  private begin(payload: JsonObject): number {
    this.close();
    this.open = { index: this.nextIndex++, block: asObject(payload.content_block) };
    this.send({ ...payload, type: 'content_block_start', index: this.open.index });
    return this.open.index;
  }

  private close(): void {
    if (this.open) this.send({ type: 'content_block_stop', index: this.open.index });
    this.open = undefined;
  }

  private send(payload: JsonObject): void {
    this.write(eventText(payload, asText(payload.type)));
  }
}

/** Returns a call's `tool_use` block, without its input. */
export function toolUseOf({ id, name, fields }: OutgoingCall): JsonObject {
  return { ...fields, type: 'tool_use', id, name, input: undefined };
}

/** Sets the stop reason if a call was changed, since the server did not see that call as it is. */
export function withStop(message: JsonObject, calls: readonly OutgoingCall[]): JsonObject {
  return calls.some(({ isChanged }) => isChanged)
    ? { ...message, stop_reason: 'tool_use' }
    : message;
}
