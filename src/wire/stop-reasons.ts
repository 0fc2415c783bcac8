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
 * Maps a server's finish reason to why the reply ended early, or to undefined if it ended normally.
 * `isClosed` means that the server said nothing more follows.
 */
export function stopOf(reason: string, isClosed: boolean): Stop | undefined {
  if (reason === '') return isClosed ? 'unstated' : 'unfinished';
  if (ORDERLY.test(reason)) return undefined;
  return STOPS.find(([, pattern]) => pattern.test(reason))?.[0] ?? 'unstated';
}

/**
 * Detects the output limit from the usage, since llama.cpp and Ollama report a normal end on the
 * Responses API.
 */
export function atLimit(end: ReplyEnd, request: JsonObject): ReplyEnd {
  const limit = asCount(
    request.max_output_tokens ?? request.max_completion_tokens ?? request.max_tokens,
  );
  const isReached = limit && (end.usage?.outputTokens ?? 0) >= limit;
  return isReached && (end.stop ?? 'unstated') === 'unstated'
    ? { ...end, cutOff: true, stop: 'length' }
    : end;
}
