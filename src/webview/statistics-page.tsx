import type { ComponentChildren, JSX } from 'preact';
import { STATUSES, type Filter } from '../history/filter';
import { OUTCOMES } from '../history/record';
import type { Breakdown, Figure, Statistics } from '../history/statistics';
import { percent, STATUS_NAMES } from '../history/wording';
import { post } from './host';
import { Scroller, Section, Status } from './parts';

export function StatisticsPage({
  statistics,
  canSwitch,
}: {
  statistics: Statistics;
  canSwitch: boolean;
}): JSX.Element {
  const { isDemo, total, models, tools, repairs, refusals, fields, retries } = statistics;
  return (
    <>
      <header>
        <h1>{isDemo ? 'Statistics of the demo' : 'Statistics'}</h1>
        {canSwitch && (
          <button class="link" onClick={() => post({ type: 'showStatistics', isDemo: !isDemo })}>
            {isDemo ? 'Show real calls instead' : "Show the demo's calls instead"}
          </button>
        )}
      </header>
      <div class="cards">
        <button onClick={() => post({ type: 'filter', filter: total.filter })}>
          <b>{total.count.toLocaleString()}</b> calls
        </button>
        {STATUSES.map((status) => (
          <button
            disabled={total.counts[status] === 0}
            onClick={() => post({ type: 'filter', filter: { ...total.filter, status } })}
          >
            <b>
              {total.counts[status].toLocaleString()}{' '}
              <small>{percent(total.counts[status], total.count)}</small>
            </b>
            <Status tone={status}>{STATUS_NAMES[status]}</Status>
          </button>
        ))}
      </div>
      {retries.count > 0 && (
        <p>
          After a refusal,{' '}
          <Link filter={retries.filter}>
            {retries.succeeded} of {retries.count} retries
          </Link>{' '}
          succeeded ({percent(retries.succeeded, retries.count)}).
        </p>
      )}
      <Breakdowns title="By model" heading="Model" rows={models} />
      <Breakdowns title="By tool" heading="Tool" rows={tools} />
      <div class="columns">
        <Figures title="Repairs" tone="repaired" rows={repairs} whole={total.count} />
        <Figures title="Refusals" tone="refused" rows={refusals} whole={total.count} />
        <Figures title="Fields that fail most" tone="failed" rows={fields} whole={total.count} />
      </div>
      <p class="quiet">
        A repaired call counts once for each kind of repair that it needed, a refused one once.
        Calls that were only watched count as Toolmend would have judged them.
      </p>
    </>
  );
}

function Link({ filter, children }: { filter: Filter; children: ComponentChildren }): JSX.Element {
  return (
    <button class="link" onClick={() => post({ type: 'filter', filter })}>
      {children}
    </button>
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
              <th>Outcomes</th>
              <th class="figure">Calls</th>
              {columns.map((status) => (
                <th class="figure">
                  <Status tone={status}>{status}</Status>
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
                    aria-label={OUTCOMES.map((it) => `${percent(counts[it], count)} ${it}`).join(
                      ', ',
                    )}
                  >
                    {OUTCOMES.map(
                      (it) =>
                        counts[it] > 0 && (
                          <span
                            class={it}
                            style={{ flexGrow: counts[it] }}
                            title={`${counts[it]} ${it}`}
                          />
                        ),
                    )}
                  </div>
                </td>
                <td class="figure">
                  <Link filter={filter}>{count.toLocaleString()}</Link>
                </td>
                {columns.map((status) => (
                  <td class="figure">
                    {counts[status] === 0 ? (
                      '–'
                    ) : (
                      <>
                        <Link filter={{ ...filter, status }}>
                          {counts[status].toLocaleString()}
                        </Link>{' '}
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
  tone,
  rows,
  whole,
}: {
  title: string;
  tone: string;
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
                <Link filter={filter}>{name}</Link>
              </th>
              <td>
                <div class="bar" aria-hidden="true">
                  <span class={tone} style={{ width: `${(100 * count) / largest.count}%` }} />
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
