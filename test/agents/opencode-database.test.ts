import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { environmentFor, programs } from '../support/real-agents';
import { temporaryFolder } from '../support/records';
import { runAgent } from './run-agent';

const error = { type: 'invalid_request_error', message: 'The field "seed" is not allowed.' };
const rejection = (response) =>
  response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));

test("why reads opencode's database, with a failed call and a rejected request", async () => {
  const database = { OPENCODE_DB: join(temporaryFolder(), 'chats') };
  const replies = [{ calls: [['read', '{"filePath":"missing.js"}']] }, ...Array(9).fill(rejection)];
  const { cwd } = await runAgent('opencode', ['run', 'Go.'], replies, undefined, database);
  // Node 20 has no SQLite. The home is new, so that the gateway's own records are not found.
  const { stdout } = await promisify(execFile)(
    programs.node,
    [join(root, 'dist/cli.cjs'), 'why', '--json'],
    {
      cwd,
      env: { ...environmentFor(temporaryFolder()), ...database },
    },
  ).catch((failure) => failure);
  expect(JSON.parse(stdout)).toMatchObject({
    calls: 1,
    problems: [{ cause: 'path-not-found', example: { agent: 'opencode' } }],
    stops: [{ reason: 'request-rejected', count: 1 }],
  });
});
