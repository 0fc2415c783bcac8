import { Costs } from '../diagnose/cost';
import { failuresIn } from '../diagnose/failures';
import { groupFailures, type CallProblem, type Failure } from '../diagnose/problems';
import type { GivenHint } from '../model/note';
import { hashOf } from '../util/hash';
import { realPathInside } from '../util/inside';
import { chancesOf, type Chance } from './chances';
import { hintEvidence, lessonEvidence, risesIn, type Evidence, type Rise } from './evidence';
import {
  appliedLessons,
  filesFor,
  isOnThisMachine,
  type AppliedLesson,
  type Placed,
} from './instruction-files';
import { lessonTextFor, MIN_CHATS, type LessonText } from './lesson-text';
import { isInstalled, scriptsFor, stillHolds } from './on-disk';
import type { Chat } from './project';

const ID_LENGTH = 10;
/** A problem may be over once this many chats could have had it and did not. */
const QUIET_CHATS = 3;

export interface Lesson extends Placed {
  readonly id: string;
  /** The problem, or undefined if the lesson is in a file but the logs no longer show it. */
  readonly found: CallProblem | undefined;
  readonly evidence: Evidence | undefined;
  /** For an unapplied lesson, how many recent chats could have repeated the problem and did not. */
  readonly quietChats: number | undefined;
  /** True if the lesson no longer agrees with what is on disk. */
  readonly isOutdated: boolean;
}

/** What the chats of one project teach. */
export interface Learned {
  readonly project: string;
  readonly lessons: readonly Lesson[];
  readonly hints: readonly {
    readonly problem: CallProblem;
    readonly count: number;
    readonly evidence: Evidence;
  }[];
  readonly rises: readonly { readonly problem: CallProblem; readonly rise: Rise }[];
}

export function learnFrom(
  project: string,
  chats: readonly Chat[],
  given: readonly GivenHint[],
  failures: readonly Failure[] = failuresIn(chats.flat()),
): Learned {
  const problems = groupFailures(failures, new Costs(chats.flat()));
  const written = appliedLessons(project);
  const agents = new Set(chats.flatMap((chat) => chat.map(({ agent }) => agent)));
  const chances = lazyMap((problem: CallProblem) => chancesOf(problem, chats));
  const recurring = problems.filter((it) => it.chats >= MIN_CHATS && it.kind !== 'work');

  const lessons = problems.flatMap((problem): Lesson[] => {
    const applied = written.filter((it) => it.problem === problem.id);
    const isProposed = recurring.includes(problem) && problem.kind !== 'unknown';
    const text = isProposed || applied.length > 0 ? lessonTextFor(problem, project) : undefined;
    const facts = { found: problem, isOutdated: text !== undefined && isOutdated(text, project) };
    if (applied.length > 0)
      return [{ ...appliedLesson(project, applied, agents, chances(problem)), ...facts }];
    if (!text) return [];
    const files = filesFor(text.scope, project, agents);
    const place = {
      id: idOf(project, problem.id),
      project,
      problem: problem.id,
      files,
      missingFrom: files,
    };
    return [
      {
        ...place,
        ...facts,
        text: text.text,
        scope: text.scope,
        applied: undefined,
        evidence: undefined,
        quietChats: quietChatsIn(chances(problem)),
      },
    ];
  });
  const orphans = [...new Set(written.map(({ problem }) => problem))]
    .filter((id) => !problems.some((it) => it.id === id))
    .map((id) =>
      appliedLesson(
        project,
        written.filter((it) => it.problem === id),
        agents,
        undefined,
      ),
    );

  const ownChats = new Set(chats.map(([{ chat }]) => chat));
  const hints = problems.flatMap((problem) => {
    const own = given.filter((it) => it.problem === problem.id && ownChats.has(it.chat));
    return own.length > 0
      ? {
          problem,
          count: own.length,
          evidence: hintEvidence(chances(problem), new Set(own.map(({ chat }) => chat))),
        }
      : [];
  });
  const rises = risesIn(recurring.map(chances));
  return {
    project,
    lessons: [...lessons, ...orphans].sort(byUrgency),
    hints,
    rises: recurring.flatMap((problem, at) => (rises[at] ? { problem, rise: rises[at] } : [])),
  };
}

/** Sorts lessons with the most expensive first, and those that seem to be over last. */
export function byUrgency(a: Lesson, b: Lesson): number {
  const isOver = (it: Lesson): number =>
    Number(it.applied === undefined && (it.isOutdated || it.quietChats !== undefined));
  return isOver(a) - isOver(b) || (b.found?.weight ?? 0) - (a.found?.weight ?? 0);
}

const idOf = (project: string, problem: string): string =>
  hashOf(`${project} ${problem}`).slice(0, ID_LENGTH);

function lazyMap<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as V;
  };
}

function appliedLesson(
  project: string,
  places: readonly AppliedLesson[],
  agents: ReadonlySet<string | undefined>,
  chances: readonly Chance[] | undefined,
): Lesson {
  const { problem, text, scope, time } = places.reduce((a, b) => (b.time < a.time ? b : a));
  const files = places.map(({ file }) => file);
  return {
    id: idOf(project, problem),
    project,
    problem,
    text,
    scope,
    files,
    missingFrom: filesFor(scope, project, agents, files),
    found: undefined,
    applied: time,
    evidence: chances && lessonEvidence(chances, time),
    quietChats: undefined,
    isOutdated: false,
  };
}

function quietChatsIn(chances: readonly Chance[]): number | undefined {
  const count = chances.length - 1 - chances.findLastIndex(({ failures }) => failures > 0);
  return count >= QUIET_CHATS ? count : undefined;
}

function isOutdated({ missing, remedy }: LessonText, project: string): boolean {
  if (!isOnThisMachine(project)) return false;
  // A program that Toolmend does not find may still be on the agent's PATH.
  if (remedy && remedy.type !== 'command' && !stillHolds(remedy, project)) return true;
  if (missing?.type === 'program') return isInstalled(missing.name);
  if (missing?.type === 'path')
    return realPathInside(missing.name, project, [project]) !== undefined;
  return (
    missing !== undefined &&
    scriptsFor(missing.runner ?? '', project, project)?.scripts.includes(missing.name) === true
  );
}

/** Whether a lesson is written, but in no file that one of the project's agents loads. */
export function missesAnAgent({ applied, missingFrom, isOutdated: outdated }: Lesson): boolean {
  return applied !== undefined && missingFrom.length > 0 && !outdated;
}

/** Whether to offer to take a lesson out of its files. */
export function isWorthRemoving({
  applied,
  evidence,
  isOutdated: outdated,
}: Pick<Lesson, 'applied' | 'evidence' | 'isOutdated'>): boolean {
  return (
    applied !== undefined &&
    (outdated || evidence?.verdict === 'unchanged' || evidence?.verdict === 'rose')
  );
}
