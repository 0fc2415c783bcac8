import type { Attempt, RoundResult } from '../guard/round';
import { RoundError } from '../guard/round-error';
import type { ReplyEnd } from '../model/reply';
import { EndpointError } from '../upstream/errors';
import type { ChatRequest } from '../wire/chat-request';
import type { ReplyLimit } from './reply-limit';

/** A reply before the guard has changed anything. */
export interface RawReply extends ReplyEnd {
  readonly text: string;
  /** Of its reasoning, text and calls together. */
  readonly estimatedTokens: number;
}

/** All that came of one step. */
export interface StepResult {
  readonly request: ChatRequest;
  readonly limit: ReplyLimit;
  readonly attempts: Attempt[];
  /** Each that came to its end. */
  readonly replies: RawReply[];
  /** The passing fault after which the request was sent again. */
  resentAfter?: EndpointError;
  result?: RoundResult;
  error?: EndpointError | RoundError;
}
