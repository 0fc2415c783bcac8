import type { JSX } from 'preact';
import { nameOf } from '../inspect/filter';
import type { LessonView } from '../inspect/lesson-view';
import type { Breakdown, Figure, Statistics } from '../inspect/statistics';
import { RESULTS, STATUSES, type Status } from '../inspect/status';
import { STATUS_NAMES } from '../inspect/wording';
import { OUTCOMES } from '../model/call';
import { percent } from '../util/quantities';
import { plural } from '../util/text';
import { post } from './host';
import { FilterLink, Scroller, Section, StatusLabel } from './parts';
import { TopProblems } from './top-problems';

export function StatisticsPage({
  statistics,
  canSwitch,
  lessons,
}: {
  lessons: readonly LessonView[];
  statistics: Statistics;
  canSwitch: boolean;
}): JSX.Element {
  const { isDemo, total, models, tools, repairs, refusals, fields, retries } = statistics;
  const { problems, saved, endpoints, warnings } = statistics;
  const sources = statistics.sources.map((it) => ({ ...it, name: nameOf('source', it.name) }));
  return (
    <div class="statistics">
      <header>
        <h1>{isDemo ? 'Statistics of the demo' : 'Statistics'}</h1>
        {canSwitch && (
          <button class="link" onClick={() => post({ type: 'showStatistics', isDemo: !isDemo })}>
            {isDemo ? 'Show real calls instead' : "Show the demo's calls instead"}
          </button>
        )}
      </header>
      <TopProblems problems={problems} stops={statistics.stops} lessons={lessons} />
      <p class="headline">
        Toolmend saved <FilterLink filter={saved.filter}>{plural(saved.count, 'call')}</FilterLink>.
      </p>
      <p class="quiet">
        A call counts as saved if it is known to have run after Toolmend repaired it or asked the
        model again.
      </p>
      <Section title="What happened">
        <div class="cards">
          <button onClick={() => post({ type: 'filter', filter: total.filter })}>
            <b>{total.count.toLocaleString()}</b> calls
          </button>
          <Cards statuses={RESULTS} total={total} />
        </div>
      </Section>
      <Section title="Against the schema">
        <div class="cards">
          <Cards statuses={[...OUTCOMES, 'suspect']} total={total} />
        </div>
      </Section>
      {retries.count > 0 && (
        <p>
          After a refusal,{' '}
          <FilterLink filter={retries.succeededFilter}>
            {retries.succeeded.toLocaleString()}
          </FilterLink>{' '}
          of{' '}
          <FilterLink filter={retries.filter}>{retries.count.toLocaleString()} retries</FilterLink>{' '}
          were accepted ({percent(retries.succeeded, retries.count)}).
        </p>
      )}
      <Breakdowns title="By model" heading="Model" rows={models} />
      <Breakdowns title="By tool" heading="Tool" rows={tools} />
      {endpoints.length > 0 && (
        <Breakdowns title="By endpoint" heading="Endpoint" rows={endpoints} />
      )}
      {sources.length > 1 && <Breakdowns title="By source" heading="Source" rows={sources} />}
      <div class="columns">
        <Figures title="Repairs" status="repaired" rows={repairs} whole={total.count} />
        <Figures title="Refusals" status="refused" rows={refusals} whole={total.count} />
        <Figures title="Warnings" status="suspect" rows={warnings} whole={total.count} />
        <Figures title="Fields that fail most" status="failed" rows={fields} whole={total.count} />
      </div>
      <p class="quiet">
        A repaired call counts once for each kind of repair that it needed, a refused one once.
        Calls that were only watched count as Toolmend would have judged them.
      </p>
    </div>
  );
}

function Cards({
  statuses,
  total,
}: {
  statuses: readonly Status[];
  total: Breakdown;
}): JSX.Element {
  return (
    <>
      {statuses.map((status) => (
        <button
          disabled={total.counts[status] === 0}
          onClick={() => post({ type: 'filter', filter: { ...total.filter, status } })}
        >
          <b>
            {total.counts[status].toLocaleString()}{' '}
            <small>{percent(total.counts[status], total.count)}</small>
          </b>
          <StatusLabel status={status}>{STATUS_NAMES[status]}</StatusLabel>
        </button>
      ))}
    </>
  );
}

function Breakdowns({
  title,
  heading,
  rows,
}: {
  title: string;
  heading: string;
  rows: readonly Breakdown[];
}): JSX.Element {
  const columns = STATUSES.filter((status) => rows.some(({ counts }) => counts[status] > 0));
  return (
    <Section title={title}>
      <Scroller label={`Calls ${title.toLowerCase()}`}>
        <table>
          <thead>
            <tr>
              <th>{heading}</th>
              <th>What happened</th>
              <th class="figure">Calls</th>
              {columns.map((status) => (
                <th class="figure">
                  <StatusLabel status={status}>{status}</StatusLabel>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name, count, counts, filter }) => (
              <tr>
                <th scope="row">{name || 'unknown'}</th>
                <td>
                  <div
                    class="bar"
                    role="img"
                    aria-label={RESULTS.map(
                      (it) => `${percent(counts[it], count)} ${STATUS_NAMES[it]}`,
                    ).join(', ')}
                  >
                    {RESULTS.map(
                      (it) =>
                        counts[it] > 0 && (
                          <span
                            class={it}
                            style={{ flexGrow: counts[it] }}
                            title={`${counts[it]} ${STATUS_NAMES[it]}`}
                          />
                        ),
                    )}
                  </div>
                </td>
                <td class="figure">
                  <FilterLink filter={filter}>{count.toLocaleString()}</FilterLink>
                </td>
                {columns.map((status) => (
                  <td class="figure">
                    {counts[status] === 0 ? (
                      '–'
                    ) : (
                      <>
                        <FilterLink filter={{ ...filter, status }}>
                          {counts[status].toLocaleString()}
                        </FilterLink>{' '}
                        <span class="quiet share">{percent(counts[status], count)}</span>
                      </>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Section>
  );
}

function Figures({
  title,
  status,
  rows,
  whole,
}: {
  title: string;
  status: string;
  rows: readonly Figure[];
  whole: number;
}): JSX.Element | null {
  const [largest] = rows;
  if (!largest) return null;
  return (
    <Section title={title}>
      <table>
        <tbody>
          {rows.map(({ name, count, filter }) => (
            <tr>
              <th scope="row">
                <FilterLink filter={filter}>{name}</FilterLink>
              </th>
              <td>
                <div class="bar" aria-hidden="true">
                  <span class={status} style={{ width: `${(100 * count) / largest.count}%` }} />
                </div>
              </td>
              <td class="figure">
                {count.toLocaleString()} <span class="quiet share">{percent(count, whole)}</span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
