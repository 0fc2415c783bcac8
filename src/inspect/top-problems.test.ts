import { expect, test } from 'vitest';
import { topProblems } from './top-problems';

let count = 0;
const call = (tool, cause, facts) => ({
  id: `${++count}`,
  time: count,
  request: `${count}`,
  retry: 0,
  tool,
  cause,
  outcome: 'valid',
  fate: cause ? 'failed' : 'ran',
  ...facts,
});

test("groups failures by tool and cause, most expensive first, and shares a reply's cost", () => {
  const reply = {
    request: 'r',
    cost: { inputTokens: 9000, outputTokens: 1000, milliseconds: 4000 },
  };
  const cheap = { cost: { inputTokens: 100 } };
  const calls = [
    call('read', 'path-not-found', cheap),
    call('read', 'path-not-found', cheap),
    call('edit', 'edit-not-found', reply),
    call('read', undefined, reply),
    call('edit', undefined, { outcome: 'refused', fate: 'withheld' }),
    call('run', 'declined', { fate: 'declined' }),
  ];
  expect(topProblems(calls)).toMatchObject([
    { tool: 'edit', reason: 'edit-not-found', count: 1, tokens: 5000, milliseconds: 2000 },
    { tool: 'edit', reason: 'refused', count: 1, tokens: undefined, withTokens: 0 },
    {
      tool: 'read',
      reason: 'path-not-found',
      count: 2,
      tokens: 200,
      milliseconds: undefined,
      example: calls[1].id,
    },
  ]);
});
