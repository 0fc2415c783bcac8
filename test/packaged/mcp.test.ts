import { Client as NewClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as NewTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CreateMessageRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { nodeBin } from '../../scripts/run.mjs';
import { temporaryFolder } from '../support/records';

const cli = resolve('dist/cli.cjs');
const NOTES = resolve('test/support/notes-server.mjs');
const official = (name) => nodeBin(`@modelcontextprotocol/server-${name}`, `mcp-server-${name}`);
let folder;
let env;

beforeEach(() => {
  folder = realpathSync(temporaryFolder());
  env = { TOOLMEND_HOME: join(folder, 'home'), MEMORY_FILE_PATH: join(folder, 'memory.jsonl') };
});

const proxied = (server, flags = []) => [cli, 'mcp', ...flags, '--', process.execPath, ...server];
const toolmend = (args, input) =>
  spawnSync(process.execPath, args, { cwd: folder, env, input, maxBuffer: 1e8 });

async function connect(
  args,
  client = new Client({ name: 'test', version: '1' }),
  Transport = StdioClientTransport,
) {
  await client.connect(
    new Transport({ command: process.execPath, args, env, cwd: folder, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  return client;
}

async function recorded(client) {
  await client.close();
  const lines = String(toolmend([cli, 'export', '--no-mask']).stdout)
    .split('\n')
    .filter(Boolean);
  return lines.map((it) => JSON.parse(it)).filter(({ type }) => type === 'call');
}

test('the filesystem server gets repaired calls, and each is recorded with its result', async () => {
  const path = join(folder, 'a.txt');
  writeFileSync(path, 'one\ntwo\n');
  const client = await connect(proxied([official('filesystem'), folder]));
  const call = (name, input) => client.callTool({ name, arguments: input });
  expect((await call('read_text_file', { path, head: '1', tail: null })).content[0].text).toBe(
    'one',
  );
  await call('edit_file', { path, edits: '[{"oldText":"one","newText":"1"}]' });
  await call('edit_file', { path, edits: [{ oldText: 'two', newText: '2' }], dry_run: true });
  expect(readFileSync(path, 'utf8')).toBe('1\n2\n');
  expect(await call('write_file', { path })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('"content" is required') }],
  });
  await call('read_text_file', { path: join(folder, 'none') });
  await call('no_such_tool', {});
  expect(await recorded(client)).toMatchObject([
    {
      source: 'mcp',
      endpoint: 'secure-filesystem-server',
      outcome: 'repaired',
      fate: 'ran',
      result: 'one',
      duration: expect.any(Number),
    },
    { outcome: 'repaired', fate: 'ran' },
    { outcome: 'valid', warnings: [{ kind: 'misspelt-key' }] },
    { outcome: 'refused', fate: 'withheld' },
    { fate: 'failed', cause: 'path-not-found' },
    { outcome: 'unchecked', fate: 'rejected' },
  ]);
});

test('the memory server gets a list for a lone item, unless Toolmend only observes', async () => {
  const entity = { name: 'Ada', entityType: 'person', observations: 'writes' };
  const call = { name: 'create_entities', arguments: { entities: entity } };
  const watching = await connect(proxied([official('memory')], ['--observe', '--server', 'mine']));
  expect((await watching.callTool(call)).isError).toBe(true);
  expect(await recorded(watching)).toMatchObject([
    { endpoint: 'mine', outcome: 'repaired', watched: true, fate: 'rejected' },
  ]);
  const client = await connect(proxied([official('memory')], ['--no-history']));
  expect((await client.callTool(call)).structuredContent.entities).toEqual([
    { ...entity, observations: ['writes'] },
  ]);
  expect(await recorded(client)).toHaveLength(1);
});

test("the everything server's lists, progress and requests to the client pass", async () => {
  async function session(args) {
    const client = new Client({ name: 'test', version: '1' }, { capabilities: { sampling: {} } });
    client.setRequestHandler(CreateMessageRequestSchema, () => ({
      model: 'm',
      role: 'assistant',
      content: { type: 'text', text: 'Sampled.' },
    }));
    await connect(args, client);
    const progress = [];
    const slow = { name: 'trigger-long-running-operation', arguments: { duration: 0.6, steps: 3 } };
    return {
      slow: await client.callTool(slow, undefined, {
        onprogress: (it) => progress.push(it.progress),
      }),
      // The SDK may drop a notification that comes in one read with the result.
      progress: progress.slice(0, 1),
      sampled: await client.callTool({
        name: 'trigger-sampling-request',
        arguments: { prompt: 'Hi' },
      }),
      image: await client.callTool({ name: 'get-tiny-image', arguments: {} }),
      lists: [await client.listTools(), await client.listPrompts(), await client.listResources()],
    };
  }
  const through = await session(proxied([official('everything'), 'stdio']));
  expect(through).toEqual(await session([official('everything'), 'stdio']));
  expect([through.progress, through.sampled.content[0].text]).toEqual([
    [1],
    expect.stringContaining('Sampled.'),
  ]);
});

test.each([['legacy'], [{ pin: '2026-07-28' }], ['auto']])(
  'a client that negotiates as %j gets repairs and refusals',
  async (mode) => {
    const client = new NewClient({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    await connect(proxied([NOTES]), client, NewTransport);
    expect(client.getNegotiatedProtocolVersion()).toBe(
      mode === 'legacy' ? '2025-11-25' : '2026-07-28',
    );
    const call = (input) => client.callTool({ name: 'search_notes', arguments: input });
    expect((await call({ tags: 'a' })).content[0].text).toBe('{"tags":["a"],"limit":10}');
    expect(await call({})).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('was not run') }],
    });
    expect(await recorded(client)).toMatchObject([
      { endpoint: 'notes', fate: 'ran' },
      { fate: 'withheld' },
    ]);
  },
);

test('any bytes pass as they are, in both directions at once', () => {
  const input = Buffer.concat([
    Buffer.from('{"id": 1.0,"method":"x"}\r\n\n[1]\n'),
    randomBytes(20_000_000),
  ]);
  const { stdout, status } = toolmend(proxied(['-e', 'process.stdin.pipe(process.stdout)']), input);
  expect([status, stdout.equals(input)]).toEqual([0, true]);
});

test.each([
  ['console.error("Broken."); process.exit(7)', 7, 'Broken.'],
  ['process.kill(process.pid, "SIGKILL")', 137, ''],
  // It ignores the end of its input.
  ['setInterval(() => {}, 1000)', 143, ''],
])('exits as its server does after %s', (source, code, said) => {
  const { status, stderr } = toolmend(proxied(['-e', source]), '');
  expect([status, String(stderr).trim()]).toEqual([code, said]);
});

test('passes a signal on, and ends with the server though its own input is open', async () => {
  const source =
    'process.on("SIGTERM", () => process.exit(5)); console.log("up"); process.stdin.resume()';
  const child = spawn(process.execPath, proxied(['-e', source]), { env });
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([5, null]);
});

test("a stubborn server is gone when the SDK's client has closed the proxy", async () => {
  const pidFile = join(folder, 'pid');
  const source = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000);
    require('fs').writeFileSync(process.argv[1], String(process.pid))`;
  const args = proxied(['-e', source, pidFile]);
  const transport = new StdioClientTransport({ command: process.execPath, args, env });
  await transport.start();
  await expect.poll(() => readFileSync(pidFile, 'utf8'), { timeout: 20_000 }).not.toBe('');
  await transport.close();
  expect(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0)).toThrow('ESRCH');
});

test.each([
  [['lint', 'node', 'server.js'], 'PowerShell'],
  [['lint', 'npx', '-y', 'server'], 'PowerShell'],
  [['mcp', '--', 'no-such-server'], 'There is no command "no-such-server"'],
  [['lint', '--', 'no-such-server'], 'There is no command "no-such-server"'],
  [['lint', '--', process.execPath, '-e', '0'], 'It ended before it had listed its tools'],
  [['lint'], 'Name a schema file'],
  [['lint', 'a.json', '--target', 'gpt'], 'The targets are: openai'],
  [['export'], 'There are no calls in'],
])('%j exits 2 with the cause', (args, cause) => {
  const { status, stderr } = toolmend([cli, ...args]);
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining(cause)]);
});

test('lint asks a server of the older revision for its tools, and --target makes a warning an error', () => {
  const lint = (...flags) => {
    const { status, stdout } = toolmend([
      cli,
      'lint',
      '--json',
      ...flags,
      '--',
      process.execPath,
      official('everything'),
    ]);
    return [
      status,
      ...String(stdout)
        .trim()
        .split('\n')
        .map((it) => JSON.parse(it)),
    ];
  };
  const finding = {
    tool: 'gzip-file-as-resource',
    rule: 'string-format',
    path: 'properties.data.format',
  };
  expect(lint()).toMatchObject([0, { ...finding, severity: 'warning' }]);
  expect(lint('--target', 'gemini')).toMatchObject([1, { ...finding, severity: 'error' }]);
});

test.each([
  ['ends at', 'process.exit(1)'],
  ['ignores', 'return'],
])('lint falls back for a server that %s the probe', (_name, reaction) => {
  const source = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    if (method === 'server/discover') ${reaction};
    if (id) console.log(JSON.stringify({ id, result: { tools: [{ name: 'a', input_schema: {} }] } }));
  })`;
  const { status, stdout } = toolmend([cli, 'lint', '--', process.execPath, '-e', source]);
  expect([status, String(stdout)]).toEqual([1, expect.stringContaining('under "input_schema"')]);
});
