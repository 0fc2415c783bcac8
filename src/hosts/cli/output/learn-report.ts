import type { CallProblem } from '../../../diagnose/problems';
import { subjectTextOf } from '../../../diagnose/recovery/recovery';
import { REASONS } from '../../../inspect/causes';
import {
  doubtText,
  evidenceText,
  hintsText,
  MISSES_AN_AGENT,
  riseText,
  whyNotWritten,
} from '../../../inspect/evidence-words';
import { problemViewOf } from '../../../inspect/problem-view';
import { costText, recoveryText } from '../../../inspect/problem-words';
import { isOnThisMachine } from '../../../learn/instruction-files';
import { MIN_CHATS } from '../../../learn/lesson-text';
import {
  byUrgency,
  isWorthRemoving,
  missesAnAgent,
  type Learned,
  type Lesson,
} from '../../../learn/lessons';
import { maskText } from '../../../redact/mask-text';
import { listOf, plural, shorten } from '../../../util/text';
import { shownPath, WIDTH, wrap } from './layout';
import { paint, safeLine } from './terminal';

const INDENT = '    ';
const indented = (text: string): string[] =>
  wrap(text, WIDTH - INDENT.length).map((it) => INDENT + it);
const learnCommand = (hasPaths: boolean): string => `toolmend learn${hasPaths ? ' PATH…' : ''}`;
const dateOf = (time: number | undefined): string | null =>
  time === undefined ? null : new Date(time).toISOString();

/** This holds only names from the logs, since a script may pass it on to a model. */
export function learnedJson(learned: readonly Learned[]): object {
  const named = ({ id, reason }: CallProblem): object => ({ problem: id, cause: reason });
  return {
    lessons: inOrder(learned).map((lesson) => {
      const { found, applied, evidence = null, quietChats = null, text, ...facts } = lesson;
      const {
        count = 0,
        chats = 0,
        recovered = 0,
        tokens = null,
        cachedTokens = null,
        toolMilliseconds = null,
      } = found ?? {};
      const figures = {
        count,
        chats,
        recovered,
        tokens,
        cachedTokens,
        toolMilliseconds,
        lastSeen: dateOf(found?.lastSeen),
      };
      return {
        ...facts,
        text: maskText(text),
        cause: found?.reason ?? null,
        ...figures,
        quietChats,
        applied: dateOf(applied),
        evidence,
        isWorthRemoving: isWorthRemoving(lesson),
      };
    }),
    hints: learned.flatMap(({ project, hints }) =>
      hints.map(({ problem, ...it }) => ({ project, ...named(problem), ...it })),
    ),
    rises: learned.flatMap(({ project, rises }) =>
      rises.map(({ problem, rise }) => ({
        project,
        ...named(problem),
        ...rise,
        name: maskText(rise.name),
      })),
    ),
  };
}

/** The most expensive lessons come first, whatever their project. A personal lesson that is in a file is listed once. */
function inOrder(learned: readonly Learned[]): Lesson[] {
  const all = learned.flatMap(({ lessons }) => lessons);
  const isRepeat = (lesson: Lesson): boolean =>
    !lesson.found &&
    lesson.scope === 'machine' &&
    lesson !==
      (all.find((it) => it.problem === lesson.problem && it.found) ??
        all.find((it) => it.problem === lesson.problem));
  return all.filter((it) => !isRepeat(it)).sort(byUrgency);
}

export function learnedText(learned: readonly Learned[], namesProjects: boolean): string {
  const lessons = inOrder(learned);
  const proposed = lessons.find(({ applied, files }) => applied === undefined && files.length > 0);
  const title = (problem: CallProblem, project: string): string =>
    paint(
      'bold',
      `${shorten(safeLine(maskText(problem.tool)), 40)}: ${REASONS[problem.reason].name}`,
    ) + ` (problem ${problem.id}${namesProjects ? `, in ${shownPath(project)}` : ''})`;
  const blocks = [
    lessons.length === 0
      ? wrap(
          `There is nothing to learn yet. A lesson needs a mistake that came back in ${MIN_CHATS} chats of one project.`,
        )
      : [],
    ...lessons.map((it) => describe(it, namesProjects)),
    ...learned.flatMap(({ project, hints }) =>
      hints.map((it) => [
        `Hints for ${title(it.problem, project)}`,
        ...indented(hintsText(it.count, it.evidence)),
      ]),
    ),
    ...learned.flatMap(({ project, rises }) =>
      rises.map((it) => [
        title(it.problem, project),
        ...indented(safeLine(maskText(riseText(it.rise)))),
      ]),
    ),
    proposed
      ? [
          'Nothing has been written. To add a lesson:',
          `  ${learnCommand(namesProjects)} --apply ${proposed.id}`,
        ]
      : [],
  ];
  return blocks
    .filter((it) => it.length > 0)
    .map((it) => it.join('\n'))
    .join('\n\n');
}

function describe(lesson: Lesson, namesProject: boolean): string[] {
  const { id, text, found, files, applied, evidence, project } = lesson;
  const view = found && problemViewOf(found, subjectTextOf);
  const [cost, places] = [view && costText(view), listOf(files.map(shownPath), 'and')];
  const log = found?.latest.log;
  const command = learnCommand(namesProject);
  const obstacle = whyNotWritten(lesson, isOnThisMachine(project));
  return [
    `${paint('cyan', id)}  ${paint('bold', safeLine(maskText(text)))}`,
    ...(namesProject
      ? [`${INDENT}In ${shownPath(project) || 'a folder that the logs do not name'}.`]
      : []),
    ...indented(
      view
        ? `${plural(view.count, 'call')} failed in ${plural(view.chats, 'chat')}. ${recoveryText(view)} ${cost ? `Cost: ${cost}.` : ''}`
        : 'The logs have no failure of this kind.',
    ),
    ...indented(doubtText(lesson)).map((it) => paint('yellow', it)),
    ...(log ? [paint('dim', `${INDENT}at ${shownPath(log.file)}:${log.line}`)] : []),
    ...(applied === undefined
      ? obstacle
        ? indented(obstacle)
        : [`${INDENT}It would go into ${places}.`]
      : [`${INDENT}In ${places} since ${new Date(applied).toLocaleDateString('sv')}.`]),
    ...(missesAnAgent(lesson)
      ? [
          paint('yellow', INDENT + MISSES_AN_AGENT),
          `${INDENT}To add it to ${listOf(lesson.missingFrom.map(shownPath), 'and')}: ${command} --apply ${id}`,
        ]
      : []),
    ...indented(evidence ? evidenceText(evidence) : ''),
    ...(isWorthRemoving(lesson) ? [`${INDENT}To remove it: ${command} --remove ${id}`] : []),
  ];
}
