/** Lines of a file, as a chat had read or written them. */
export interface SeenText {
  readonly text: string;
  /** The number of the text's first line, if known. */
  readonly line?: number | undefined;
  /** The offset in the text at which the match, or the most similar passage, starts. */
  readonly offset?: number | undefined;
  /** The tool that last read or wrote it, and the model's id for that call. */
  readonly tool: string;
  readonly callId?: string | undefined;
  readonly wasWritten?: boolean | undefined;
  /** These flags are true if the text above or below these lines is unknown. */
  readonly isOpenAbove?: boolean | undefined;
  readonly isOpenBelow?: boolean | undefined;
}

/** What a chat had seen of one text that a failed edit looked for. */
export interface EditEvidence {
  /** The zero-based index of this search text among those of the call. */
  readonly search: number;
  /** The lines around the first few matches or, if there are none, the most similar lines. */
  readonly texts: readonly SeenText[];
  /** How many places match the text. */
  readonly matches: number;
  readonly seen: 'nothing' | 'parts' | 'whole';
  /** True if the call before the edit read the same file. */
  readonly wasJustRead?: boolean | undefined;
  /** True if the text was there until one of the chat's own edits replaced it. */
  readonly wasReplaced?: boolean | undefined;
}
