import { shorten } from '../engine/words';
import type { Ending, Fate } from './record';

const MAX_RESULT_LENGTH = 4000;
const REJECTED =
  /^(?:ERROR: (?:Your input to the tool was invalid|The tool ".*" does not exist)|Tool \S+ is currently disabled)/;
const FAILED =
  /^(?:ERROR while calling tool|The user cancelled the tool call|The user chose to skip the tool call)/;

/** The editor's tool results have no error flag, so Copilot's own wording has to tell. */
export function endingOf(result: string): Ending {
  const fate = REJECTED.test(result) ? 'rejected' : FAILED.test(result) ? 'failed' : 'ran';
  return endedAs(fate, result);
}

export function endedAs(fate: Fate, result: string): Ending {
  return { fate, result: shorten(result, MAX_RESULT_LENGTH) };
}
