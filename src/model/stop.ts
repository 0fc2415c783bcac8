/** A request to the model that failed for good, so that the chat could not go on by itself. */
export interface ChatStop {
  readonly id: string;
  /** In ISO 8601. */
  readonly time: string;
  /** The agent's or the server's words. */
  readonly message: string;
  /** The HTTP status, and the agent's name for the kind of error, where the log has them. */
  readonly status?: number | undefined;
  readonly code?: string | undefined;
  readonly chat?: string | undefined;
  readonly agent?: string | undefined;
  readonly model?: string | undefined;
  readonly workspace?: string | undefined;
}
