/** The round ended without calls that could be forwarded. */
export class RoundError extends Error {
  /** @param note The message as it reads after a label that names Toolmend. */
  constructor(
    message: string,
    readonly note = message,
  ) {
    super(message);
  }
}
