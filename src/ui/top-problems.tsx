import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { REASONS } from '../inspect/causes';
import { nameOf } from '../inspect/filter';
import type { Statistics } from '../inspect/statistics';
import type { TopProblem } from '../inspect/top-problems';
import { formatDuration } from '../util/quantities';
import { plural } from '../util/text';
import { CallLink, FilterLink, Section } from './parts';

const FIRST_SHOWN = 5;

export function TopProblems({ problems }: Pick<Statistics, 'problems'>): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? problems : problems.slice(0, FIRST_SHOWN);
  return (
    <Section title="Top problems">
      {problems.length === 0 ? (
        <p>No call is known to have failed.</p>
      ) : (
        <ol class="problems">
          {shown.map((it) => (
            <li>
              <p class="problem">
                <span>
                  <b>{REASONS[it.reason].name}</b> · {nameOf('tool', it.tool)}
                </span>
                <span>
                  <FilterLink filter={it.filter}>{plural(it.count, 'call')}</FilterLink>
                  {costOf(it)}
                </span>
              </p>
              <p class="quiet">
                {REASONS[it.reason].advice} <CallLink id={it.example}>Show the latest</CallLink>
              </p>
            </li>
          ))}
        </ol>
      )}
      {shown.length < problems.length && (
        <p>
          <button class="link" onClick={() => setShowsAll(true)}>
            Show all {problems.length.toLocaleString()} problems
          </button>
        </p>
      )}
      {problems.some((it) => costOf(it) !== '') && (
        <p class="quiet">
          Tokens and time are those of the model's replies that made the calls, where the source
          gives them. A reply's cost is shared among its calls.
        </p>
      )}
    </Section>
  );
}

function costOf({ count, tokens, withTokens, milliseconds }: TopProblem): string {
  const covered = withTokens < count ? ` for ${withTokens.toLocaleString()} of them` : '';
  return [
    tokens === undefined ? '' : ` · ${tokens.toLocaleString()} tokens${covered}`,
    milliseconds === undefined ? '' : ` · ${formatDuration(milliseconds)}`,
  ].join('');
}
