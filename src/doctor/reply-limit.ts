import { asCount } from '../util/fields';
import type { JsonObject } from '../util/json';
import { tokenLimitsOf, type ModelInfo } from '../wire/model';
import type { Endpoint } from '../upstream/endpoint';
import type { CauseId } from './causes';

/** The reply limit leaves room for some reasoning, but stops a model that never ends. */
const MAX_REPLY_TOKENS = 4096;
/** A server may count a reply a little short, and Toolmend's estimate can be far off. */
const REACHED_SHARE = { counted: 0.9, estimated: 0.5 };

export interface ReplyLimit {
  readonly tokens: number;
  /**
   * The request fields that set the limit. Empty if the user has set one, as an agent would use
   * that.
   */
  readonly options: JsonObject;
}

export function replyLimitOf(model: ModelInfo, { body }: Endpoint): ReplyLimit {
  const fields = { ...body, ...model.body };
  const own = fields.max_tokens ?? fields.max_completion_tokens;
  const { maxOutputTokens } = tokenLimitsOf(model);
  if ((own ?? fields.thinking) !== undefined)
    return { tokens: asCount(own) ?? maxOutputTokens, options: {} };
  const tokens = Math.min(MAX_REPLY_TOKENS, maxOutputTokens);
  return { tokens, options: { max_tokens: tokens } };
}

/** Determines whose limit cut off a reply of this many tokens. */
export function causeOfCut(
  limit: ReplyLimit,
  counted: number | undefined,
  estimated: number,
): CauseId {
  const wasReached = counted
    ? counted >= limit.tokens * REACHED_SHARE.counted
    : estimated >= limit.tokens * REACHED_SHARE.estimated;
  if (!wasReached) return 'server-limit';
  if (limit.tokens >= MAX_REPLY_TOKENS) return 'never-ends';
  return 'max_tokens' in limit.options ? 'model-limit' : 'own-limit';
}
