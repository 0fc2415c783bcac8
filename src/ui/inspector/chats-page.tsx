import type { JSX } from 'preact';
import { STOP_NAMES } from '../../inspect/causes';
import type { ChatRow, ChatsView } from '../../inspect/inspector/chats-view';
import type { InspectorState } from '../../inspect/inspector/data';
import { percent } from '../../util/quantities';
import { formatCount, plural } from '../../util/text';
import { Icon } from '../parts';
import { durationText, timeText } from './format';
import { Grid, type Column } from './grid';
import { useNavigation } from './navigation';

const MAX_PROJECTS = 6;
/** A bar is full at this share of failures. */
const FULL_BAR = 0.3;

export function ChatsPage({ rows, projects }: ChatsView): JSX.Element {
  const { state, go, select } = useNavigation();
  const sorted = (name: string, order: InspectorState['order'], type = ''): Column => {
    const direction = order === 'date' || type.includes('figure') ? 'descending' : 'ascending';
    return {
      name,
      class: type,
      sort: {
        direction: (state.order ?? 'date') === order ? direction : undefined,
        choose: () => go({ order }),
      },
    };
  };
  const columns = [
    sorted('Started', 'date'),
    { name: 'Chat' },
    sorted('Project', 'project', 'wide'),
    sorted('Agent', 'agent', 'wider'),
    sorted('Model', 'model', 'wider'),
    sorted('Calls', 'calls', 'figure wide'),
    sorted('Failed', 'failed', 'figure'),
    sorted('Time lost', 'lost', 'figure'),
  ];
  if (rows.length === 0) return <p class="nothing">No chat has a call that matches the filter.</p>;
  return (
    <div class="column">
      {projects.length > 1 && (
        <div class="projects" role="group" aria-label="Projects, by the time that they lost">
          {projects.slice(0, MAX_PROJECTS).map(({ id, name, chats, calls, failed, lost }) => (
            <button onClick={() => go({ filter: { project: id } })}>
              <b>{name}</b>
              <span>
                {percent(failed, calls)} failed{lost > 0 && `, ${durationText(lost)} lost`}
              </span>
              <span class="quiet">
                {plural(calls, 'call')} in {plural(chats, 'chat')}
              </span>
            </button>
          ))}
        </div>
      )}
      <Grid
        label="Chats"
        class="chat-list"
        columns={columns}
        rows={rows}
        rowHeight={28}
        selected={state.row}
        takesFocus
        onSelect={({ id }) => select(id)}
        onOpen={({ id }) => go({ chat: id, row: undefined })}
        cellsFor={() => (row) => [
          timeText(row.time),
          <Name {...row} />,
          row.project,
          row.agent,
          row.model,
          formatCount(row.calls),
          <Share {...row} />,
          durationText(row.lost),
        ]}
      />
      <p class="quiet footer">
        Time lost is that of the failed calls, and of the calls spent on recovering from them.
      </p>
    </div>
  );
}

function Name(row: ChatRow): JSX.Element {
  return (
    <>
      {row.name}{' '}
      {row.stop && (
        <span class="quiet">
          <Icon name="stop-circle" /> stopped: {STOP_NAMES[row.stop]}
        </span>
      )}
    </>
  );
}

function Share({ failed, calls }: ChatRow): JSX.Element {
  if (failed === 0) return <span class="quiet">none</span>;
  return (
    <>
      <span
        class="meter wide"
        style={{ width: `${Math.min(1, failed / calls / FULL_BAR) * 48}px` }}
      />{' '}
      {formatCount(failed)} ({percent(failed, calls)})
    </>
  );
}
