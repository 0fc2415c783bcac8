import type { ComponentChildren, JSX } from 'preact';
import { TONE_ICONS, type Tone } from '../history/wording';
import { post } from './host';
import type { CallCommand } from './protocol';

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

/** An outcome is always an icon and a word, never a colour alone. */
export function Status({
  tone,
  children,
}: {
  tone: Tone;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <span class={`status ${tone}`}>
      <Icon name={TONE_ICONS[tone]} /> {children}
    </span>
  );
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
