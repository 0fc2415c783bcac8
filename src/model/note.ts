/** An event in a chat other than a tool call. */
export type ChatNote = ChatStop | GivenHint;

interface NoteFacts {
  readonly id: string;
  /** The time of the event, in ISO 8601. */
  readonly time: string;
  readonly message: string;
  readonly chat?: string | undefined;
  readonly agent?: string | undefined;
  readonly workspace?: string | undefined;
}

/** A request to the model that failed for good. Its message is the agent's or the server's. */
export interface ChatStop extends NoteFacts {
  readonly type: 'stop';
  /** The HTTP status, and the agent's name for the kind of error, where the log has them. */
  readonly status?: number | undefined;
  readonly code?: string | undefined;
  readonly model?: string | undefined;
}

/** A hint that Toolmend's hook gave an agent for its model after a call failed. */
export interface GivenHint extends NoteFacts {
  readonly type: 'hint';
  readonly problem: string;
  /** Not every agent tells a hook the call's id. */
  readonly callId?: string | undefined;
  readonly argumentKey: string;
}
