import type { JSX } from 'preact';
import type { Checks, Figure } from '../../inspect/checks';
import { formatCount, plural } from '../../util/text';
import { useNavigation } from './navigation';

/** Shows the results of the schema checks. It renders nothing if all arguments were valid. */
export function ChecksSection({
  saved,
  retries,
  repairs,
  refusals,
  warnings,
  fields,
}: Checks): JSX.Element | null {
  const { showCalls } = useNavigation();
  const tables = Object.entries({
    'Repairs that were needed': repairs,
    'What could not be repaired': refusals,
    Warnings: warnings,
    'Fields that fail most': fields,
  }).filter(([, rows]) => rows.length > 0);
  const link = ({ filter }: Pick<Figure, 'filter'>, text: string): JSX.Element => (
    <button class="link" onClick={() => showCalls(filter)}>
      {text}
    </button>
  );
  if (tables.length === 0) return null;
  return (
    <>
      <h2 class="title">Arguments that did not fit their tool</h2>
      {saved.count > 0 && (
        <p>
          {link(saved, plural(saved.count, 'call'))} ran after Toolmend had made a repair or had
          asked the model again.
        </p>
      )}
      {retries.count > 0 && (
        <p>
          Of{' '}
          {link(retries, retries.count === 1 ? '1 retry' : `${formatCount(retries.count)} retries`)}
          , {link({ filter: retries.succeededFilter }, formatCount(retries.succeeded))} had
          arguments that fit.
        </p>
      )}
      <div class="columns">
        {tables.map(([title, rows]) => (
          <table>
            <thead>
              <tr>
                <th scope="col">{title}</th>
                <th scope="col" class="figure">
                  Calls
                </th>
              </tr>
            </thead>
            <tbody>
              {rows.map((it) => (
                <tr>
                  <th scope="row">{link(it, it.name)}</th>
                  <td class="figure">{formatCount(it.count)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
    </>
  );
}
