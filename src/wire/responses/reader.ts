import {
  eventsOf,
  type ReplyEnd,
  type ReplyEvent,
  type SentCall,
  type Usage,
} from '../../model/reply';
import { fullName } from '../../tools/prefixed-names';
import { asCount, asObject, asObjects, asText } from '../../util/fields';
import { isObject, type JsonObject } from '../../util/json';
import { ArgumentPieces } from '../argument-pieces';
import type { ReplyReader } from '../protocol';
import { stopOf } from '../stop-reasons';
import { byKind, CALL_TEXTS, isCall, ItemTable, textOfItem } from './items';

interface Entry {
  item: JsonObject;
  readonly pieces: ArgumentPieces;
  /** The complete arguments from the event that closes them. */
  whole: string;
  text: string;
  isDone: boolean;
}

export class ResponsesReader implements ReplyReader {
  isClosed = false;
  private readonly items = new ItemTable<Entry>();
  private stopReason = '';
  /** True if text came for an unknown item, so that any item's own text may be a repeat. */
  private hasStrayText = false;
  private hasReasoned = false;
  private usage: Usage | undefined;

  get isFinished(): boolean {
    return this.isClosed;
  }

  read(payload: JsonObject): ReplyEvent[] | undefined {
    if (Array.isArray(payload.output)) return this.close(payload, 'completed');
    const [, type] = /^response\.(.*)/.exec(asText(payload.type)) ?? [];
    if (type === undefined) return undefined;
    if (type === 'completed' || type === 'incomplete')
      return this.close(asObject(payload.response), type);
    const entry = type === 'output_item.added' ? this.open(payload) : this.items.find(payload);
    if (type === 'output_item.done')
      return this.complete(entry ?? this.open(payload), asObject(payload.item));
    if (/^reasoning.*\.delta$/.test(type)) {
      this.hasReasoned = true;
      return eventsOf('reasoning', asText(payload.delta));
    }
    if (type === 'output_text.delta') {
      if (entry) entry.text += asText(payload.delta);
      else this.hasStrayText = true;
      return eventsOf('text', asText(payload.delta));
    }
    if (entry && type === 'function_call_arguments.delta') entry.pieces.add(payload.delta);
    if (entry && type === 'function_call_arguments.done') entry.whole = asText(payload.arguments);
    return [];
  }

  finish(): [ReplyEnd] {
    const stop = stopOf(this.stopReason, this.isClosed);
    const cutOff = stop !== undefined;
    // Only a function's arguments can be checked for having been cut.
    const entries = this.items.all.filter(
      ({ item, isDone }) => isDone || item.type === 'function_call',
    );
    const calls = entries.filter(({ item }) => isCall(item)).map((entry) => callOf(entry, cutOff));
    const state = { items: entries.map(({ item }) => item) };
    // A complete response is always closed, so this one may have lost later calls.
    const isCallLost = stop === 'unfinished' && this.items.all.some(({ item }) => isCall(item));
    return [
      {
        type: 'end',
        calls,
        cutOff,
        stop: isCallLost ? 'abandoned' : stop,
        isCallLost,
        state,
        usage: this.usage,
      },
    ];
  }

  private open(event: JsonObject): Entry {
    const item = asObject(event.item);
    return this.items.add(event, {
      item,
      pieces: new ArgumentPieces(),
      whole: '',
      text: '',
      isDone: false,
    });
  }

  private complete(entry: Entry, item: JsonObject): ReplyEvent[] {
    Object.assign(entry, { item: { ...entry.item, ...item }, isDone: true });
    if (item.type === 'reasoning') {
      const parts = this.hasReasoned ? [] : [item.summary, item.content].flatMap(asObjects);
      return eventsOf('reasoning', parts.map(({ text }) => asText(text)).join(''));
    }
    const text = textOfItem(item);
    const rest =
      !this.hasStrayText && text.startsWith(entry.text) ? text.slice(entry.text.length) : '';
    entry.text += rest;
    return eventsOf('text', rest);
  }

  /**
   * Reads the closing event, which repeats every item and may add some that were never streamed.
   */
  private close(response: JsonObject, status: string): ReplyEvent[] {
    this.isClosed = true;
    const isCut = status === 'incomplete' || response.status === 'incomplete';
    this.stopReason = isCut
      ? asText(asObject(response.incomplete_details).reason) || 'length'
      : status;
    this.usage = usageOf(asObject(response.usage));
    const streamed = byKind(this.items.all.map((entry) => [entry.item, entry]));
    return asObjects(response.output).flatMap((item) => {
      const entry = streamed(item) ?? this.open({ item });
      return entry.isDone ? [] : this.complete(entry, item);
    });
  }
}

function callOf({ item, whole, pieces }: Entry, isCut: boolean): SentCall {
  const stated = item[CALL_TEXTS.get(asText(item.type))?.key ?? 'arguments'] ?? item.action;
  return {
    id: asText(item.call_id),
    name:
      fullName(item.namespace, item.name) ||
      (item.type === 'function_call' ? '' : asText(item.type)),
    args: isObject(stated) ? stated : asText(stated) || whole || pieces.value(isCut),
    fields: item,
    isOpaque: item.type !== 'function_call',
  };
}

function usageOf(usage: JsonObject): Usage | undefined {
  const inputTokens = asCount(usage.input_tokens);
  const outputTokens = asCount(usage.output_tokens) ?? 0;
  const cachedTokens = asCount(asObject(usage.input_tokens_details).cached_tokens) ?? 0;
  return inputTokens === undefined ? undefined : { inputTokens, outputTokens, cachedTokens };
}
