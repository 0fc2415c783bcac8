import type { JSX } from 'preact';
import { FindingsView } from './findings-view';
import { CommandButton, Status } from './parts';
import type { ReplayResult } from './protocol';

export function ReplayPage({ replay }: { replay: ReplayResult }): JSX.Element {
  const { id, tool, schemaName, was, findings, error } = replay;
  return (
    <>
      <h1>Replay of {tool}</h1>
      <p class="verdict" role="status">
        {findings ? (
          <>
            Was <Status tone={was}>{was}</Status>, now{' '}
            <Status tone={findings.outcome}>
              <b>{findings.outcome}</b>
            </Status>
          </>
        ) : (
          <Status tone="failed">The schema cannot be read. {error}</Status>
        )}
      </p>
      <p class="quiet">Against {schemaName}. Nothing is run.</p>
      <div class="toolbar">
        <CommandButton id={id} command="showCall" icon="arrow-left">
          Recorded Call
        </CommandButton>
        {findings && findings.outcome !== 'refused' && (
          <CommandButton id={id} command="runTool" icon="play">
            Run Tool…
          </CommandButton>
        )}
      </div>
      {findings && <FindingsView findings={findings} wasSent={false} />}
    </>
  );
}
