import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { PAGES, type InspectorState } from '../../inspect/inspector/data';
import type { InspectorView } from '../../inspect/inspector/view';
import { RESULT_MEANINGS, RESULT_WORDS } from '../../inspect/results';
import { percent } from '../../util/quantities';
import { formatCount, plural } from '../../util/text';
import { keepForReload, post } from '../host';
import { Icon, ShowCall } from '../parts';
import type { InspectorPage, PLAIN_COMMANDS } from '../protocol';
import { Result } from './call-cells';
import { CallsPage, OpenCall } from './calls-page';
import { ChatsPage } from './chats-page';
import { FilterBar } from './filter-bar';
import { timeText } from './format';
import { NavigationContext, useNavigation, type Navigation } from './navigation';
import { ProblemsPage } from './problems-page';
import { TimelinePage } from './timeline-page';
import { TrendsPage } from './trends-page';

const NAMES = { problems: 'Problems', chats: 'Chats', trends: 'Trends', calls: 'Calls' };
/** A page with nothing open in it. */
const TOP = { chat: undefined, call: undefined, row: undefined };

export function Inspector({
  state: given,
  view,
  canSwitch,
  offersImport,
  isReport = false,
}: InspectorPage): JSX.Element {
  const [row, setRow] = useState(given.row);
  useEffect(() => setRow(given.row), [given.row, given.page, given.chat]);
  const state: InspectorState = { ...given, row };
  const navigation: Navigation = {
    state,
    isReport,
    go(change) {
      if ('row' in change) setRow(change.row);
      // A message is sent as JSON, which has no `undefined`.
      const json = JSON.stringify(change, (_, value: unknown) => value ?? null);
      post({ type: 'inspect', change: JSON.parse(json) as Record<string, unknown> });
    },
    select(id) {
      setRow(id);
      keepForReload({ ...state, row: id });
      post({ type: 'select', id });
    },
  };
  if (!view) return <Empty />;
  return (
    <NavigationContext.Provider value={navigation}>
      <ShowCall.Provider value={(call) => navigation.go({ call })}>
        <Header view={view} canSwitch={canSwitch} offersImport={offersImport} />
        <FilterBar choices={view.choices} now={view.now} />
        <div class="content">{contentOf(view)}</div>
      </ShowCall.Provider>
    </NavigationContext.Provider>
  );
}

function contentOf({ content, calls }: InspectorView): JSX.Element {
  if (content.page === 'call') return <OpenCall key={content.row.id} {...content} />;
  if (content.page === 'timeline') return <TimelinePage key={content.chat.id} {...content} />;
  if (calls === 0) return <p class="nothing">No call matches the filter.</p>;
  switch (content.page) {
    case 'problems':
      return <ProblemsPage {...content} />;
    case 'chats':
      return <ChatsPage {...content} />;
    case 'trends':
      return <TrendsPage {...content} />;
    case 'calls':
      return <CallsPage {...content} />;
  }
}

function Run({
  command,
  children,
}: {
  command: (typeof PLAIN_COMMANDS)[number];
  children: string;
}): JSX.Element {
  return (
    <button class="button" onClick={() => post({ type: 'run', command })}>
      {children}
    </button>
  );
}

function Empty(): JSX.Element {
  return (
    <div class="nothing">
      <h1>There are no calls yet</h1>
      <p>
        The calls of agents that work in this folder appear here by themselves. To start with their
        earlier work, import their logs.
      </p>
      <p class="buttons">
        <Run command="importFound">Import the Logs on This Machine</Run>
        <Run command="import">Import a File or Folder…</Run>
        <Run command="runDemo">Run Demo</Run>
      </p>
    </div>
  );
}

function Header({
  view,
  canSwitch,
  offersImport,
}: {
  view: InspectorView;
  canSwitch: boolean | undefined;
  offersImport: boolean | undefined;
}): JSX.Element {
  const { state, go, showCalls, isReport } = useNavigation();
  const { calls, chats, results, now } = view;
  const { failed = 0, unknown = 0 } = results;
  const headline =
    failed > 0
      ? `${formatCount(failed)} of ${plural(calls, 'call')} failed`
      : `No failure ${unknown > 0 ? 'is known ' : ''}in ${plural(calls, 'call')}`;
  return (
    <>
      <header>
        <h1>
          {state.isDemo && 'Demo: '}
          {headline}
        </h1>
        <span class="quiet">
          {[failed > 0 && percent(failed, calls), chats > 0 && `in ${plural(chats, 'chat')}`]
            .filter(Boolean)
            .join(', ')}
        </span>
        <div class="results" role="group" aria-label="What became of the calls">
          {RESULT_WORDS.filter((it) => results[it]).map((word) => (
            <button title={RESULT_MEANINGS[word]} onClick={() => showCalls({ result: word })}>
              {formatCount(results[word] ?? 0)} <Result word={word} />
            </button>
          ))}
        </div>
      </header>
      {isReport && (
        <p class="quiet about">
          <Icon name="shield" /> A Toolmend report of {timeText(now)}. It holds the text only of
          failures and their fixes, with keys and tokens masked.
        </p>
      )}
      {offersImport && (
        <p class="about">
          <Icon name="info" /> This machine has older logs, which are not counted here.{' '}
          <Run command="importFound">Import Them</Run>
        </p>
      )}
      <nav aria-label="Pages">
        {PAGES.map((page) => (
          <button
            class="tab"
            aria-current={page === state.page ? 'page' : undefined}
            onClick={() => go({ page, ...TOP })}
          >
            {NAMES[page]}
          </button>
        ))}
        {!isReport && (
          <span class="buttons">
            {canSwitch && (
              <button
                class="link"
                onClick={() =>
                  go({
                    page: 'problems',
                    filter: undefined,
                    problem: undefined,
                    ...TOP,
                    isDemo: !state.isDemo,
                  })
                }
              >
                {state.isDemo ? 'Show real calls' : 'Show the demo'}
              </button>
            )}
            <Run command="setUpHints">Set Up Hints…</Run>
            <Run command="saveReport">Save Report…</Run>
          </span>
        )}
      </nav>
    </>
  );
}
