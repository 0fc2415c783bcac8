import type { JSX } from 'preact';
import type { NextView } from '../inspect/next';
import { Code } from './code';

export function FixDiff({ failed, worked }: NonNullable<NextView['fix']>): JSX.Element {
  return (
    <div class="comparison">
      <div>
        <p class="caption">Failed</p>
        <Code label="What failed" pieces={failed} />
      </div>
      <div>
        <p class="caption">Worked</p>
        <Code label="What worked" pieces={worked} />
      </div>
    </div>
  );
}
