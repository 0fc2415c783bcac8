import { existsSync, lstatSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { AGENTS } from '../agents';
import { AGENTS_FILE } from '../agents/instructions';
import { isWithin, realPath } from '../util/files';
import { messageOf } from '../util/text';
import { readUserFile, UserFileError, writeUserFile } from '../util/user-file';
import { lessonsIn, withLesson, withoutLesson, type WrittenLesson } from './block';

/** Whether a lesson is a fact about the project, or about this machine. */
export type Scope = 'project' | 'machine';

export interface AppliedLesson extends WrittenLesson {
  readonly file: string;
  readonly scope: Scope;
}

/** The files that may have been given a lesson before the user added or removed one. */
const FORMER_FILES = [
  AGENTS_FILE,
  'AGENTS.override.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  '.claude/rules/toolmend.md',
  'QWEN.md',
  '.github/copilot-instructions.md',
];

export const isOnThisMachine = (project: string): boolean =>
  isAbsolute(project) && existsSync(project);

/**
 * Returns the fewest files that reach all these agents, or none if the project is not on this
 * machine. An agent that loads one of the files in `written` needs no other.
 */
export function filesFor(
  scope: Scope,
  project: string,
  agentIds: ReadonlySet<string | undefined>,
  written: readonly string[] = [],
): string[] {
  if (!isOnThisMachine(project)) return [];
  const agents = AGENTS.flatMap(({ id, instructions }) => (agentIds.has(id) && instructions) || []);
  const choices = agents.map((it) =>
    scope === 'machine' ? [it.personal()] : it.inProject(project),
  );
  if (scope === 'project' && choices.length + written.length === 0)
    return [join(project, AGENTS_FILE)];
  const files = [...written];
  for (const [first = '', ...others] of choices.sort((a, b) => a.length - b.length))
    if (![first, ...others].some((it) => files.map(realPath).includes(realPath(it))))
      files.push(first);
  return files.slice(written.length);
}

/** The lessons in a project's files and in the user's own. A file that cannot be read has none. */
export function appliedLessons(project: string): AppliedLesson[] {
  if (!isOnThisMachine(project)) return [];
  const files = new Map<string, { file: string; scope: Scope }>();
  for (const { instructions } of AGENTS)
    if (instructions)
      files.set(realPath(instructions.personal()), {
        file: instructions.personal(),
        scope: 'machine',
      });
  for (const file of FORMER_FILES.map((it) => join(project, it)).toReversed())
    files.set(realPath(file), { file, scope: 'project' });
  return [...files.values()].flatMap((place) => {
    try {
      return lessonsIn(readUserFile(place.file) ?? '').map((it) => ({ ...it, ...place }));
    } catch {
      return [];
    }
  });
}

export interface Placed {
  readonly project: string;
  readonly scope: Scope;
  readonly problem: string;
  readonly text: string;
  /** The files that it is in, or else would go into. */
  readonly files: readonly string[];
  /** The files that still need it. An agent may stop loading a file, as when a CLAUDE.md appears. */
  readonly missingFrom: readonly string[];
  /** When the lesson was written into its files, if it has been. */
  readonly applied: number | undefined;
}

/** Writes lessons, checking every file before writing any. Returns the files that changed. */
export function applyLessons(lessons: readonly Placed[], time: number): string[] {
  return change(
    lessons.map((it) => ({ ...it, files: it.missingFrom })),
    (file, lesson) => withLesson(file, { ...lesson, time: lesson.applied ?? time }),
  );
}

export function removeLessons(lessons: readonly Placed[]): string[] {
  return change(lessons, (file, { problem }) => file && withoutLesson(file, problem));
}

function change(
  lessons: readonly Placed[],
  edit: (file: string | undefined, lesson: Placed) => string | undefined,
): string[] {
  const texts = new Map<string, { old: string | undefined; now: string | undefined }>();
  for (const lesson of lessons) {
    for (const file of lesson.files) {
      about(file, () => {
        if (lesson.scope === 'project' && leadsOutside(file, lesson.project))
          throw new UserFileError(
            'It is a link to a place outside the project, so it was left alone.',
          );
        const old = texts.has(file) ? texts.get(file)?.old : readUserFile(file);
        texts.set(file, { old, now: edit(texts.has(file) ? texts.get(file)?.now : old, lesson) });
      });
    }
  }
  const changed = [...texts].filter(([, { old, now }]) => old !== now);
  for (const [file, { now }] of changed)
    about(file, () => (now === undefined ? removeWithFolders(file) : writeUserFile(file, now)));
  return changed.map(([file]) => file);
}

/** Whether a path leads outside the project. A cloned repository may have a link under any name. */
function leadsOutside(path: string, project: string): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })) return leadsOutside(dirname(path), project);
  return !existsSync(path) || !isWithin(realPath(path), [realPath(project)]);
}

/** Removes a file, and any empty parent folders that Toolmend may have created. */
function removeWithFolders(file: string): void {
  rmSync(file);
  try {
    for (
      let folder = dirname(file);
      /^(?:rules|\.claude|\.codex|\.copilot|\.qwen|opencode)$/.test(basename(folder));
      folder = dirname(folder)
    )
      rmdirSync(folder);
  } catch {
    // The folder is not empty.
  }
}

function about(file: string, action: () => unknown): void {
  try {
    action();
  } catch (error) {
    throw new UserFileError(`${file}: ${messageOf(error)}`, { cause: error });
  }
}
