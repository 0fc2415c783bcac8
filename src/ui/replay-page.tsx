import type { JSX } from 'preact';
import type { Status } from '../inspect/status';
import type { VerdictView } from '../inspect/verdict-view';
import { CommandButton, provenance, StatusLabel } from './parts';
import type { ReplayResult } from './protocol';
import { VerdictSections, Warnings } from './verdict-sections';

export function ReplayPage({ replay }: { replay: ReplayResult }): JSX.Element {
  const { id, tool, model, time, argumentsName, schemaName, was, verdict, breaks, error } = replay;
  return (
    <>
      <h1>Replay of {tool}</h1>
      <p class="verdict" role="status">
        {verdict ? (
          <>
            Was <StatusLabel status={was}>{was}</StatusLabel>, now{' '}
            <StatusLabel status={breaks.length > 0 ? 'failed' : statusOf(verdict)}>
              <b>{breaks.length > 0 ? 'broken' : verdict.outcome}</b>
            </StatusLabel>
          </>
        ) : (
          <StatusLabel status="failed">The schema cannot be read. {error}</StatusLabel>
        )}
      </p>
      {breaks.map((message) => (
        <p>{message}</p>
      ))}
      <p class="quiet">{provenance(model, time)}</p>
      <p class="quiet">
        {argumentsName ?? 'The recorded arguments'} against {schemaName}. Nothing is run.
      </p>
      <div class="toolbar">
        <CommandButton id={id} command="showCall" icon="arrow-left">
          Recorded Call
        </CommandButton>
        {verdict && verdict.outcome !== 'refused' && (
          <CommandButton id={id} command="runTool" icon="play">
            Run Tool…
          </CommandButton>
        )}
      </div>
      {verdict?.reason && <p class="quiet">{verdict.reason}</p>}
      {verdict && <Warnings warnings={verdict.warnings} />}
      {verdict && <VerdictSections verdict={verdict} wasSent={false} />}
    </>
  );
}

function statusOf({ warnings, outcome }: VerdictView): Status {
  return warnings.length > 0 ? 'suspect' : outcome;
}
