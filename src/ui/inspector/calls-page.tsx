import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CallsView, CallView } from '../../inspect/inspector/view';
import { RESULT_MEANINGS, RESULT_WORDS } from '../../inspect/results';
import { formatCount, plural } from '../../util/text';
import { CallPage } from '../call-page';
import { Plain } from '../code';
import { CallText, CauseText, Result } from './call-cells';
import { FailureKeys } from './failure-keys';
import { timeText } from './format';
import { Grid } from './grid';
import { useNavigation } from './navigation';

const COLUMNS = [
  { name: 'Result' },
  { name: 'Call' },
  { name: 'Cause', class: 'wide' },
  { name: 'When', class: 'figure wide' },
];

export function CallsPage({ rows, total }: CallsView): JSX.Element {
  const { state, go, select } = useNavigation();
  if (total === 0) return <p class="nothing">No call matches the filter.</p>;
  return (
    <div class="column">
      <Grid
        label="Calls"
        class="call-rows"
        columns={COLUMNS}
        rows={rows}
        rowHeight={24}
        selected={state.row}
        takesFocus
        onSelect={({ id }) => select(id)}
        onOpen={({ id }) => go({ call: id, row: id })}
        cellsFor={() => (row) => [
          <Result word={row.result} />,
          <CallText row={row} />,
          <CauseText row={row} />,
          timeText(row.time),
        ]}
      />
      <p class="quiet footer">
        {total > rows.length
          ? `The newest ${formatCount(rows.length)} of ${plural(total, 'call')}.`
          : `${plural(total, 'call')}.`}{' '}
        {RESULT_WORDS.filter((word) => rows.some(({ result }) => result === word)).map((word) => (
          <span class="meaning">
            <Result word={word} />: {RESULT_MEANINGS[word]}{' '}
          </span>
        ))}
      </p>
    </div>
  );
}

export function OpenCall({ row, detail, problem, previous, next }: CallView): JSX.Element {
  const { state, go, isReport } = useNavigation();
  const body = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (document.hasFocus()) body.current?.focus();
  }, []);
  const isInChat = state.page === 'chats' && state.chat !== undefined;
  const stepTo = (id: string | undefined): (() => void) | undefined =>
    id === undefined ? undefined : () => go({ call: id, ...(isInChat && { row: id }) });
  return (
    <div class="column">
      <div class="bar-above">
        <FailureKeys
          back={() => go({ call: undefined })}
          backName="Back"
          previous={stepTo(previous)}
          next={stepTo(next)}
        />
        <div class="heading buttons">
          <button
            class="link"
            onClick={() => go({ page: 'chats', chat: row.chat, row: row.id, call: undefined })}
          >
            Show in its chat
          </button>
          {problem && (
            <button class="link" onClick={() => go({ page: 'problems', problem, call: undefined })}>
              Show its problem
            </button>
          )}
        </div>
      </div>
      <section ref={body} class="open-call" aria-label="Call" tabIndex={0}>
        {detail ? (
          <CallPage call={detail} />
        ) : (
          <>
            <h2 class="title">
              {row.tool || '(no name)'} <Result word={row.result} />
            </h2>
            <p>
              {RESULT_MEANINGS[row.result]} {row.cause && `Cause: ${row.cause}.`}
            </p>
            {row.text && <Plain label="Command or path" text={row.text} />}
            {row.errorLine && <Plain label="Error line" text={row.errorLine} />}
            <p class="quiet">
              {!isReport
                ? 'The rest of this call is no longer in the history.'
                : (row.text ?? row.errorLine)
                  ? 'To stay small, this report has the whole text only of the newest calls of each problem.'
                  : 'This report holds the text only of failures and their fixes.'}
            </p>
          </>
        )}
      </section>
    </div>
  );
}
