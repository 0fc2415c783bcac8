import type { Tool } from '../../engine/types';
import type { SentCall } from '../../model/reply';

/** Calls that follow each other, with the markup around them. */
export interface Run {
  readonly calls: readonly SentCall[];
  /** Without calls, this is the end of one that stays text. */
  readonly end: number;
}

/** How one family of models writes a call when the server fails to parse it out of the text. */
export interface LeakFormat {
  /**
   * What such a call starts with. Text is held back only while it could be one. Those that start
   * with a bracket are the model's own markers, and count in mid-line too.
   */
  openers(toolNames: readonly string[]): readonly string[];
  readRun(text: string, at: number, tools: readonly Tool[]): Run | undefined;
}
