import type { EarlierAttempt } from '../../guard/round';
import { asObject, asObjects, asText } from '../../util/fields';
import type { JsonObject } from '../../util/json';
import type { Frame } from '../payloads';
import {
  eventText,
  frameText,
  type OutgoingCall,
  type StreamRelay,
  type WireError,
} from '../relay';
import { TextOwners } from '../text-owners';
import { byKind, CALL_TEXTS, isCall, ItemTable, textOfItem } from './items';
import { MessageWriter, opensMessage } from './message-writer';
import { itemOf, newMessage, withOutput } from './output';

interface Route {
  /** Where the item goes. A number is its index for the client. */
  readonly to: number | MessageWriter | 'held';
  readonly item: JsonObject;
  isDone: boolean;
}

export class ResponsesRelay implements StreamRelay {
  private routes = new ItemTable<Route>();
  /** The items as the client has them. */
  private readonly output: JsonObject[] = [];
  /** Where this attempt's items start. */
  private firstIndex = 0;
  /**
   * The open messages. Each closes when a later item goes out, as the guard may still hold its
   * text.
   */
  private readonly messages: MessageWriter[] = [];
  private readonly texts = new TextOwners<MessageWriter>();
  private response: JsonObject | undefined;
  private ending: JsonObject | undefined;
  private sequenceNumber = 0;
  private isRetry = false;
  private readonly earlier: { ending: JsonObject | undefined; firstIndex: number }[] = [];
  /**
   * True if the client's last item is reasoning for a held call. More reasoning would be rejected.
   */
  private dropsReasoning = false;

  constructor(private readonly write: (text: string) => void) {}

  retry(): void {
    this.earlier.push({ ending: this.ending, firstIndex: this.firstIndex });
    [this.routes, this.ending, this.isRetry] = [new ItemTable(), undefined, true];
    this.firstIndex = this.output.length;
    this.dropsReasoning = this.output.at(-1)?.type === 'reasoning';
  }

  revert(to: EarlierAttempt): void {
    Object.assign(this, this.earlier.at(to === 'first' ? 0 : -1));
  }

  pass(frame: Frame<JsonObject>, text: string): void {
    const { payload } = frame;
    const type = asText(payload.type);
    if (type === 'response.output_text.delta') {
      if (this.texts.isEmpty) this.beginMessage(newMessage());
      this.texts.add(asText(payload.delta));
      return this.say(text, payload);
    }
    if (Array.isArray(payload.output)) this.end({ response: payload });
    else if (type === 'response.completed' || type === 'response.incomplete') this.end(payload);
    else if (payload.response) {
      this.response ??= asObject(payload.response);
      if (!this.isRetry) this.send(payload);
    } else if (payload.item || payload.item_id || 'output_index' in payload) this.passPart(payload);
    else if ('sequence_number' in payload) this.send(payload);
    else this.write(frameText(frame));
    this.say(text);
  }

  say(text: string, sent?: JsonObject): void {
    if (text !== '' && this.texts.isEmpty) this.beginMessage(newMessage());
    for (const { owner, text: part } of this.texts.split(text)) {
      // A refusal in a later message may have closed it.
      const message = this.messages.includes(owner) ? owner : this.messages[0];
      if (message) this.turnTo(message).say(part, sent);
    }
  }

  finish(calls: readonly OutgoingCall[]): void {
    this.closeMessages();
    const ended = asObject(this.ending?.response ?? this.response);
    // The closing event may know more of an item, such as its encrypted reasoning.
    const streamed = byKind(
      [...this.output.entries()].slice(this.firstIndex).map(([index, item]) => [item, index]),
    );
    for (const item of asObjects(ended.output).filter((it) => !isCall(it))) {
      const index = streamed(item);
      if (index === undefined && item.type !== 'message' && !this.isDropped(item))
        this.sendWhole(item);
      if (index !== undefined && textOfItem(item) === textOfItem(this.output[index] ?? {}))
        this.output[index] = { ...item, id: this.output[index]?.id };
    }
    for (const call of calls) this.sendWhole(itemOf(call));
    if (!this.ending && calls.length === 0) return;
    const { id } = this.response ?? ended;
    const status =
      this.ending?.type === 'response.incomplete' || ended.status === 'incomplete'
        ? 'incomplete'
        : 'completed';
    const response = withOutput({ ...ended, id, status }, this.output, calls);
    this.send({ ...this.ending, type: `response.${asText(response.status)}`, response });
  }

  fail(error: WireError, frame?: Frame<JsonObject>): void {
    if (frame && !frame.payload.response) return this.write(frameText(frame));
    this.closeMessages();
    const response = frame?.payload.response ?? { ...this.response, status: 'failed', error };
    this.send({
      type: 'response.failed',
      response: { ...asObject(response), output: this.output },
    });
  }

  keepAlive(): void {
    // Codex resets its timeout only on events. This one is OpenAI's own, and clients ignore it.
    if (this.response) this.send({ type: 'keepalive' });
    else this.write(': keep-alive\n\n');
  }

  /** Handles the closing event, which may add messages that were never streamed. */
  private end(ending: JsonObject): void {
    this.ending = ending;
    const streamed = byKind(this.routes.all.map((route) => [route.item, route]));
    const isNew = (item: JsonObject): boolean => item.type === 'message' && !streamed(item);
    for (const item of asObjects(asObject(ending.response).output).filter(isNew))
      this.beginMessage(item, textOfItem(item)).pass({ type: 'response.output_item.done', item });
  }

  private passPart(payload: JsonObject): void {
    const isStart = payload.type === 'response.output_item.added';
    const route =
      (isStart ? undefined : this.routes.find(payload)) ??
      (payload.item ? this.start(payload) : undefined);
    if (!route) return;
    route.isDone = payload.type === 'response.output_item.done';
    if (route.to === 'held') return;
    if (typeof route.to !== 'number') {
      if (opensMessage(payload)) this.turnTo(route.to);
      return route.to.pass(payload);
    }
    if (payload.item) this.output[route.to] = asObject(payload.item);
    this.send({ ...payload, output_index: route.to });
  }

  private start(payload: JsonObject): Route {
    const item = asObject(payload.item);
    const isWhole = payload.type === 'response.output_item.done';
    const isHeld = isCall(item) || this.isDropped(item);
    if (!isHeld && item.type !== 'message') this.closeMessages();
    const to = isHeld
      ? 'held'
      : item.type === 'message'
        ? this.beginMessage(item, isWhole ? textOfItem(item) : '')
        : this.output.push(item) - 1;
    return this.routes.add(payload, { to, item, isDone: false });
  }

  private isDropped({ type }: JsonObject): boolean {
    return this.dropsReasoning && type === 'reasoning';
  }

  private beginMessage(item: JsonObject, text = ''): MessageWriter {
    const message = new MessageWriter(item, this.output, (it) => this.send(it));
    this.messages.push(message);
    this.texts.begin(message, text);
    return message;
  }

  /** Closes the messages before this one. */
  private turnTo(message: MessageWriter): MessageWriter {
    for (const it of this.messages.splice(0, this.messages.indexOf(message))) it.close();
    return message;
  }

  private closeMessages(): void {
    for (const it of this.messages.splice(0)) it.close();
    this.texts.clear();
  }

  private sendWhole(item: JsonObject): void {
    const at = { output_index: this.output.push(item) - 1 };
    const { key, events } = CALL_TEXTS.get(asText(item.type)) ?? {};
    this.send({
      type: 'response.output_item.added',
      ...at,
      item: key ? { ...item, [key]: '', status: 'in_progress' } : item,
    });
    if (key) {
      this.send({ type: `${events}.delta`, item_id: item.id, ...at, delta: item[key] });
      this.send({
        type: `${events}.done`,
        item_id: item.id,
        ...at,
        name: item.name,
        [key]: item[key],
      });
    }
    this.send({ type: 'response.output_item.done', ...at, item });
  }

  private send(payload: JsonObject): void {
    this.write(
      eventText({ ...payload, sequence_number: this.sequenceNumber++ }, asText(payload.type)),
    );
  }
}
