import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { KIND_MEANINGS, KIND_NAMES, REASONS, STOP_NAMES } from '../../inspect/causes';
import type {
  ProblemDetail,
  ProblemRow,
  ProblemsView,
} from '../../inspect/inspector/problems-view';
import {
  causeNameOf,
  costText,
  distanceText,
  hiddenText,
  recoveryText,
} from '../../inspect/problem-words';
import type { Kind } from '../../model/reason';
import { formatCount, listOf, plural } from '../../util/text';
import { Inline, Plain } from '../code';
import { FixDiff } from '../fix-diff';
import { Lessons } from '../lesson';
import { CallLink, Icon } from '../parts';
import { compactCount, dateText, durationText, timeText } from './format';
import { Grid } from './grid';
import { useNavigation } from './navigation';

const REPORT_NOTE = 'To add or remove such a line, run "toolmend learn" in the project.';
const DEMO_NOTE =
  'With your own calls, a button here adds this line to the file that your agent reads.';

const COLUMNS = [
  { name: 'Problem' },
  { name: 'Trend', class: 'wide' },
  { name: 'Calls', class: 'figure' },
  { name: 'Chats', class: 'figure' },
  { name: 'Cost', class: 'figure' },
];

export function ProblemsPage({ rows, total, selected, stops }: ProblemsView): JSX.Element {
  const { go } = useNavigation();
  // The selection moves at once, while the detail follows when it has been computed.
  const [chosen, setChosen] = useState(selected?.id);
  useEffect(() => setChosen(selected?.id), [selected?.id]);
  const choose = ({ id }: ProblemRow): void => {
    setChosen(id);
    go({ problem: id });
  };
  const stopped = stops.map(({ reason, count }) => `${STOP_NAMES[reason]} (${count})`);
  const footer = [
    total > rows.length &&
      `The first ${formatCount(rows.length)} of ${formatCount(total)} problems are listed.`,
    stopped.length > 0 && `Why chats stopped: ${listOf(stopped, 'and')}.`,
  ].filter(Boolean);
  if (!selected) return <p class="nothing">No call is known to have failed. {footer.join(' ')}</p>;
  return (
    <div class="split">
      <div class="column">
        <Grid
          label="Problems"
          class="problem-list"
          columns={COLUMNS}
          rows={rows}
          rowHeight={48}
          selected={chosen}
          takesFocus
          onSelect={choose}
          onOpen={choose}
          cellsFor={() => (row) => [
            <Title {...row} />,
            <Trend {...row} />,
            formatCount(row.count),
            formatCount(row.chats),
            <Cost {...row} />,
          ]}
        />
        <p class="quiet footer">Cost includes the calls spent on recovering. {footer.join(' ')}</p>
      </div>
      <section key={selected.id} class="problem-detail" aria-label="Selected problem" tabIndex={0}>
        <Detail {...selected} />
      </section>
    </div>
  );
}

function KindLabel({ kind }: { kind: Kind }): JSX.Element {
  return (
    <span class={`kind-label kind-${kind}`} title={KIND_MEANINGS[kind]}>
      {KIND_NAMES[kind]}
    </span>
  );
}

function Title(problem: ProblemRow): JSX.Element {
  const { kind, tool, errorLine } = problem;
  const name = causeNameOf(problem);
  return (
    <>
      <div title={errorLine}>{errorLine ? <Inline text={errorLine} /> : name}</div>
      <div class="quiet">
        <KindLabel kind={kind} /> · {name} · {tool}
      </div>
    </>
  );
}

function Cost({ freshTokens, milliseconds }: ProblemRow): JSX.Element {
  return (
    <>
      <div title="The model's time and the tool's">{durationText(milliseconds)}</div>
      <div class="quiet" title="Tokens that were not read from a cache">
        {freshTokens ? `${compactCount(freshTokens)} tokens` : ''}
      </div>
    </>
  );
}

function Trend({ trend, kind }: ProblemRow): JSX.Element {
  const most = Math.max(1, ...trend);
  return (
    <svg
      class={`trend kind-${kind}`}
      viewBox={`0 0 ${trend.length || 1} 20`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`Failures over time: ${trend.join(', ')}`}
    >
      {trend.map((count, at) => {
        const height = count === 0 ? 1 : 3 + (17 * count) / most;
        return (
          <rect
            x={at}
            width={0.75}
            y={20 - height}
            height={height}
            opacity={count === 0 ? 0.35 : 1}
          />
        );
      })}
    </svg>
  );
}

function Detail(problem: ProblemDetail): JSX.Element {
  const {
    id,
    reason,
    kind,
    tool,
    count,
    chats,
    errorLine,
    firstSeen,
    lastSeen,
    fix,
    advice,
    lessons,
    calls,
  } = problem;
  const { showCalls, isReport, state } = useNavigation();
  const cost = costText(problem);
  const [first, last] = [firstSeen, lastSeen].map((it) => it && dateText(it));
  return (
    <>
      <h2 class="title">
        {tool || '(no name)'}: {causeNameOf(problem)}
      </h2>
      <p class="quiet">
        <KindLabel kind={kind} /> · {plural(count, 'call')} in {plural(chats, 'chat')}
        {last && (first === last ? ` · ${last}` : ` · ${first} to ${last}`)}
      </p>
      {errorLine && <Plain label="Error line" text={errorLine} />}
      <p>
        {REASONS[reason].sentence} {hiddenText(problem)}
      </p>
      {cost && <p class="quiet">Cost: {cost}.</p>}
      <h3>What worked instead</h3>
      <p>{recoveryText(problem)}</p>
      {fix && <FixDiff {...fix} />}
      <h3>What to do</h3>
      {!lessons.some(({ lesson }) => lesson) && (
        <p class="advice">
          <Icon name="lightbulb" /> {advice}
        </p>
      )}
      <Lessons
        views={lessons}
        readOnlyNote={isReport ? REPORT_NOTE : state.isDemo ? DEMO_NOTE : undefined}
      />
      <h3>Calls</h3>
      <ul class="call-list">
        {calls.map((call) => (
          <li>
            <CallLink id={call.id}>{timeText(call.time)}</CallLink>
            <Inline text={call.text ?? call.tool} />
            <span class="quiet">
              {call.recoveredAfter ? `recovered ${distanceText(call.recoveredAfter)}` : ''}
            </span>
          </li>
        ))}
      </ul>
      {count > calls.length && (
        <p>
          <button class="link" onClick={() => showCalls({ problem: id })}>
            Show all {formatCount(count)} calls
          </button>
        </p>
      )}
    </>
  );
}
