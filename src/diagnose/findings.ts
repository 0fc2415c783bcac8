import type { FailureCause } from '../model/result';
import { lazy } from '../util/lazy';
import { FAMILIES } from './families';
import { Output } from './output';
import type { Family, Sign, Topic } from './sign';
import { candidatesIn } from './sign-patterns';

/** A sign that was found in an output. */
export interface Finding {
  readonly cause: FailureCause;
  readonly topic?: Topic | undefined;
  readonly subject: string | undefined;
  /** The zero-based number of the decisive line. */
  readonly line: number;
  readonly rank: number;
  readonly family: Family;
}

/**
 * A failed test may print any error, so a check's verdict outranks a crash, which outranks a
 * message.
 */
export const RANKS = {
  overriding: 0,
  check: 1,
  summary: 2,
  crash: 3,
  message: 4,
  vague: 5,
  marker: 6,
};

const OF_CAUSE: Partial<Record<FailureCause, number>> = {
  'check-failed': RANKS.check,
  'script-error': RANKS.crash,
  'command-failed': RANKS.marker,
};
const ABOUT_PATH = new Set<FailureCause>([
  'path-not-found',
  'is-directory',
  'already-exists',
  'permission',
]);

const passLines = lazy(
  () => new RegExp(FAMILIES.flatMap(({ passed }) => passed?.source ?? []).join('|'), 'gm'),
);

/** Returns the first match of each sign, the most informative first. */
export function findSigns(output: Output, command: string, families = FAMILIES): Finding[] {
  const found: Finding[] = [];
  for (const family of families) {
    for (const { sign, pattern } of candidatesIn(output.text, family)) {
      const match = pattern.exec(output.text);
      const finding = match && findingOf(sign, family, match, output);
      if (finding && (sign.when?.(finding.subject ?? '', command) ?? true)) found.push(finding);
    }
  }
  return found.sort((a, b) => a.rank - b.rank || a.line - b.line);
}

function findingOf(
  { cause, topic, rank }: Sign,
  family: Family,
  match: RegExpExecArray,
  output: Output,
): Finding {
  const { name, name2, name3 } = match.groups ?? {};
  const { line: span, line2 } = match.indices?.groups ?? {};
  const line = output.lineNumberAt((span ?? line2)?.[0] ?? match.index);
  const subject =
    name ?? name2 ?? name3 ?? (ABOUT_PATH.has(cause) ? pathIn(output.lines[line]) : undefined);
  return {
    cause,
    topic,
    subject,
    line,
    rank: rank ? RANKS[rank] : (OF_CAUSE[cause] ?? RANKS.message),
    family,
  };
}

/** The number of the last line on which a check says that it passed, or -1. */
export function lastPassIn(output: Output): number {
  const last = [...output.text.matchAll(passLines())].at(-1);
  return last ? output.lineNumberAt(last.index) : -1;
}

/**
 * Returns the best finding. For a crash, it prefers the underlying cause, such as a missing module.
 */
export function bestOf(
  found: readonly Finding[],
  output: Output,
  command: string,
): Finding | undefined {
  const [best] = found;
  if (best?.cause !== 'script-error') return best;
  const error = new Output(output.lines[best.line] ?? '');
  const reason = findSigns(error, command).find(({ cause }) => !OF_CAUSE[cause]);
  return reason ? { ...reason, line: best.line } : best;
}

function pathIn(line = ''): string | undefined {
  const [, quoted] = /(?:^|[ (])(?:['‘"`„“「]|«\s?)([^'’"`“”」»]+?)\s?['’"`“”」»]/.exec(line) ?? [];
  const [, before] =
    /([^\s:]+): (?:Cannot \w+: )?(?:No such|Not a|Is a|File exists|Permission|Operation)/.exec(
      line,
    ) ?? [];
  const [, after] = /(?:directory|denied|exist|found): (\S+)$/.exec(line) ?? [];
  return quoted ?? before ?? after;
}
