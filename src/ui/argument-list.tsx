import type { JSX } from 'preact';
import type { ArgumentFields } from '../inspect/argument-fields';
import { Code, Inline } from './code';
import { Section } from './parts';

export function ArgumentList({ fields, hasMore, isRepaired }: ArgumentFields): JSX.Element {
  return (
    <Section title={isRepaired ? 'Arguments, as repaired' : 'Arguments'}>
      {fields.length === 0 ? (
        <p class="quiet">None.</p>
      ) : (
        <dl class="fields">
          {fields.map(({ name, value, isBlock }) => (
            <div class={isBlock ? undefined : 'short'}>
              <dt class="quiet">{name}</dt>
              <dd>
                {isBlock ? (
                  <Code label={`Value of ${name}`} pieces={value} />
                ) : (
                  <Inline text={value[0]?.text ?? ''} />
                )}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {hasMore && <p class="quiet">The raw arguments have more fields.</p>}
    </Section>
  );
}
