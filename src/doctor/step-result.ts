import type { Attempt, RoundResult } from '../guard/round';
import { RoundError } from '../guard/round-error';
import type { ReplyEnd } from '../model/reply';
import { EndpointError } from '../upstream/errors';
import type { ChatRequest } from '../wire/chat-request';
import type { ReplyLimit } from './reply-limit';

/** A reply before the guard has changed anything. */
export interface RawReply extends ReplyEnd {
  readonly text: string;
  /** The estimated tokens of the reply's reasoning, text and calls together. */
  readonly estimatedTokens: number;
}

/** Everything that one step produced. */
export interface StepResult {
  readonly request: ChatRequest;
  readonly limit: ReplyLimit;
  readonly attempts: Attempt[];
  /** Every reply that ran to its end. */
  readonly replies: RawReply[];
  /** The transient fault after which the request was sent again. */
  resentAfter?: EndpointError;
  result?: RoundResult;
  error?: EndpointError | RoundError;
}
