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
    const isWhole = isObject(choice.message) && Object.keys(asObject(choice.delta)).length === 0;
    const isSummary = isWhole && this.hasDeltas;
    this.hasDeltas ||= !isWhole && isObject(choice.delta);
    // A later "stop" does not undo the limit.
    if (this.finishReason !== 'length') {
      this.finishReason =
        asText(choice.finish_reason).toLowerCase() ||
        this.finishReason ||
        (isWhole && !isSummary ? 'stop' : '');
    }
    const delta = asObject(isWhole ? choice.message : choice.delta);
    const parts = callPartsOf(delta);
    // A summary's calls may be new, but its text is not.
    if (isSummary) return this.readCalls(parts.filter((part) => !this.assembler.knows(part)));
    return [
      ...this.readText(delta),
      ...this.readCalls(isWhole ? parts.map((part, index) => ({ ...part, index })) : parts),
    ];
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

  private readText(delta: JsonObject): ReplyEvent[] {
    const texts = isList(delta.content)
      ? asObjects(delta.content).map((it) => it.text)
      : [delta.content];
    return [
      ...eventsOf('reasoning', this.reasoning.read(delta)),
      ...this.inline.read([...texts, delta.refusal].map(asText).join('')),
    ];
  }

  private readCalls(parts: readonly JsonObject[]): ReplyEvent[] {
    return parts.map((part) => {
      const { name, args } = this.assembler.add(part);
      return { type: 'holding', name, size: args.size };
    });
  }
}

/** Some servers send an empty `function_call`, the older field, beside `tool_calls`. */
function callPartsOf({ tool_calls: calls, function_call: single }: JsonObject): JsonObject[] {
  const parts = asObjects(calls);
  return parts.length === 0 && isObject(single) && (single.name || single.arguments)
    ? [{ function: single }]
    : parts;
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
