import { createInterface } from 'node:readline/promises';
import { doubtText, whyNotWritten } from '../../../inspect/evidence-words';
import { applyLessons, isOnThisMachine, removeLessons } from '../../../learn/instruction-files';
import { learnFrom, missesAnAgent, type Learned, type Lesson } from '../../../learn/lessons';
import { chatsByProject, projectOf } from '../../../learn/project';
import { isReal } from '../../../model/call';
import { realPath } from '../../../util/files';
import { UserFileError } from '../../../util/user-file';
import { gather, gatherIn } from '../input/gather';
import { shownPath } from '../output/layout';
import { learnedJson, learnedText } from '../output/learn-report';
import { paint, print, safeJson, safeLine } from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';

export interface LearnFlags {
  readonly apply?: readonly string[];
  readonly remove?: readonly string[];
  readonly json?: boolean;
}

export async function learn(
  paths: readonly string[],
  { apply, remove, json }: LearnFlags,
): Promise<number> {
  const learned = await learnedIn(paths);
  const lessons = learned.flatMap((it) => it.lessons);
  const ids = apply ?? remove;
  if (!ids)
    await print(json ? safeJson(learnedJson(learned)) : learnedText(learned, paths.length > 0));
  else
    await change(
      ids.map((id) => lessonWith(id, lessons)),
      apply !== undefined,
      json === true,
    );
  return EXIT.fine;
}

async function learnedIn(paths: readonly string[]): Promise<Learned[]> {
  const here = projectOf(realPath(process.cwd()));
  const { calls } = await (paths.length > 0
    ? gather(paths, 'failures')
    : gatherIn(here, 'failures'));
  const projects = chatsByProject(calls.calls.filter(isReal));
  // The project's files may have lessons even if its logs are gone.
  if (paths.length === 0 && !projects.has(here)) projects.set(here, []);
  return Array.from(projects, ([project, chats]) => learnFrom(project, chats, calls.hints));
}

function lessonWith(id: string, lessons: readonly Lesson[]): Lesson {
  // The comment in an instruction file has the problem's id.
  const [ofProblem, other] = lessons.filter((it) => it.problem === id);
  const lesson = lessons.find((it) => it.id === id) ?? (other ? undefined : ofProblem);
  if (lesson) return lesson;
  throw new UsageError(
    `There is no lesson ${id}. To list the lessons, run this without --apply or --remove.`,
  );
}

async function change(lessons: readonly Lesson[], isAdding: boolean, json: boolean): Promise<void> {
  const wanted = lessons.filter(
    (it) => (it.applied === undefined) === isAdding || missesAnAgent(it),
  );
  for (const lesson of wanted) {
    const obstacle = whyNotWritten(lesson, isOnThisMachine(lesson.project));
    if (obstacle) throw new UsageError(`${lesson.id}: ${obstacle}`);
  }
  const preview = wanted.flatMap(({ files, text, ...lesson }) => [
    ...(isAdding && doubtText(lesson) ? [paint('yellow', doubtText(lesson))] : []),
    ...(isAdding ? lesson.missingFrom : files).map(shownPath),
    isAdding ? paint('green', `+ ${safeLine(text)}`) : paint('red', `- ${safeLine(text)}`),
  ]);
  if (!json && wanted.length > 0) await print(preview.join('\n'));
  if (!json && wanted.length > 0 && !(await isConfirmed())) return print('Nothing was changed.');
  try {
    const changed = isAdding ? applyLessons(wanted, Date.now()) : removeLessons(wanted);
    const done = isAdding ? 'Added. Agents read it when their next chat starts.' : 'Removed.';
    const needless = isAdding
      ? 'Nothing was changed, since that is there already.'
      : 'Nothing was changed, since that is in no file.';
    await print(json ? safeJson({ changed }) : changed.length > 0 ? done : needless);
  } catch (error) {
    throw error instanceof UserFileError ? new UsageError(error.message) : error;
  }
}

/** A script has picked the lesson by its id, and cannot be asked. */
async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('Make this change? [y/N] ').catch(() => '');
  terminal.close();
  return /^y/i.test(answer.trim());
}
