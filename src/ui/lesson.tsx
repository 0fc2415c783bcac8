import type { JSX } from 'preact';
import { MISSES_AN_AGENT } from '../inspect/evidence-words';
import type { ProblemDetail } from '../inspect/inspector/problems-view';
import { addTo } from '../util/groups';
import { listOf } from '../util/text';
import { Inline } from './code';
import { post } from './host';
import { Icon } from './parts';

type View = ProblemDetail['lessons'][number];

/** A problem's lessons and evidence. A line that several projects share is shown once. */
export function Lessons({
  views,
  readOnlyNote,
}: {
  views: readonly View[];
  readOnlyNote: string | undefined;
}): JSX.Element {
  const byText = new Map<string | undefined, View[]>();
  for (const view of views) addTo(byText, view.lesson?.text, view);
  return (
    <>
      {Array.from(byText, ([text, group]) => (
        <div class="lesson" role="group" aria-label={text === undefined ? 'Evidence' : 'Lesson'}>
          {text !== undefined && (
            <>
              <p class="caption">
                <Icon name="mortar-board" /> A line for the agent's instructions in{' '}
                {listOf(
                  group.map((it) => it.projectName),
                  'and',
                )}
              </p>
              <p>
                <Inline text={text} />
              </p>
            </>
          )}
          {group.map((view, at) => (
            <>
              {view.notes.map((note) => (
                <p>
                  {(text === undefined || group.length > 1) && <b>{view.projectName}: </b>}
                  {note}
                </p>
              ))}
              {readOnlyNote === undefined &&
                (view.lesson?.action ?? !group.some((it) => it.lesson?.action)) &&
                !group.slice(0, at).some((it) => hasSameFiles(it, view)) && <Action {...view} />}
            </>
          ))}
          {text !== undefined && readOnlyNote && <p class="quiet">{readOnlyNote}</p>}
        </div>
      ))}
    </>
  );
}

/** A fact about the machine goes into the same files from any project. */
const hasSameFiles = (a: View, b: View): boolean =>
  a.lesson?.files.join() === b.lesson?.files.join();

function Action({ lesson }: View): JSX.Element | null {
  if (!lesson) return null;
  const { id, action, files, missingFrom, isWorthRemoving, obstacle } = lesson;
  if (!action) return <p class="quiet">{obstacle}</p>;
  return (
    <>
      <p>
        <button
          class={action === 'add' || isWorthRemoving ? 'button primary' : 'button'}
          onClick={() => post({ type: 'lesson', id, action })}
        >
          {action === 'add' ? 'Add Lesson…' : 'Remove Lesson…'}
        </button>{' '}
        <span class="quiet">
          {action === 'add' ? 'It would go into' : 'It is in'} {listOf(files, 'and')}.
        </span>
      </p>
      {missingFrom && (
        <p>
          <button
            class="button primary"
            onClick={() => post({ type: 'lesson', id, action: 'add' })}
          >
            Add Lesson…
          </button>{' '}
          {MISSES_AN_AGENT} It would also go into {listOf(missingFrom, 'and')}.
        </p>
      )}
    </>
  );
}
