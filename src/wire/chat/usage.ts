import type { Usage } from '../../model/reply';
import type { JsonObject } from '../../util/json';

/** Returns usage in the chat-completions form, which also feeds the editor's context meter. */
export function usageFields({ inputTokens, outputTokens, cachedTokens }: Usage): JsonObject {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
  };
}
