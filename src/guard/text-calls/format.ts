import type { Tool } from '../../engine/types';
import type { SentCall } from '../../model/reply';

/** Calls that follow each other, with the markup around them. */
export interface Run {
  readonly calls: readonly SentCall[];
  /** Where the run ends. If `calls` is empty, this is the end of a call that is left as text. */
  readonly end: number;
}

/** How one family of models writes a call when the server fails to parse it out of the text. */
export interface LeakFormat {
  /**
   * Returns the strings that such a call can start with. Text is held back only while it could
   * match one. Openers that start with a bracket are special markers, and also count in mid-line.
   */
  openers(toolNames: readonly string[]): readonly string[];
  readRun(text: string, at: number, tools: readonly Tool[]): Run | undefined;
}
