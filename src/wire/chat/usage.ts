import type { Usage } from '../../model/reply';
import type { JsonObject } from '../../util/json';

/** As chat completions give it, which is also what feeds the context meter of the editor's chat. */
export function usageFields({ inputTokens, outputTokens, cachedTokens }: Usage): JsonObject {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
  };
}
