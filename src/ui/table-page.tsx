import type { JSX } from 'preact';
import { post } from './host';
import { provenance, Scroller, StatusLabel } from './parts';
import type { ReplayRow, ReplayTable } from './protocol';

export function TablePage({ table }: { table: ReplayTable }): JSX.Element {
  const { tool, schemaName, summary, rows, notes, error } = table;
  return (
    <>
      <h1>All calls of {tool}</h1>
      <p class="headline" role="status">
        {error ? (
          <StatusLabel status="failed">The schema cannot be read. {error}</StatusLabel>
        ) : (
          summary
        )}
      </p>
      <p class="quiet">
        Against {schemaName}. Nothing is run. {notes.join(' ')}
      </p>
      {rows.length > 0 && (
        <Scroller label="Replayed calls">
          <table class="replays">
            <thead>
              <tr>
                <th>Was</th>
                <th>Now</th>
                <th>Call</th>
              </tr>
            </thead>
            <tbody>
              {rows.map(({ id, time, model, preview, was, now, change, why }) => (
                <tr
                  key={id}
                  class={change === 'unchanged' ? undefined : 'changed'}
                  onClick={() => post({ type: 'openRow', id })}
                >
                  <td>
                    <StatusLabel status={was}>{was}</StatusLabel>
                  </td>
                  <td>
                    <NowLabel now={now} change={change} />
                  </td>
                  <td>
                    <button class="link arguments">{preview || '(no text)'}</button>
                    {why && <div>{why}</div>}
                    <div class="quiet">{provenance(model, time)}</div>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      )}
    </>
  );
}

function NowLabel({ now, change }: Pick<ReplayRow, 'now' | 'change'>): JSX.Element {
  if (change === 'now broken') return <StatusLabel status="failed">broken</StatusLabel>;
  return <StatusLabel status={now}>{change === 'repaired differently' ? change : now}</StatusLabel>;
}
