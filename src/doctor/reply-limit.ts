import { asCount } from '../util/fields';
import type { JsonObject } from '../util/json';
import { tokenLimitsOf, type ModelInfo } from '../wire/model';
import type { Endpoint } from '../upstream/endpoint';
import type { CauseId } from './causes';

/** Room for some reasoning, and an end to a model that never stops. */
const MAX_REPLY_TOKENS = 4096;
/** A server may count a reply a little short, and Toolmend's estimate can be far off. */
const REACHED_SHARE = { counted: 0.9, estimated: 0.5 };

export interface ReplyLimit {
  readonly tokens: number;
  /** The fields that ask for it. None where the user has set a limit, which an agent would meet too. */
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

/** Whose limit cut a reply of this many tokens. */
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
