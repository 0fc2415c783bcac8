import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/records';
import { toolmend } from './start';

const text = { type: 'string' };
const TOOL = {
  name: 'due',
  inputSchema: { type: 'object', properties: { date: text, owner: text } },
  outputSchema: { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] },
};
// The official SDK's server would not send a result that breaks its schema.
const SERVER = `require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const date = params?.arguments?.date;
  const said = (text, more) => ({ content: [{ type: 'text', text }], ...more });
  const result =
    method === 'tools/list' ? { tools: [${JSON.stringify(TOOL)}] }
    : date === 'all' ? said('x'.repeat(50000), { structuredContent: { count: 1 } })
    : date === '2026' ? said('Found.', { structuredContent: { count: '1' } })
    : date === '2025' ? said('Found.', { structuredContent: { count: 1 } })
    : said('Cannot read ' + date, { isError: true });
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

async function findingsAfter(dates) {
  const proxy = toolmend(['mcp', '--', process.execPath, '-e', SERVER]);
  const calls = dates.map((date, id) => ({
    jsonrpc: '2.0',
    id,
    method: 'tools/call',
    params: { name: 'due', arguments: { date, owner: 'ann' } },
  }));
  proxy.child.stdin.end(calls.map((it) => `${JSON.stringify(it)}\n`).join(''));
  await proxy.ended;
  const file = join(temporaryFolder(), 'tools.json');
  writeFileSync(file, JSON.stringify([TOOL]));
  const { stdout } = await toolmend(['lint', file, '--history', '--json'], {
    TOOLMEND_HOME: proxy.home,
  }).ended;
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((it) => JSON.parse(it));
}

test("lint reports what a server's recorded answers show", async () => {
  expect(
    await findingsAfter(['today', 'tomorrow', 'next week', '2026', 'all', '2025']),
  ).toMatchObject([
    { rule: 'rejected-values', path: 'date', message: expect.stringContaining('3 of 6 calls') },
    { rule: 'output-schema', path: 'count', message: expect.stringContaining('1 of 6 results') },
    { rule: 'large-result', message: expect.stringContaining('50,000') },
  ]);
});

test('sound answers, and a rejection or two, give no finding', async () => {
  expect(await findingsAfter(['today', 'tomorrow', '2025'])).toEqual([]);
});
