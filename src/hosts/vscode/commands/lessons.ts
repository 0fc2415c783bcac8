import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { learnedFrom } from '../../../inspect/lesson-view';
import { applyLessons, removeLessons } from '../../../learn/instruction-files';
import { listOf, messageOf } from '../../../util/text';
import { notice } from '../plain-text';
import { UserError } from './user-error';

/** Shows the line and its files, and changes them only if the user agrees. */
export async function changeLesson(
  history: History,
  id: string,
  action: 'add' | 'remove',
): Promise<void> {
  const lesson = learnedFrom(history.calls, history.hints)
    .flatMap(({ lessons }) => lessons)
    .find((it) => it.id === id);
  if (!lesson || (action === 'add' && (lesson.isOutdated || lesson.missingFrom.length === 0)))
    throw new UserError('That lesson is no longer proposed.');
  const { text } = lesson;
  const files = action === 'add' ? lesson.missingFrom : lesson.files;
  const unsaved = vscode.workspace.textDocuments.find(
    (it) => it.isDirty && files.includes(it.uri.fsPath),
  );
  if (unsaved) throw new UserError(`Save ${unsaved.uri.fsPath} first.`);
  const [question, button] =
    action === 'add'
      ? ['Add this line to', 'Add Lesson']
      : ['Remove this line from', 'Remove Lesson'];
  const answer = await vscode.window.showInformationMessage(
    notice(`${question} ${listOf(files, 'and')}?`),
    { modal: true, detail: text },
    button,
  );
  if (answer !== button) return;
  try {
    if (action === 'add') applyLessons([lesson], Date.now());
    else removeLessons([lesson]);
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}
