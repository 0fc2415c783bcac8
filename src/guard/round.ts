import type { CheckOptions, Tool } from '../engine/types';
import type { ToolCall } from '../model/conversation';
import type { Ask, Usage } from '../model/reply';
import type { JsonObject } from '../util/json';
import type { CheckedCall } from './check-call';
import type { LoopDetector } from './loops';
import type { Mode } from './mode';
import type { RoundCall } from './round-call';
import type { StreamEndTracker } from './stream-ends';

export interface GuardSettings {
  readonly mode: Mode;
  readonly maxRetries: number;
  readonly check: CheckOptions;
  readonly recoverLeakedCalls: boolean;
  readonly stripControlTokens: boolean;
  readonly stopLoops: boolean;
  /** A call with a warning is held back once, to ask the model about it. */
  readonly asksAboutSuspects: boolean;
}

export interface Activity {
  /** The call that is arriving, or the one that is being asked about. */
  readonly tool: string;
  readonly size: number;
  /** 0 for the model's first reply. */
  readonly retry: number;
}

export interface Attempt {
  readonly retry: number;
  readonly calls: readonly (RoundCall & { readonly forwarded: boolean })[];
  /** No further attempt follows. */
  readonly isLast: boolean;
  readonly usage: Usage | undefined;
  /** How long the model took. */
  readonly milliseconds: number;
}

export interface RoundListener {
  onText(this: void, text: string): void;
  onReasoning(this: void, text: string): void;
  onActivity(this: void, activity: Activity): void;
  /** Must not throw: recording a call is never worth losing it. */
  onAttempt(attempt: Attempt): void;
}

export interface Round {
  readonly ask: Ask;
  readonly tools: readonly Tool[];
  readonly settings: GuardSettings;
  readonly listener: RoundListener;
  readonly loops?: Pick<LoopDetector, 'check'>;
  /** The ids of the conversation's calls so far. */
  readonly usedIds?: () => ReadonlySet<string>;
  /** Of earlier rounds with the same model. */
  readonly streamEnds?: Pick<StreamEndTracker, 'accepts'>;
  /** The host's sentence on where to see a call that was not passed on. */
  readonly advice?: string;
  /** The client gets the server's own reply, so one that is not changed is the client's to judge. */
  readonly passesReplyOn?: boolean | undefined;
  /** Harmony's channels stay in the text, since the host has no place for reasoning of its own making. */
  readonly keepsChannels?: boolean | undefined;
  /** Once it is aborted, a question that fails ends the round. */
  readonly signal?: AbortSignal | undefined;
}

export type EarlierAttempt = 'first' | 'previous';

export interface RoundResult {
  readonly calls: readonly ToolCall[];
  /** The same calls with their verdicts, if they were let through on those. */
  readonly checked?: readonly CheckedCall[];
  readonly state?: JsonObject | undefined;
  readonly usage?: Usage | undefined;
  /** The latest attempt came to nothing, so this is from an earlier one. */
  readonly from?: EarlierAttempt;
}
