import { isFailure, reasonOf } from '../model/reason';
import { isLikely, isOpen } from '../model/result';
import type { CallState } from './status';

/** What became of a call, in the only words that a user has to know. */
export const RESULT_WORDS = ['worked', 'repaired', 'failed', 'not run', 'unknown'] as const;
export type ResultWord = (typeof RESULT_WORDS)[number];

export const RESULT_MEANINGS: Record<ResultWord, string> = {
  worked: 'It ran, and reported no error.',
  repaired: 'Toolmend corrected its arguments, and passed it on.',
  failed: 'It ended with an error, or its arguments were turned down.',
  'not run': 'You, a rule or Toolmend held it back, which is no failure.',
  unknown: 'No result has come, or nothing says whether it worked.',
};

export const RESULT_ICONS: Record<ResultWord, string> = {
  worked: 'pass',
  repaired: 'wrench',
  failed: 'error',
  'not run': 'debug-step-over',
  unknown: 'question',
};

export function resultWordOf(call: CallState): ResultWord {
  const { fate, outcome, watched } = call;
  if (isLikely(call)) return 'unknown';
  if (isFailure(reasonOf(call))) return 'failed';
  if (fate === 'declined' || fate === 'withheld') return 'not run';
  if (outcome === 'repaired' && !watched) return 'repaired';
  return isOpen(fate) ? 'unknown' : 'worked';
}
