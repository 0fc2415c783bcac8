import type { ReplyEnd, Stop } from '../model/reply';
import { asCount } from '../util/fields';
import type { JsonObject } from '../util/json';

const ORDERLY =
  /^(?:stop|tool_calls?|function_call|tool_use|end_turn|stop_sequence|eos(?:_token)?|end|completed?|pause_turn|compaction)$/;
const STOPS: readonly [Stop, RegExp][] = [
  ['length', /^(?:length|max_(?:output_)?tokens)$/],
  ['context', /^(?:model_length|model_context_window_exceeded)$/],
  ['refusal', /^refusal$/],
  ['filter', /filter|sensitive|safety|recitation|prohibited|blocklist|guardrail/],
  ['error', /error|fail|abort|cancel|insufficient|time.?out|malformed|interrupt/],
];

/**
 * Why a reply ended early, by either wire's word for it. Nothing if it ended in order.
 *
 * @param isClosed The server said that nothing more follows.
 */
export function stopOf(reason: string, isClosed: boolean): Stop | undefined {
  if (reason === '') return isClosed ? 'unstated' : 'unfinished';
  if (ORDERLY.test(reason)) return undefined;
  return STOPS.find(([, pattern]) => pattern.test(reason))?.[0] ?? 'unstated';
}

/** llama.cpp and Ollama report an orderly end on Responses at the output limit. Only the usage shows the cut. */
export function atLimit(end: ReplyEnd, request: JsonObject): ReplyEnd {
  const limit = asCount(
    request.max_output_tokens ?? request.max_completion_tokens ?? request.max_tokens,
  );
  const isReached = limit && (end.usage?.outputTokens ?? 0) >= limit;
  return isReached && (end.stop ?? 'unstated') === 'unstated'
    ? { ...end, cutOff: true, stop: 'length' }
    : end;
}
