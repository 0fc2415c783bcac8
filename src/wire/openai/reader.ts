import { asCount, asObject, asObjects, asText } from '../../engine/fields';
import { isList, isObject } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { eventsOf, type ReplyEnd, type ReplyEvent, type Usage } from '../../guard/reply';
import type { ReplyReader } from '../chat-request';
import { CallAssembler } from './call-assembler';
import { InlineThinking } from './inline-thinking';
import { Reasoning } from './reasoning';

const ORDERLY_FINISHES = ['stop', 'tool_calls', 'function_call', 'tool_use', 'end_turn', 'eos'];

export class ChatReader implements ReplyReader {
  /** The usage follows the finish, so only `[DONE]` closes the stream. */
  readonly isClosed = false;
  private readonly assembler = new CallAssembler();
  private readonly reasoning = new Reasoning();
  private readonly inline = new InlineThinking();
  private finishReason = '';
  private hasDeltas = false;
  private usage: Usage | undefined;

  get isFinished(): boolean {
    return this.finishReason !== '';
  }

  read(payload: JsonObject): ReplyEvent[] | undefined {
    const [choice = {}] = asObjects(payload.choices);
    this.usage = usageOf(payload.usage ?? choice.usage) ?? this.usage;
    if (!isList(payload.choices)) return undefined;
    const message = asObject(choice.message);
    // A whole message after deltas is a summary: its calls may be new, but its text is not.
    const delta = isObject(choice.delta)
      ? choice.delta
      : this.hasDeltas
        ? { tool_calls: message.tool_calls }
        : message;
    this.hasDeltas ||= isObject(choice.delta);
    this.finishReason =
      asText(choice.finish_reason).toLowerCase() ||
      this.finishReason ||
      (delta === message && choice.message ? 'stop' : '');

    const text = isList(delta.content)
      ? asObjects(delta.content)
          .map((it) => asText(it.text))
          .join('')
      : asText(delta.content);
    const events = [
      ...eventsOf('reasoning', this.reasoning.read(delta)),
      ...this.inline.read(text + asText(delta.refusal)),
    ];
    const parts = isObject(delta.function_call)
      ? [{ function: delta.function_call }]
      : asObjects(delta.tool_calls);
    for (const [position, part] of parts.entries()) {
      const { name, args } = this.assembler.add(
        delta === message ? { ...part, index: position } : part,
      );
      events.push({ type: 'holding', name, size: args.size });
    }
    return events;
  }

  finish(): [...ReplyEvent[], ReplyEnd] {
    const { calls } = this.assembler;
    const cutOff = !ORDERLY_FINISHES.includes(this.finishReason);
    const { fields } = this.reasoning;
    const state = {
      ...(Object.keys(fields).length > 0 && { reasoning: fields }),
      ...(this.inline.thought !== '' && { inlineThinking: this.inline.thought }),
      ...(calls.some(({ extras }) => Object.keys(extras).length > 0) && {
        callExtras: calls.map(({ extras }) => extras),
      }),
    };
    const end: ReplyEnd = {
      type: 'end',
      calls: calls.map(({ id, name, args }) => ({ id, name, args: args.value(cutOff) })),
      cutOff,
      isCallLost: calls.length === 0 && /tool|function/.test(this.finishReason),
      state: Object.keys(state).length > 0 ? state : undefined,
      usage: this.usage,
    };
    return [...this.inline.finish(), end];
  }
}

function usageOf(value: unknown): Usage | undefined {
  const usage = asObject(value);
  const inputTokens = asCount(usage.prompt_tokens);
  const cached =
    asObject(usage.prompt_tokens_details).cached_tokens ??
    usage.prompt_cache_hit_tokens ??
    usage.cached_tokens;
  return inputTokens === undefined
    ? undefined
    : {
        inputTokens,
        outputTokens: asCount(usage.completion_tokens) ?? 0,
        cachedTokens: asCount(cached) ?? 0,
      };
}
