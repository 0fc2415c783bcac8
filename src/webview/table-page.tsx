import type { JSX } from 'preact';
import { post } from './host';
import { Scroller, Status } from './parts';
import type { ReplayTable } from './protocol';

export function TablePage({ table }: { table: ReplayTable }): JSX.Element {
  const { tool, schemaName, summary, rows, notes, error } = table;
  return (
    <>
      <h1>All calls of {tool}</h1>
      <p class="headline" role="status">
        {error ? <Status tone="failed">The schema cannot be read. {error}</Status> : summary}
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
              {rows.map(({ id, time, model, preview, was, now, shift, why }) => (
                <tr
                  key={id}
                  class={shift === 'unchanged' ? undefined : 'changed'}
                  onClick={() => post({ type: 'openRow', id })}
                >
                  <td>
                    <Status tone={was}>{was}</Status>
                  </td>
                  <td>
                    <Status tone={now}>{shift === 'repaired differently' ? shift : now}</Status>
                  </td>
                  <td>
                    <button class="link arguments">{preview || '(no text)'}</button>
                    {why && <div>{why}</div>}
                    <div class="quiet">
                      {model} · {new Date(time).toLocaleString()}
                    </div>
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
