import { createContext, type ComponentChildren, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Status } from '../inspect/status';
import { STATUS_ICONS } from '../inspect/wording';
import { post } from './host';
import type { CallCommand } from './protocol';

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

/** An outcome is always an icon and a word, never a colour alone. */
export function StatusLabel({
  status,
  children,
}: {
  status: Status;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <span class={`status ${status}`}>
      <Icon name={STATUS_ICONS[status]} /> {children}
    </span>
  );
}

/** Says which model made a call and when, as far as that is known. */
export function provenance(model: string, time: string | undefined): string {
  return [model, time && new Date(time).toLocaleString()].filter(Boolean).join(' · ');
}

interface SectionProps {
  title: string;
  closed?: boolean;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, closed = false, actions, children }: SectionProps): JSX.Element {
  return (
    <section aria-label={title}>
      <details open={!closed}>
        <summary>
          <Icon name="chevron-right" />
          <h2>{title}</h2>
        </summary>
        {children}
      </details>
      {actions && <div class="section-actions">{actions}</div>}
    </section>
  );
}

interface CommandProps {
  id: string;
  command: CallCommand;
  icon: string;
  children: ComponentChildren;
}

export function CommandButton({ id, command, icon, children }: CommandProps): JSX.Element {
  return (
    <button onClick={() => post({ type: 'command', command, id })}>
      <Icon name={icon} /> {children}
    </button>
  );
}

/** How a link opens a call. The inspector does that in its own page. */
export const ShowCall = createContext((id: string): void =>
  post({ type: 'command', command: 'showCall', id }),
);

export function CallLink({
  id,
  children,
}: {
  id: string;
  children: ComponentChildren;
}): JSX.Element {
  const showCall = useContext(ShowCall);
  return (
    <button class="link" onClick={() => showCall(id)}>
      {children}
    </button>
  );
}

/** Lets a wide table scroll, by keyboard too, without the page doing so. */
export function Scroller({
  label,
  children,
}: {
  label: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label={label}>
      {children}
    </div>
  );
}
