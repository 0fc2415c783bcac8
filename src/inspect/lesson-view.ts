import { isOnThisMachine } from '../learn/instruction-files';
import { isWorthRemoving, learnFrom, missesAnAgent, type Learned } from '../learn/lessons';
import { chatsByProject } from '../learn/project';
import { isReal } from '../model/call';
import type { GivenHint } from '../model/note';
import type { Summary } from '../model/summary';
import { doubtText, evidenceText, hintsText, riseText, whyNotWritten } from './evidence-words';

/** What one project's chats teach about a problem. */
export interface LessonView {
  readonly problem: string;
  readonly project: string;
  readonly lesson?: {
    readonly id: string;
    readonly text: string;
    readonly files: readonly string[];
    /** For a lesson that is written, the files that an agent needs it in too. */
    readonly missingFrom?: readonly string[];
    readonly action: 'add' | 'remove' | undefined;
    readonly isWorthRemoving: boolean;
    readonly obstacle: string | undefined;
  };
  /** The evidence, in sentences. */
  readonly notes: readonly string[];
}

export function learnedFrom(calls: readonly Summary[], hints: readonly GivenHint[]): Learned[] {
  return Array.from(chatsByProject(calls.filter(isReal)), ([project, chats]) =>
    learnFrom(project, chats, hints),
  );
}

export function lessonViewsOf({ project, lessons, hints, rises }: Learned): LessonView[] {
  return [
    ...lessons.map((it): LessonView => {
      const { id, text, files, applied, evidence, problem } = it;
      const obstacle = whyNotWritten(it, isOnThisMachine(project));
      const action = obstacle ? undefined : applied === undefined ? 'add' : 'remove';
      const notes = [doubtText(it), evidence && evidenceText(evidence)];
      const lesson = {
        id,
        text,
        files,
        ...(missesAnAgent(it) && { missingFrom: it.missingFrom }),
        action,
        isWorthRemoving: isWorthRemoving(it),
        obstacle,
      } as const;
      return { problem, project, lesson, notes: notes.flatMap((note) => note || []) };
    }),
    ...hints.map((it) => ({
      problem: it.problem.id,
      project,
      notes: [hintsText(it.count, it.evidence)],
    })),
    ...rises.map((it) => ({ problem: it.problem.id, project, notes: [riseText(it.rise)] })),
  ];
}
