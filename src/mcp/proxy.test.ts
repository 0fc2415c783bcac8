import { setImmediate as turn } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { noteSchema } from '../../test/support/records';
import * as checking from '../guard/check-call';
import { META } from './protocol';
import { McpProxy } from './proxy';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const NOTE = { name: 'note', inputSchema: noteSchema };
const NEW = { [META.version]: '2026-07-28', [META.capabilities]: {} };
const lineOf = (message) =>
  Buffer.from(typeof message === 'string' ? message : `${JSON.stringify(message)}\n`);
const call = (id, input, more = {}) => ({
  id,
  method: 'tools/call',
  params: { name: 'note', arguments: input, ...more },
});

function start(listing = { tools: [NOTE] }, mode = 'repair') {
  const [toServer, toClient, calls, errors] = [[], [], new Map(), []];
  const proxy = new McpProxy({
    mode,
    check: {},
    workspace: '/w',
    sink: {
      add: ({ record }) => calls.set(record.id, record),
      addResult: (id, result) => calls.set(id, { ...calls.get(id), ...result }),
    },
    serverName: (own) => own ?? 'server',
    toServer: (line) => toServer.push(String(line)),
    toClient: (line) => toClient.push(String(line)),
    onError: (message) => errors.push(message),
  });
  const client = (message) => proxy.fromClient(lineOf(message));
  const server = (message) => proxy.fromServer(lineOf(message));
  /** Each gives what has been sent since the last look. */
  const [served, told] = [toServer, toClient].map(
    (lines) => () => lines.splice(0).map((it) => JSON.parse(it)),
  );
  /** Answers the proxy's own request, and gives it. */
  async function answer(reply) {
    const [request] = toServer
      .splice(
        toServer.findIndex((it) => it.includes('"tools/list"')),
        1,
      )
      .map((it) => JSON.parse(it));
    server({ id: request.id, ...(reply.error ? reply : { result: reply }) });
    await turn();
    return request;
  }
  if (listing) {
    client({ id: 0, method: 'tools/list' });
    server({ id: 0, result: listing });
    [toServer.length, toClient.length] = [0, 0];
  }
  return {
    proxy,
    client,
    server,
    served,
    told,
    answer,
    toServer,
    toClient,
    errors,
    records: () => [...calls.values()],
  };
}

test.each([
  '{"id":1, "method":"tools/call", "params":{"name":"note","arguments":{ "path":"\\u0061", "n":12345678901234567891 }}}\r\n',
  '{"id":1,"method":"tools/call","params":{"name":5}}\n',
  '{"method":"tools/call","params":{"name":"note","arguments":{}}}\n',
  '{"id":1,"method":"tools/call","params":{"name":"note","arguments":{},"arguments":{"path":"a"}}}\n',
  '[{"id":1,"method":"tools/call","params":{"name":"note"}}]\n',
])('passes %s on at once, byte for byte', (line) => {
  const { client, toServer } = start();
  client(line);
  expect(toServer).toEqual([line]);
});

test('changes only the arguments of a repaired call, and keeps their digits', () => {
  const { client, toServer } = start();
  const line = (tags) =>
    `{"id":1, "params":{"arguments":{"path":"a","limit":12345678901234567891,"tags":${tags}}, "name":"note", "_meta":{"n":1.0}}, "method":"tools/call"}\n`;
  client(line('"x"'));
  expect(toServer).toEqual([line('["x"]')]);
});

test('keeps a repaired call on one line', () => {
  const { client, toServer } = start();
  client(call(1, '{\n  "path": "a"\n}'));
  expect(toServer[0].indexOf('\n')).toBe(toServer[0].length - 1);
  expect(JSON.parse(toServer[0]).params.arguments).toEqual({ path: 'a' });
});

test.each(['vscode.conversationId', 'sessionId'])('takes the chat from _meta.%s', (key) => {
  const { client, records } = start();
  client(call(1, { path: 'a' }, { _meta: { [key]: 'chat-7' } }));
  expect(records()).toMatchObject([{ chat: 'chat-7' }]);
});

test('leaves absent arguments absent', () => {
  const { client, served, records } = start({
    tools: [{ name: 'note', inputSchema: { type: 'object' } }],
  });
  client(call(1));
  expect([served()[0].params, records()[0].outcome]).toEqual([{ name: 'note' }, 'valid']);
});

test('reads every page for a client that has not listed, and lets all else pass meanwhile', async () => {
  const { client, server, served, told, answer, toServer } = start(null);
  client(call(1, { path: 'a', tags: 'x' }, { _meta: { ...NEW, progressToken: 7 } }));
  client(call(2, { path: 'b' }));
  client(call(3, { path: 'c' }));
  server({ id: 1, method: 'roots/list' });
  client({ id: 1, result: { roots: [] } });
  client({ method: 'notifications/cancelled', params: { requestId: 2 } });
  expect(toServer).toHaveLength(3);
  expect((await answer({ tools: [], nextCursor: '' })).params).toEqual({ _meta: NEW });
  expect((await answer({ tools: [NOTE] })).params.cursor).toBe('');
  expect(
    served()
      .slice(2)
      .map(({ id, params }) => [id, params.arguments]),
  ).toEqual([
    [1, { path: 'a', tags: ['x'] }],
    [3, { path: 'c' }],
  ]);
  expect(told()).toEqual([{ id: 1, method: 'roots/list' }]);
});

test.each([
  [{}, undefined],
  [{ _meta: NEW }, 'complete'],
])(
  'refuses with the retry message, once the schema is confirmed (%j)',
  async (more, resultType) => {
    const { client, served, told, answer } = start();
    client(call('1', {}, more));
    await answer({ tools: [NOTE] });
    const content = [{ type: 'text', text: expect.stringContaining('"path" is required') }];
    expect([served(), told()]).toEqual([
      [],
      [{ jsonrpc: '2.0', id: '1', result: { resultType, content, isError: true } }],
    ]);
  },
);

test.each([
  ['the schema has changed unannounced', { tools: [{ name: 'note', inputSchema: {} }] }, {}],
  ['the server no longer lists the tool', { tools: [] }, {}],
  ['the list cannot be had', { error: { code: -1, message: 'No.' } }, {}],
  ['the client waits for a task', { tools: [NOTE] }, { task: {} }],
])('does not refuse when %s', async (_name, reply, more) => {
  const { client, served, told, answer, records } = start();
  client(call(1, {}, more));
  await answer(reply);
  expect([served(), told(), records()[0].fate]).toEqual([[call(1, {}, more)], [], 'forwarded']);
});

test.each([
  [
    'a change was announced',
    undefined,
    (server) => server({ method: 'notifications/tools/list_changed' }),
  ],
  ['its time is up', 0, () => {}],
])('does not repair by a schema when %s', async (_name, ttlMs, change) => {
  const { client, server, served, answer } = start({ tools: [NOTE], ttlMs });
  change(server);
  client(call(1, { path: 'a', tags: 'x' }));
  await answer({
    tools: [{ name: 'note', inputSchema: { properties: { tags: { type: 'string' } } } }],
  });
  expect(served()).toEqual([call(1, { path: 'a', tags: 'x' })]);
});

test('a server that never lists delays one call, and its late answer is used but not passed on', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const { client, server, served, told } = start(null);
  client(call(1, {}));
  const [{ id }] = served();
  await vi.advanceTimersByTimeAsync(5000);
  client(call(2, {}));
  server({ id, result: { tools: [NOTE] } });
  client(call(3, { path: 'a', tags: 'x' }));
  expect([served(), told()]).toEqual([
    [call(1, {}), call(2, {}), call(3, { path: 'a', tags: ['x'] })],
    [],
  ]);
});

test('a call that is repeated with more input gets the same repair, and one record', () => {
  const { client, server, served, records } = start();
  client(call(1, { path: 'a', tags: 'x' }));
  server({ id: 1, result: { resultType: 'input_required', requestState: 's' } });
  server({ method: 'notifications/tools/list_changed' });
  client(call(2, { path: 'a', tags: 'x' }, { requestState: 's' }));
  server({ id: 2, result: { content: [{ type: 'text', text: 'Done.' }] } });
  expect(served().map(({ params }) => params.arguments.tags)).toEqual([['x'], ['x']]);
  expect(records()).toMatchObject([{ fate: 'ran', result: 'Done.' }]);
});

test("gives each result to its own call, and tells of the server's end", async () => {
  const { proxy, client, server, records } = start();
  for (const id of [1, '1', 2, 3]) client(call(id, { path: 'a' }));
  server({ id: 1, method: 'ping' });
  server({ id: '1', error: { code: -32602, message: 'Bad.' } });
  server({ id: 1, result: { content: [], structuredContent: { a: 1 } } });
  server({ id: 2, result: { task: { taskId: 't' } } });
  await proxy.end('It ended.');
  expect(records().map(({ fate, result }) => [fate, result])).toEqual([
    ['ran', '{"a":1}'],
    ['rejected', 'MCP error -32602: Bad.'],
    ['forwarded', undefined],
    ['failed', 'It ended.'],
  ]);
});

test('passes a call on if the check itself fails', () => {
  const { client, served, errors } = start();
  vi.spyOn(checking, 'checkCall').mockImplementation(() => {
    throw new Error('Broken.');
  });
  client(call(1, {}));
  expect([served(), errors]).toEqual([[call(1, {})], [expect.stringContaining('Broken.')]]);
});

test('while it only observes, the server gets what the client sent and nothing else', () => {
  const { client, served, records } = start({ tools: [NOTE], ttlMs: 0 }, 'observe');
  const calls = [call(1, {}), call(2, { path: 'a', tags: 'x' })];
  calls.forEach(client);
  expect(served()).toEqual(calls);
  expect(records()).toMatchObject([
    { outcome: 'refused', watched: true },
    { outcome: 'repaired', watched: true },
  ]);
});
