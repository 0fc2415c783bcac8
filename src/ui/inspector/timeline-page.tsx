import type { ComponentChildren, JSX } from 'preact';
import { STOP_NAMES } from '../../inspect/causes';
import type { TimelineRow, TimelineView } from '../../inspect/inspector/timeline';
import { RESULT_MEANINGS } from '../../inspect/results';
import { formatCount, plural } from '../../util/text';
import { Inline } from '../code';
import { Icon } from '../parts';
import { CallText, CauseText, Result } from './call-cells';
import { FailureKeys } from './failure-keys';
import { durationText, timeText } from './format';
import { Grid } from './grid';
import { useNavigation } from './navigation';

const COLUMNS = [
  { name: 'Result', class: 'joined' },
  { name: 'Call', class: 'what' },
  { name: 'Cause', class: 'wide' },
  { name: 'Time', class: 'figure wide' },
  { name: 'Timeline', class: 'bars' },
];

type CallRow = Extract<TimelineRow, { type: 'call' }>;

const modelTimeOf = (row: CallRow): number => (row.startsReply ? (row.modelTime ?? 0) : 0);

export function TimelinePage({ chat, rows }: TimelineView): JSX.Element {
  const { state, go, select } = useNavigation();
  const at = rows.findIndex(({ id }) => id === state.row);
  const isFailure = (row: TimelineRow): boolean =>
    row.type === 'stop' || (row.type === 'call' && row.result === 'failed' && !row.isDimmed);
  const stepTo = (row: TimelineRow | undefined): (() => void) | undefined =>
    row && (() => select(row.id));
  const selected = rows[at];
  const facts = [timeText(chat.time), chat.project, chat.agent, chat.model].filter(Boolean);
  return (
    <div class="column">
      <div class="bar-above">
        <FailureKeys
          back={() => go({ chat: undefined, row: chat.id })}
          backName="Chats"
          previous={stepTo(rows.slice(0, Math.max(0, at)).findLast(isFailure))}
          next={stepTo(rows.slice(at + 1).find(isFailure))}
        />
        <div class="heading">
          <h2 class="title">{chat.name}</h2>{' '}
          <span class="quiet">
            {facts.join(' · ')} · {formatCount(chat.failed)} of {plural(chat.calls, 'call')} failed
            {chat.lost > 0 && `, ${durationText(chat.lost)} lost`}
            {chat.stop && ` · stopped: ${STOP_NAMES[chat.stop]}`}
          </span>
        </div>
      </div>
      <Grid
        label="Timeline"
        class="timeline"
        columns={COLUMNS}
        rows={rows}
        rowHeight={24}
        selected={state.row}
        takesFocus
        onSelect={({ id }) => select(id)}
        onOpen={({ id, type }) => (type === 'call' ? go({ call: id, row: id }) : select(id))}
        cellsFor={cellsFor}
        classOf={classOf}
      />
      <p class="quiet footer" role="status">
        <span class="key model-time" /> model <span class="key tool-time" /> tool · A line joins a
        failure to what cured it. Pauses are left out.{' '}
        {selected?.type === 'call' && `“${selected.result}”: ${RESULT_MEANINGS[selected.result]}`}
      </p>
    </div>
  );
}

function classOf(row: TimelineRow): string {
  const flags = {
    nested: row.isNested && row.type === 'call',
    'joins-up': row.joinsUp,
    'joins-down': row.joinsDown,
    failure: row.type === 'stop' || (row.type === 'call' && row.result === 'failed'),
    dimmed: row.type === 'call' && row.isDimmed,
    remark: row.type !== 'call',
  };
  return Object.entries(flags)
    .flatMap(([name, isSet]) => (isSet ? name : []))
    .join(' ');
}

/** Scales the bars to the visible rows, since in a long chat each would be too thin to see. */
function cellsFor(visible: readonly TimelineRow[]): (row: TimelineRow) => ComponentChildren[] {
  const calls = visible.filter((it) => it.type === 'call');
  const start = Math.min(...calls.map((it) => it.at - modelTimeOf(it)));
  const span = Math.max(1, ...calls.map((it) => it.at + (it.toolTime ?? 0) - start));
  const bar = (type: string, from: number, length: number): JSX.Element | false =>
    length > 0 && (
      <span
        class={type}
        style={{ left: `${(100 * (from - start)) / span}%`, width: `${(100 * length) / span}%` }}
      />
    );
  return (row) => {
    if (row.type === 'subagent')
      return [
        '',
        <span>
          <Icon name="type-hierarchy-sub" /> Sub-agent {row.number}, {plural(row.calls, 'call')}
        </span>,
      ];
    if (row.type === 'stop')
      return [
        <span class="result failed">
          <Icon name="stop-circle" /> <span>stopped</span>
        </span>,
        <span>
          <b>The chat stopped: {STOP_NAMES[row.reason]}.</b> <Inline text={row.message} />
        </span>,
      ];
    const [model, tool] = [modelTimeOf(row), row.toolTime ?? 0];
    const times = [
      model > 0 && `model ${durationText(model)}`,
      tool > 0 && `tool ${durationText(tool)}`,
    ]
      .filter(Boolean)
      .join(', ');
    return [
      <Result word={row.result} />,
      <CallText row={row} />,
      row.follows && row.result !== 'failed' ? (
        <span class="quiet">{row.follows === 'retry' ? 'the retry' : 'the recovery'}</span>
      ) : (
        <CauseText row={row} />
      ),
      durationText(model + tool),
      <span role="img" aria-label={times || 'No time is known'} title={times}>
        {bar('model-time', row.at - model, model)}
        {bar('tool-time', row.at, tool)}
      </span>,
    ];
  };
}
