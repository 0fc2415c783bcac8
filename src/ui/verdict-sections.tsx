import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { VerdictView } from '../inspect/verdict-view';
import { Code, Plain } from './code';
import { Icon, Section } from './parts';
import type { Part } from './protocol';

interface Props {
  verdict: VerdictView;
  /** False where the model never saw the retry message. */
  wasSent: boolean;
  /** True if the raw text starts folded, because the page already shows the arguments readably. */
  isRawFolded?: boolean;
  actionsFor?: (part: Part) => ComponentChildren;
  /** Shown between the verdict's parts and the schema. */
  children?: ComponentChildren;
}

/** A verdict's changes or problems, as both a call and a replay show them. */
export function VerdictSections({
  verdict,
  wasSent,
  isRawFolded = false,
  actionsFor,
  children,
}: Props): JSX.Element {
  const { repairs, problems, defect, retryMessage, strictErrors, schema } = verdict;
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
  const title = repairs.length > 0 ? 'Changes' : problems.length > 0 ? 'Problems' : 'Raw arguments';
  const isMarked = schema?.some(({ problem }) => problem !== undefined) ?? false;
  const isDiffFolded = isRawFolded && repairs.length > 0;
  const code = (
    <Code
      label={repairs.length > 0 ? 'Diff from the raw to the repaired arguments' : 'Raw arguments'}
      pieces={verdict.arguments}
      reasons={reasons}
      active={active}
      lacking={defect ? 'cut here' : 'missing'}
    />
  );

  return (
    <>
      <Section
        title={title}
        closed={isRawFolded && reasons.length === 0}
        actions={actionsFor?.(repairs.length > 0 ? 'input' : 'raw')}
      >
        {!isDiffFolded && code}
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
        {verdict.unlistedRepairs > 0 && (
          <p class="quiet">And {verdict.unlistedRepairs.toLocaleString()} more repairs.</p>
        )}
        {isDiffFolded && (
          <details>
            <summary class="link">
              <Icon name="chevron-right" /> Character diff
            </summary>
            {code}
          </details>
        )}
      </Section>
      {retryMessage && (
        <Section
          title={wasSent ? 'What the model was told' : 'What the model would be told'}
          actions={actionsFor?.('retryMessage')}
        >
          <Plain label="Retry message" text={retryMessage} />
        </Section>
      )}
      {strictErrors.length > 0 && (
        <Section title="Would fail a strict check">
          <ul class="errors">
            {strictErrors.map((message) => (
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

/** Lists a verdict's warnings, worded as suspicions rather than facts. */
export function Warnings({ warnings }: Pick<VerdictView, 'warnings'>): JSX.Element | null {
  if (warnings.length === 0) return null;
  return (
    <Section title="Looks damaged">
      <ul class="warnings">
        {warnings.map(({ kind, message }) => (
          <li>
            {message} <span class="kind">{kind}</span>
          </li>
        ))}
      </ul>
      <p class="quiet">This is a guess, so Toolmend changes nothing for it.</p>
    </Section>
  );
}
