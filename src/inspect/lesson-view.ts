import { isOnThisMachine } from '../learn/instruction-files';
import { isWorthRemoving, learnFrom, type Learned } from '../learn/lessons';
import { chatsByProject } from '../learn/project';
import { isReal } from '../model/call';
import type { GivenHint } from '../model/note';
import type { Summary } from '../model/summary';
import { doubtText, evidenceText, hintsText, noFileText, riseText } from './evidence-words';

/** What one project's chats teach about a problem. */
export interface LessonView {
  readonly problem: string;
  readonly project: string;
  readonly lesson?: {
    readonly id: string;
    readonly text: string;
    readonly files: readonly string[];
    readonly action: 'add' | 'remove' | undefined;
    readonly isWorthRemoving: boolean;
  };
  /** The evidence, in sentences. */
  readonly notes: readonly string[];
}

export function learnedFrom(calls: readonly Summary[], hints: readonly GivenHint[]): Learned[] {
  return Array.from(chatsByProject(calls.filter(isReal)), ([project, chats]) =>
    learnFrom(project, chats, hints),
  );
}

export function lessonViewsOf(
  calls: readonly Summary[],
  given: readonly GivenHint[],
): LessonView[] {
  return learnedFrom(calls, given).flatMap(({ project, lessons, hints, rises }) => [
    ...lessons.map((it): LessonView => {
      const { id, text, files, applied, evidence, problem } = it;
      const action = files.length === 0 ? undefined : applied === undefined ? 'add' : 'remove';
      const notes = [
        doubtText(it),
        evidence && evidenceText(evidence),
        !action && noFileText(it, isOnThisMachine(project)),
      ];
      const lesson = { id, text, files, action, isWorthRemoving: isWorthRemoving(it) } as const;
      return { problem, project, lesson, notes: notes.flatMap((note) => note || []) };
    }),
    ...hints.map((it) => ({
      problem: it.problem.id,
      project,
      notes: [hintsText(it.count, it.evidence)],
    })),
    ...rises.map((it) => ({ problem: it.problem.id, project, notes: [riseText(it.rise)] })),
  ]);
}
