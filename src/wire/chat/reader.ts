import { eventsOf, type ReplyEnd, type ReplyEvent, type Usage } from '../../model/reply';
import { asCount, asObject, asObjects, asText } from '../../util/fields';
import { isList, isObject, type JsonObject } from '../../util/json';
import type { ReplyReader } from '../protocol';
import { stopOf } from '../stop-reasons';
import { CallAssembler } from './call-assembler';
import { contentText } from './content';
import { InlineThinking } from './inline-thinking';
import { Reasoning } from './reasoning';

export class ChatReader implements ReplyReader {
  /** Only `[DONE]` closes this stream, because the usage comes after the finish reason. */
  isClosed = false;
  private readonly assembler = new CallAssembler();
  private readonly reasoning = new Reasoning();
  private readonly inline = new InlineThinking();
  private finishReason = '';
  private hasDeltas = false;
  private hasRefusal = false;
  private hasOutput = false;
  private endsBlank = false;
  private usage: Usage | undefined;

  /** @param keepsFields Keeps `content` as it came, including any inline thinking. */
  constructor(private readonly keepsFields = false) {}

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
    // A later "stop" does not undo a limit or a failure.
    if (!this.isFinished || !stopOf(this.finishReason, true)) {
      this.finishReason =
        asText(choice.finish_reason).toLowerCase() ||
        this.finishReason ||
        (isWhole && !isSummary ? 'stop' : '');
    }
    const delta = asObject(isWhole ? choice.message : choice.delta);
    const parts = callPartsOf(delta);
    // A summary's calls may be new, but its text is not.
    if (isSummary) return this.readCalls(parts.filter((part) => !this.assembler.knows(part)));
    this.hasRefusal ||= asText(delta.refusal) !== '';
    this.endsBlank = Object.entries(delta).every(([key, value]) => key === 'role' || !value);
    this.hasOutput ||= !this.endsBlank;
    return [
      ...this.readText(delta),
      ...this.readCalls(isWhole ? parts.map((part, index) => ({ ...part, index })) : parts),
    ];
  }

  finish(): [...ReplyEvent[], ReplyEnd] {
    const { calls } = this.assembler;
    const stop = this.hasRefusal ? 'refusal' : stopOf(this.finishReason, this.isClosed);
    const cutOff = stop !== undefined;
    // When Ollama cannot parse a call after some output, it sends one empty chunk and stops.
    const hasParserFailed = stop === 'unfinished' && this.hasOutput && this.endsBlank;
    const { fields, thinkingPart } = this.reasoning;
    const state = {
      ...(Object.keys(fields).length > 0 && { reasoning: fields }),
      ...(thinkingPart !== '' && { thinkingPart }),
      ...(this.inline.thought !== '' && { inlineThinking: this.inline.thought }),
      ...(calls.some(({ extras }) => Object.keys(extras).length > 0) && {
        callExtras: calls.map(({ extras }) => extras),
      }),
    };
    const end: ReplyEnd = {
      type: 'end',
      calls: calls.map(({ id, name, args, fields: others }) => ({
        id,
        name,
        args: args.value(cutOff),
        ...(this.keepsFields && { fields: others }),
      })),
      cutOff,
      stop,
      isCallLost:
        hasParserFailed || (calls.length === 0 && /tool|function/.test(this.finishReason)),
      state: Object.keys(state).length > 0 ? state : undefined,
      usage: this.usage,
    };
    return [...this.inline.finish(), end];
  }

  private readText(delta: JsonObject): ReplyEvent[] {
    const text = contentText(delta.content);
    return [
      ...eventsOf('reasoning', this.reasoning.read(delta)),
      ...(this.keepsFields
        ? eventsOf('text', text)
        : this.inline.read(text + asText(delta.refusal))),
    ];
  }

  private readCalls(parts: readonly JsonObject[]): ReplyEvent[] {
    return parts.map((part) => {
      const { name, args } = this.assembler.add(part);
      return { type: 'holding', name, size: args.size };
    });
  }
}

/**
 * Returns a delta's calls. Some servers send an empty legacy `function_call` beside `tool_calls`.
 */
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
