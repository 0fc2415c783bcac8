import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { projectWith } from '../support/install';
import { startUpstream } from '../support/upstream.mjs';

const SERVER = resolve('test/support/notes-server.mjs');
const KEY = `ghp_${'a1B2c3'.repeat(6)}`;
const BREAKING = {
  'rename-tool': 'no longer in the schema file',
  'remove-tool': 'no longer in the schema file',
  'rename-field': '"folder" is no longer in the schema',
  'remove-field': '"folder" is no longer in the schema',
  'add-bound': '"limit" must be at most 20',
  'add-length': '"title" must',
  'add-pattern': '"folder" must',
};

async function connect(options) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport(options));
  onTestFinished(() => client.close());
  const call = async (name, input) =>
    (await client.callTool({ name, arguments: input })).content[0].text;
  return { client, call };
}

test('from recording a zod server to a check that fails on each breaking change', async () => {
  const cwd = projectWith();
  const command = join(cwd, 'node_modules/.bin/toolmend');
  const env = { PATH: process.env.PATH, TOOLMEND_HOME: join(cwd, 'home') };
  const toolmend = (words, ...more) =>
    spawnSync(command, [...words.split(' '), ...more], { cwd, env, encoding: 'utf8' });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');

  const { client, call } = await connect({
    command,
    args: ['mcp', '--', 'node', SERVER],
    cwd,
    env,
  });
  for (let count = 0; count < 9; count++)
    expect(await call('search_notes', { tags: 'work' })).toBe('{"tags":["work"],"limit":10}');
  await call('search_notes', { tags: ['a'], folder: 'inbox', limit: 40 });
  await call('add_note', { title: `Use ${KEY}` });
  expect(await call('add_note', { name: 'Plan' })).toContain('"title" is required');
  await client.close();
  expect(toolmend('why').stdout).toMatch(/1 of 12 calls did not work[^]*add_note: bad arguments/);

  const linted = toolmend('lint --history --save tools.json -- node', SERVER);
  expect(linted.stdout).toMatch(
    /9 of 10 calls sent `tags` as a string[^]*No call has used `mode`[^]*2 tools: 0 errors/,
  );
  expect(linted.status).toBe(0);

  expect(toolmend('export --server notes --since 1h --output calls.jsonl').stderr).toContain(
    'Exported 12 calls',
  );
  expect(read('calls.jsonl')).not.toContain(KEY);
  expect(toolmend('lint tools.json --calls calls.jsonl').stdout).toContain('9 of 10 calls sent');
  expect(toolmend('lint tools.json').stdout).not.toContain('calls sent');

  function check(change, flags = '') {
    if (change) expect(toolmend('lint --save next.json -- node', SERVER, change).status).toBe(0);
    const { status, stdout } = toolmend(
      `replay calls.jsonl --schema next.json --fail-on-worse --junit report.xml${flags}`,
    );
    return {
      change,
      status,
      stdout,
      failures: Number(/failures="(\d+)"/.exec(read('report.xml'))[1]) > 0,
    };
  }
  const failing = (text) => ({ status: 1, failures: true, stdout: expect.stringContaining(text) });
  expect(check('harmless')).toMatchObject({ status: 0, failures: false });
  expect(check('', ' --baseline tools.json')).toMatchObject({ status: 0, failures: false });
  for (const [change, text] of Object.entries(BREAKING))
    expect(check(change)).toMatchObject(failing(text));
  expect(check('remove-unused')).toMatchObject({ status: 0 });
  expect(check('', ' --baseline tools.json')).toMatchObject(failing('"mode" was removed'));
  writeFileSync(join(cwd, 'next.json'), read('tools.json').replace('inputSchema', 'inputShema'));
  expect(check()).toMatchObject(failing('Is the key misspelt?'));
  expect(toolmend('lint next.json')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('"inputShema"'),
  });
  writeFileSync(join(cwd, 'next.json'), read('tools.json').replaceAll('inputSchema', 'inputShema'));
  expect(check()).toMatchObject(failing('12 now broken'));
  // A file that cannot be used must not leave the last run's report in place.
  for (const text of ['{"tools":[]}', '{"tools":']) {
    expect(check('harmless')).toMatchObject({ failures: false });
    writeFileSync(join(cwd, 'next.json'), text);
    expect(check()).toMatchObject({ status: 2, failures: true });
  }
});

test('the recipes in examples/ repair a call, and tell the model of one that they cannot', async () => {
  const cwd = projectWith('@modelcontextprotocol', 'zod', 'ai', '@ai-sdk');
  cpSync('examples', cwd, { recursive: true });
  const { client, call } = await connect({ command: 'node', args: ['mcp-server/server.mjs'], cwd });
  expect((await client.listTools()).tools[0].inputSchema.required).toEqual(['tags']);
  expect(await call('search_notes', { tags: 'work' })).toBe('Up to 10 notes with work');
  expect(await call('search_notes', { tags: [], limit: 99 })).toContain(
    '"limit" must be at most 50',
  );

  const upstream = await startUpstream(
    { calls: [['search_notes', '{}']] },
    { calls: [['search_notes', '{"tags":"work",}']] },
    { text: 'One note.' },
  );
  onTestFinished(upstream.close);
  const { stdout } = await promisify(execFile)('node', ['ai-sdk/agent.mjs', upstream.url, 'm'], {
    cwd,
  });
  expect(stdout).toBe('One note.\n');
  const results = upstream.requests.at(-1).body.messages.filter(({ role }) => role === 'tool');
  expect(results.map(({ content }) => content)).toEqual([
    expect.stringContaining('"tags" is required'),
    'Up to 10 notes with work',
  ]);
});
