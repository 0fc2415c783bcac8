import { recoveryOf, threadOf, type Recovery } from '../diagnose/recovery/recovery';
import { isFailure, reasonOf } from '../model/reason';
import type { Summary } from '../model/summary';
import { diffOfFix } from './fix-diff';
import { abridge, type Piece } from './pieces';
import { distanceText, NO_RECOVERY } from './problem-words';

/** What happened after a failure. */
export interface NextView {
  readonly sentence: string;
  /** The id of the call that worked. */
  readonly by?: string;
  readonly fix?: Record<'failed' | 'worked', readonly Piece[]> | undefined;
}

/**
 * Describes what followed a failure. Returns undefined if the call did not fail or is the last of
 * its chat. `all` must be sorted oldest first.
 */
export function nextViewOf(id: string, all: readonly Summary[]): NextView | undefined {
  const call = all.find((it) => it.id === id);
  if (!call || !isFailure(reasonOf(call))) return undefined;
  const thread = all.filter((it) => it.chat === call.chat && threadOf(it) === threadOf(call));
  if (thread.at(-1) === call) return undefined;
  return nextViewFor(recoveryOf(thread, thread.indexOf(call)));
}

export function nextViewFor(recovery: Recovery | undefined): NextView {
  if (!recovery) return { sentence: NO_RECOVERY };
  const fix = recovery.fix && diffOfFix(recovery.fix);
  return {
    sentence: `The agent recovered ${distanceText(recovery.between.length + 1)}.`,
    by: recovery.by.id,
    fix: fix && { failed: abridge(fix.failed), worked: abridge(fix.worked) },
  };
}
