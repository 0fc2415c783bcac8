import type { Summary } from '../../model/summary';
import { FAMILIES } from '../families';
import { hasRole, type Step } from '../script';
import { culpritsOf, destroys, mainStepsOf } from './culprits';
import { isMeantPath } from './same-file';

const ASKS_FOR_HELP = /^(?:--help|-h|--version|help)$/;
/** Words that only say how a script is started. */
const FILLER = /^(?:run|runscript|compose|\d*)$/;
/** The share of words that two inline scripts must have in common to count as alike. */
const MIN_LIKENESS = 0.7;

/** Whether a command that worked does what a failed one was meant to do. */
export function doesSameWork(failed: Summary, later: Summary): boolean {
  const culprits = culpritsOf(failed);
  return culprits.length > 0 && culprits.every((it) => replacementFor(it, failed, later));
}

/** The program of a later command that takes the place of one that failed. */
export function replacementFor(culprit: Step, failed: Summary, later: Summary): Step | undefined {
  // A program whose errors and exit code are both thrown away may have failed again.
  return mainStepsOf(later).find(
    (it) => !(it.isQuiet && it.isMasked) && !it.isTested && replaces(it, culprit, failed),
  );
}

function replaces(step: Step, culprit: Step, { cause, subject }: Summary): boolean {
  if (step.line === culprit.line) return true;
  if (argumentsOfStep(step).some((it) => ASKS_FOR_HELP.test(it) && !culprit.words.includes(it)))
    return false;
  if (cause === 'script-missing' && subject !== undefined)
    return runsScript(step, culprit, subject);
  // A script that could not be started by itself may be given to its interpreter.
  if (hasRole(step, 'scripts') && step.line.replace(/^\S+ (?:\S*\/)?/, '') === culprit.line)
    return true;
  if (!areAlternatives(step.program, culprit.program)) return false;
  const [before, after] = [operandsOf(culprit), operandsOf(step)];
  const has = (list: readonly string[], word: string): boolean =>
    list.some((it) => isAlike(it, word));
  const wrong = cause === 'wrong-usage' || cause === 'path-not-found' ? subject : undefined;
  const kept = before.filter((it) => it !== wrong);
  if (cause === 'path-not-found') {
    const isFound = (it: string): boolean =>
      has(after, it) || (!destroys(culprit) && after.some((path) => isMeantPath(it, path)));
    return before.length > 0 && before.every(isFound);
  }
  if (cause === 'wrong-usage' && kept.length > 0) {
    // The flag that was dropped may have had a value.
    const value = wrong?.startsWith('-')
      ? culprit.words[culprit.words.indexOf(wrong) + 1]
      : undefined;
    return kept.every((it) => has(after, it) || (it === value && kept.length > 1));
  }
  // A narrower command is no recovery: fewer tests may pass where all of them did not.
  const isNarrower = after.some((it) => !has(kept, it));
  if (
    isNarrower &&
    (cause === 'check-failed' ||
      cause === 'timeout' ||
      cause === 'program-missing' ||
      kept.length === 0)
  )
    return false;
  return kept.every((it) => has(after, it) || (cause === 'check-failed' && /[./]/.test(it)));
}

/** Returns the arguments after the program, with each quoted text as one argument. */
export function argumentsOfStep({ words, program }: Step): readonly string[] {
  return words.slice(words.findIndex((it) => it.includes(program)) + 1);
}

function operandsOf(step: Step): string[] {
  return argumentsOfStep(step).filter((it) => !it.startsWith('-') && !FILLER.test(lettersOf(it)));
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** Whether two texts differ only in quoting, or are scripts with a few words changed. */
function isAlike(a: string, b: string): boolean {
  if (lettersOf(a) === lettersOf(b)) return true;
  const [ours, theirs] = [new Set(a.match(/\w+/g)), new Set(b.match(/\w+/g))];
  const shared = [...ours].filter((it) => theirs.has(it)).length;
  return /\s/.test(a) && shared >= 4 && (2 * shared) / (ours.size + theirs.size) >= MIN_LIKENESS;
}

export function areAlternatives(a: string, b: string): boolean {
  const bare = (program: string): string => program.replace(/[\d.]+$/, '');
  const groups = FAMILIES.flatMap((it) => it.alternatives ?? []);
  return bare(a) === bare(b) || groups.some((it) => it.test(bare(a)) && it.test(bare(b)));
}

/**
 * Whether a step runs the missing script under another spelling, in another package or directly.
 */
function runsScript(step: Step, culprit: Step, script: string): boolean {
  // A longer name, such as `migrate:down`, is a different script.
  const bare = (name: string): string => lettersOf(name).replace(/s$/, '');
  const isNear = (it: string): boolean => bare(it) === bare(script);
  const isRunner = areAlternatives(step.program, culprit.program);
  if (isRunner && operandsOf(step).some(isNear) && !/^\S+ (?:install|add|i) /.test(step.line))
    return true;
  const named = isRunner ? operandsOf(step)[0] : step.program;
  return FAMILIES.some(({ tasks }) => tasks?.some((it) => it.test(script) && it.test(named ?? '')));
}
