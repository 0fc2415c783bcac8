import type { Usage } from '../model/reply';
import { asCount } from '../util/fields';
import { formatCount } from '../util/text';
import type { ChatRequest } from '../wire/chat-request';
import { estimateRequest } from '../wire/tokens';
import type { Endpoint } from './endpoint';
import { askNative } from './send';
import { findRunning, isOnOllamaPort } from './listing/native-facts';

/** A server's token count below this share of the estimate is too low to blame on its tokenizer. */
export const SUSPICIOUS_SHARE = 0.55;
const SMALLEST_CONTEXT = 2048;

/** Returns advice if Ollama has silently dropped the start of a prompt that exceeds its context. */
export async function findPromptTruncation(
  endpoint: Endpoint,
  request: ChatRequest,
  usage: Usage | undefined,
): Promise<string | undefined> {
  // Many chat templates leave out earlier reasoning, which must not be mistaken for truncation.
  const messages = request.messages.map((message) => ({ ...message, state: undefined }));
  const estimate = estimateRequest({ ...request, messages });
  const counted = usage?.inputTokens;
  const isShort = counted !== undefined && counted < estimate * SUSPICIOUS_SHARE;
  if (estimate < SMALLEST_CONTEXT || !(isShort || isOnOllamaPort(endpoint))) return undefined;

  const { id } = request.model;
  const running = await askNative(endpoint, '/api/ps', undefined, new AbortController().signal);
  const loaded = findRunning(running, id);
  const context = asCount(loaded?.context_length);
  const isCut =
    context === undefined
      ? isShort && (loaded !== undefined || isPowerOfTwo(counted))
      : estimate * 0.8 > context || (counted ?? 0) >= context;
  if (!isCut) return undefined;
  const wanted = Math.max(65_536, 2 ** Math.ceil(Math.log2(estimate * 2)));
  const [sent, kept] = [estimate, context ?? counted ?? 0].map(formatCount);
  return `The prompt for ${id} was cut: it has about ${sent} tokens, but the server took only ${kept}, so the model has lost instructions or tools. In Ollama, raise the context length in the app's settings, or start it with OLLAMA_CONTEXT_LENGTH=${wanted}.`;
}

/** Whether a token count is exactly a usual context size, which itself suggests truncation. */
export function isPowerOfTwo(count: number | undefined): boolean {
  return count !== undefined && count >= SMALLEST_CONTEXT && Number.isInteger(Math.log2(count));
}
