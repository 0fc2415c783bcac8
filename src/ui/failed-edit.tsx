import type { JSX } from 'preact';
import type { FailedEdit, Origin } from '../inspect/edits/failed-edits';
import { differencesText } from '../inspect/problem-words';
import { plural } from '../util/text';
import { Code } from './code';
import { CallLink, Section } from './parts';

export function FailedEditSection({ edit }: { edit: FailedEdit }): JSX.Element {
  const { title, wanted, nearest, matches, note } = edit;
  return (
    <Section title={matches ? `Found in ${plural(matches.count, 'place')}` : 'Text to replace'}>
      {title && <p class="quiet">{title}</p>}
      {nearest && <p>{differencesText(nearest)}</p>}
      {!matches && (
        <div class="comparison">
          <div>
            <p class="caption">The model looked for</p>
            <Code label="Text that the model looked for" pieces={wanted} />
          </div>
          {nearest && (
            <div>
              <p class="caption">
                Nearest text{nearest.line !== undefined && `, from line ${nearest.line}`}
              </p>
              <Code label="Nearest text" pieces={nearest.text} />
            </div>
          )}
        </div>
      )}
      {matches?.places.map(({ line, text }, at) => (
        <>
          <p class="caption">{line === undefined ? `Place ${at + 1}` : `Line ${line}`}</p>
          <Code label={`Place ${at + 1}`} pieces={text} />
        </>
      ))}
      {matches && matches.count > matches.places.length && (
        <p class="quiet">And {(matches.count - matches.places.length).toLocaleString()} more.</p>
      )}
      <From source={nearest ?? matches} />
      {note && <p class="quiet">{note}</p>}
    </Section>
  );
}

function From({ source }: { source: Origin | undefined }): JSX.Element | null {
  if (!source) return null;
  return (
    <p class="quiet">
      From {source.origin}. {source.id && <CallLink id={source.id}>Show that call</CallLink>}
    </p>
  );
}
