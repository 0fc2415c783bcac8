import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Findings } from '../history/findings';
import { Code, Plain } from './code';
import { Section } from './parts';
import type { Part } from './protocol';

interface Props {
  findings: Findings;
  /** False where the model never saw the retry message. */
  wasSent: boolean;
  actionsFor?: (part: Part) => ComponentChildren;
  /** Shown between the verdict's parts and the schema. */
  children?: ComponentChildren;
}

/** A verdict's changes or problems, as both a call and a replay show them. */
export function FindingsView({ findings, wasSent, actionsFor, children }: Props): JSX.Element {
  const { repairs, problems, defect, retryMessage, strictObjections, schema } = findings;
  const [active, setActive] = useState<number>();
  const reasons = repairs.length > 0 ? repairs.map((it) => `${it.kind}: ${it.reason}`) : problems;
  const entry = (index: number, content: ComponentChildren): JSX.Element => (
    <li
      tabIndex={0}
      onMouseEnter={() => setActive(index)}
      onMouseLeave={() => setActive(undefined)}
      onFocus={() => setActive(index)}
      onBlur={() => setActive(undefined)}
    >
      <span class="number">{index + 1}</span>
      <div>{content}</div>
    </li>
  );
  const title = repairs.length > 0 ? 'Changes' : problems.length > 0 ? 'Problems' : 'Arguments';
  const isMarked = schema?.some(({ problem }) => problem !== undefined) ?? false;

  return (
    <>
      <Section title={title} actions={actionsFor?.(repairs.length > 0 ? 'input' : 'raw')}>
        <Code
          label={
            repairs.length > 0 ? 'Diff from the raw to the repaired arguments' : 'Raw arguments'
          }
          pieces={findings.arguments}
          reasons={reasons}
          active={active}
          lacking={defect ? 'cut here' : 'missing'}
        />
        {reasons.length > 0 && (
          <ol class="reasons" aria-label={repairs.length > 0 ? 'Repairs' : 'Problems'}>
            {repairs.map(({ kind, path, reason }, index) =>
              entry(
                index,
                <>
                  {path && <code>{path}</code>} {reason} <span class="kind">{kind}</span>
                </>,
              ),
            )}
            {problems.map((message, index) =>
              entry(
                index,
                <>
                  {message} {defect && <span class="kind">{defect}</span>}
                </>,
              ),
            )}
          </ol>
        )}
        {findings.unlistedRepairs > 0 && (
          <p class="quiet">And {findings.unlistedRepairs.toLocaleString()} more repairs.</p>
        )}
        {findings.reason && <p class="quiet">{findings.reason}</p>}
      </Section>
      {retryMessage && (
        <Section
          title={wasSent ? 'What the model was told' : 'What the model would be told'}
          actions={actionsFor?.('retryMessage')}
        >
          <Plain label="Retry message" text={retryMessage} />
        </Section>
      )}
      {strictObjections.length > 0 && (
        <Section title="Strict mode objects">
          <ul class="objections">
            {strictObjections.map((message) => (
              <li>{message}</li>
            ))}
          </ul>
          <p class="quiet">Copilot's agent enforces the whole schema, so it rejects such a call.</p>
        </Section>
      )}
      {children}
      {schema && (
        <Section title="Schema" closed={!isMarked} actions={actionsFor?.('schema')}>
          <Code label="Input schema" pieces={schema} reasons={problems} active={active} />
        </Section>
      )}
    </>
  );
}
