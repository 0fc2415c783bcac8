/** Lines of a file, as a chat had read or written them. */
export interface SeenText {
  readonly text: string;
  /** Of its first line, where that is known. */
  readonly line?: number | undefined;
  /** Where the match, or the nearest passage, starts in it. */
  readonly offset?: number | undefined;
  /** The tool that last read or wrote it, and the model's id for that call. */
  readonly tool: string;
  readonly callId?: string | undefined;
  readonly wasWritten?: boolean | undefined;
  /** What stands before it, or after it, is not known. */
  readonly isOpenAbove?: boolean | undefined;
  readonly isOpenBelow?: boolean | undefined;
}

/** What a chat had seen of one text that a failed edit looked for. */
export interface EditEvidence {
  /** Which of the call's texts it is about, from 0. */
  readonly search: number;
  /** The lines around the first few places that have the text, or else those that are most like it. */
  readonly texts: readonly SeenText[];
  /** How many places have the text. */
  readonly matches: number;
  readonly seen: 'nothing' | 'parts' | 'whole';
  /** The call before the edit was a read of that file. */
  readonly wasJustRead?: boolean | undefined;
  /** The text had been there, until one of the chat's own edits replaced it. */
  readonly wasReplaced?: boolean | undefined;
}
