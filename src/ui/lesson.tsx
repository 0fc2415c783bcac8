import type { JSX } from 'preact';
import type { LessonView } from '../inspect/lesson-view';
import { listOf } from '../util/text';
import { Inline } from './code';
import { post } from './host';
import { Icon } from './parts';

export function Lesson({ lesson, notes }: LessonView): JSX.Element {
  const action = lesson?.action;
  return (
    <div class="lesson" role="group" aria-label={lesson ? 'Lesson' : 'Evidence'}>
      {lesson && (
        <p>
          <Icon name="mortar-board" /> <Inline text={lesson.text} />
        </p>
      )}
      {notes.map((note) => (
        <p>{note}</p>
      ))}
      {lesson && action && (
        <p>
          <button
            class={action === 'add' || lesson.isWorthRemoving ? 'primary' : undefined}
            onClick={() => post({ type: 'lesson', id: lesson.id, action })}
          >
            {action === 'add' ? 'Add Lesson…' : 'Remove Lesson…'}
          </button>{' '}
          <span class="quiet">
            {action === 'add' ? 'It would go into' : 'It is in'} {listOf(lesson.files, 'and')}.
          </span>
        </p>
      )}
    </div>
  );
}
