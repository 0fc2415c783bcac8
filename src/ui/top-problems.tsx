import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { KIND_NAMES, REASONS, STOP_NAMES } from '../inspect/causes';
import { nameOf } from '../inspect/filter';
import type { LessonView } from '../inspect/lesson-view';
import { costText, hiddenText, recoveryText, workText } from '../inspect/problem-words';
import type { Statistics } from '../inspect/statistics';
import { plural, shorten } from '../util/text';
import { Inline } from './code';
import { Lesson } from './lesson';
import { CallLink, FilterLink, Section } from './parts';

const FIRST_SHOWN = 5;
const MAX_TEXT_LENGTH = 200;

type Lessons = { readonly lessons: readonly LessonView[] };
type Problem = Statistics['problems'][number];

export function TopProblems({
  problems,
  stops,
  lessons,
}: Pick<Statistics, 'problems' | 'stops'> & Lessons): JSX.Element {
  const work = problems.filter(({ kind }) => kind === 'work');
  const others = problems.filter(({ kind }) => kind !== 'work');
  return (
    <>
      <Section title="Top problems">
        {problems.length === 0 && <p>No call is known to have failed.</p>}
        {others.length === 0 && work.length > 0 && <p>Every known failure is ordinary work.</p>}
        <ProblemList problems={others} lessons={lessons} />
        {problems.some((it) => costText(it) !== '') && (
          <p class="quiet">
            Tokens are those of the model's replies that made the calls, where the source gives
            them. A reply's cost is shared among its calls.
          </p>
        )}
      </Section>
      {work.length > 0 && (
        <Section title={`Ordinary work: ${workText(work)}`} closed>
          <ProblemList problems={work} lessons={lessons} />
        </Section>
      )}
      {stops.length > 0 && (
        <Section title="Why chats stopped">
          {stops.map(({ reason, count, latest }) => (
            <p>
              {count === 1 ? 'Once' : plural(count, 'time')}: {STOP_NAMES[reason]}.{' '}
              <Inline text={shorten(latest.message, MAX_TEXT_LENGTH)} />
            </p>
          ))}
        </Section>
      )}
    </>
  );
}

function ProblemList({ problems, lessons }: Pick<Statistics, 'problems'> & Lessons): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? problems : problems.slice(0, FIRST_SHOWN);
  return (
    <>
      <ol class="problems">
        {shown.map((it) => (
          <ProblemItem {...it} lessons={lessons} />
        ))}
      </ol>
      {shown.length < problems.length && (
        <p>
          <button class="link" onClick={() => setShowsAll(true)}>
            Show all {problems.length.toLocaleString()} problems
          </button>
        </p>
      )}
    </>
  );
}

function ProblemItem(problem: Problem & Lessons): JSX.Element {
  const { reason, tool, kind, filter, count, chats, errorLine, fix, advice, example } = problem;
  const cost = costText(problem);
  return (
    <li>
      <p class="problem">
        <span>
          <b>{REASONS[reason].name}</b> · {nameOf('tool', tool)} · {KIND_NAMES[kind]}
        </span>
        <span>
          <FilterLink filter={filter}>{plural(count, 'call')}</FilterLink> in{' '}
          {plural(chats, 'chat')}
        </span>
      </p>
      {errorLine && (
        <p>
          <Inline text={errorLine} />
        </p>
      )}
      {fix && (
        <p>
          <Inline text={shorten(fix.failed, MAX_TEXT_LENGTH)} /> failed, and{' '}
          <Inline text={shorten(fix.worked, MAX_TEXT_LENGTH)} /> worked.
        </p>
      )}
      <p class="quiet">
        {hiddenText(problem)} {recoveryText(problem)} {cost && `Cost: ${cost}.`}
      </p>
      <p>
        {advice} <CallLink id={example}>Show the latest</CallLink>
      </p>
      {problem.lessons
        .filter((it) => it.problem === problem.id)
        .map((it) => (
          <Lesson {...it} />
        ))}
    </li>
  );
}
