import { chatIdOf } from '../../model/call';
import { isFailure, kindOf, reasonOf, type Reason } from '../../model/reason';
import { commandOf, targetOf, type Summary } from '../../model/summary';
import { addTo } from '../../util/groups';
import { doesSameWork } from './same-command';
import { isMeantPath, isSamePath } from './same-file';

/** How many later calls are searched for a recovery. Fixing a failed build takes more calls. */
const REACH = { work: 40, others: 12 };
const CHANGES_FILE = /edit|write|replace|patch|create|insert/i;
/** Matches what is added to a command only to shorten or merge its output. */
const DRESSING = / *2>&1| *\| *(?:head|tail)(?: -n)? -?\d+/g;

export interface Fix {
  readonly failed: string;
  readonly worked: string;
}

/** The later call that did what a failed one was meant to do. */
export interface Recovery {
  readonly by: Summary;
  /** The calls between the two. */
  readonly between: readonly Summary[];
  /** The change that made it work. Undefined if the command or the path stayed the same. */
  readonly fix: Fix | undefined;
}

/**
 * Groups calls by agent and chat, oldest first. A call with no chat is grouped only with its
 * retries.
 */
export function threadsOf(calls: readonly Summary[]): Summary[][] {
  const threads = new Map<string, Summary[]>();
  for (const call of calls) addTo(threads, threadOf(call), call);
  return Array.from(threads.values(), (it) => it.sort((a, b) => a.time - b.time));
}

export function threadOf(call: Summary): string {
  return `${chatIdOf(call) || call.request} ${call.subagent}`;
}

/** Finds a failure's recovery. Returns undefined if no later call clearly does the same work. */
export function recoveryOf(thread: readonly Summary[], at: number): Recovery | undefined {
  const failed = thread[at];
  const reason = failed && reasonOf(failed);
  if (!failed || !isFailure(reason)) return undefined;
  const isWork = kindOf(reason) === 'work';
  // The other calls of its reply were made before the model knew of the failure.
  const later = thread
    .slice(at + 1, at + 1 + (isWork ? REACH.work : REACH.others))
    .filter((it) => it.request !== failed.request || it.retry !== failed.retry);
  const by = later.find((it) => hasWorked(it, reason) && isSameWork(failed, it, reason));
  if (!by) return undefined;
  // A failed check is fixed by edits, so a change in its command does not count as the fix.
  const fix = reason === 'check-failed' ? undefined : fixOf(failed, by);
  return { by, between: later.slice(0, later.indexOf(by)), fix };
}

function hasWorked({ fate, cause }: Summary, reason: Reason): boolean {
  if (cause === 'no-match') return reason === 'wrong-usage' || reason === 'shell-syntax';
  return fate === 'ran' && cause === undefined;
}

function isSameWork(failed: Summary, later: Summary, reason: Reason): boolean {
  const isSameTool = later.tool === failed.tool;
  if (later.retryOf === failed.id) return true;
  if (isSameTool && later.argumentKeys.some((it) => failed.argumentKeys.includes(it))) return true;
  if (commandOf(failed) !== undefined && failed.fate !== 'rejected')
    return doesSameWork(failed, later);
  const [before, after] = [targetOf(failed), targetOf(later)];
  if (!before)
    return (
      isSameTool &&
      (reason === 'invalid-call' || reason === 'refused') &&
      keepsValues(failed, later, 0.7)
    );
  if (after?.kind !== before.kind) return false;
  const isSameUse =
    isSameTool ||
    reason === 'unknown-tool' ||
    [failed, later].every(({ tool }) => CHANGES_FILE.test(tool));
  if (
    !isSameUse ||
    (isSameTool && verbOf(failed) === 'view') !== (isSameTool && verbOf(later) === 'view')
  )
    return false;
  if (before.kind !== 'path') return lettersOf(before.text) === lettersOf(after.text);
  if (reason === 'path-not-found' || reason === 'path-not-absolute')
    return isMeantPath(before.text, after.text);
  // Another edit of the same file may be an unrelated change.
  const isEdit =
    isSameTool && reason !== 'already-exists' && /edit|replace|patch/i.test(failed.tool);
  return (
    isSamePath(before.text, after.text) && (!isEdit || keepsValues(failed, later, 0.4, before.text))
  );
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/** Returns a call's subcommand, since one tool may both show a file and change it. */
function verbOf({ preview }: Summary): string | undefined {
  return /"command": ?"(\w+)"/.exec(preview)?.[1];
}

/** Whether the later call has at least `share` of the failed call's words, ignoring its path. */
function keepsValues(failed: Summary, later: Summary, share: number, path = ''): boolean {
  const wordsOf = ({ preview }: Summary): string[] =>
    preview.replace(/"\w+" ?:|\\[nrt]/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  const known = new Set(wordsOf(later));
  const words = wordsOf(failed).filter((it) => !path.includes(it) && it !== 'false');
  return words.filter((it) => known.has(it)).length >= words.length * share;
}

export function subjectTextOf(call: Summary): string | undefined {
  const target = targetOf(call);
  return target?.kind === 'path' ? target.text : (commandOf(call) ?? target?.text);
}

function fixOf(call: Summary, by: Summary): Fix | undefined {
  const [failed, worked] = [subjectTextOf(call), subjectTextOf(by)];
  if (failed === undefined || worked === undefined) return undefined;
  return failed.replace(DRESSING, '') === worked.replace(DRESSING, '')
    ? undefined
    : { failed, worked };
}
