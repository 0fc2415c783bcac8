import { expect, test } from 'vitest';
import { AGENTS } from '../support/real-agents';
import { runAgent } from './run-agent';

const error = { type: 'invalid_request_error', message: 'The field "seed" is not allowed.' };
const rejection = (response) =>
  response
    .writeHead(400, { 'content-type': 'application/json' })
    .end(JSON.stringify({ type: 'error', error }));

// opencode needs a later Node, and has its own test in opencode-database.test.ts.
test.each(AGENTS.filter(({ name }) => name !== 'opencode'))(
  "why says that $name's chat stopped on a rejected request",
  async ({ name, args, shell, key = 'command', more = '' }) => {
    const { toolmend } = await runAgent(name, args, [
      { calls: [[shell, `{"${key}":"ls"${more}}`]] },
      ...Array(9).fill(rejection),
    ]);
    const { stops } = JSON.parse((await toolmend('why', '--json')).stdout);
    expect(stops).toMatchObject([{ reason: 'request-rejected', count: 1 }]);
  },
);
