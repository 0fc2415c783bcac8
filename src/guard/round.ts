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
  /** If true, a call with a warning is held back once so that the model can be asked about it. */
  readonly asksAboutSuspects: boolean;
}

export interface Activity {
  /** The call that is arriving, or the one that is being asked about. */
  readonly tool: string;
  readonly size: number;
  /** The retry number, which is 0 for the model's first reply. */
  readonly retry: number;
}

export interface Attempt {
  readonly retry: number;
  readonly calls: readonly (RoundCall & { readonly forwarded: boolean })[];
  /** True if no further attempt follows. */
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
  /** Tracks how the streams of earlier rounds with the same model ended. */
  readonly streamEnds?: Pick<StreamEndTracker, 'accepts'>;
  /** The host's sentence that tells the user where to see a call that was not forwarded. */
  readonly advice?: string;
  /** True if the client gets the server's own reply, and so judges an unchanged reply itself. */
  readonly passesReplyOn?: boolean | undefined;
  /**
   * If true, Harmony's channels stay in the text, because the host cannot emit its own reasoning.
   */
  readonly keepsChannels?: boolean | undefined;
  /** Once this signal is aborted, a failed question to the model ends the round. */
  readonly signal?: AbortSignal | undefined;
}

export type EarlierAttempt = 'first' | 'previous';

export interface RoundResult {
  readonly calls: readonly ToolCall[];
  /** The same calls with their verdicts, if those verdicts let them through. */
  readonly checked?: readonly CheckedCall[];
  readonly state?: JsonObject | undefined;
  readonly usage?: Usage | undefined;
  /** Set if the latest attempt gave nothing usable, so the result comes from an earlier one. */
  readonly from?: EarlierAttempt;
}
