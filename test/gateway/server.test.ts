import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { EventEmitter, once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { Server } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import codexTools from '../../src/agents/codex/tools.json';
import opencodeTools from '../../src/agents/opencode/tools.json';
import { startGateway } from '../../src/gateway/server';
import { chunk } from '../support/endpoint';
import { requestOn, responseOf, ROUTES } from '../support/upstream.mjs';
import { CLIENTS, TOOLS } from './clients';
import { EVENTS, setUp } from './set-up';

test('passes on headers, queries and unknown routes, and gives a wire its own URL', async () => {
  const urlsOf = ({ origin }) => ({ url: origin, messages: `${origin}/anthropic` });
  const { upstream, gateway, post } = await setUp([], { urlsOf });
  const headers = { 'x-api-key': 'secret', 'anthropic-beta': 'b' };
  await post({ path: '/v1/messages?beta=true', headers, body: requestOn('messages', TOOLS) });
  expect(upstream.requests).toMatchObject([{ url: '/anthropic/v1/messages?beta=true', headers }]);
  const reached = async (path) => (await (await fetch(gateway.url + path)).json()).url;
  expect(await reached('/v1/models?limit=5')).toBe('/v1/models?limit=5');
  expect(await reached('/api/ps')).toBe('/api/ps');
  expect(await reached('/v1/messages/count_tokens')).toBe('/anthropic/v1/messages/count_tokens');
  expect(await reached('//other.invalid/a')).toBe('//other.invalid/a');
});

test("puts its own key in place of a client's login", async () => {
  const { upstream, post } = await setUp([], { login: { key: 'ours' } });
  const other = { 'cf-access-client-secret': 'theirs', cookie: 'theirs', 'x-auth-token': 'theirs' };
  await post({ headers: { authorization: 'Bearer login', 'x-api-key': 'login', ...other } });
  expect(JSON.stringify(upstream.requests[0].headers)).not.toContain('theirs');
  expect(upstream.requests[0].headers).toMatchObject({
    authorization: 'Bearer ours',
    'x-api-key': 'ours',
  });
});

test.each([
  [{ authorization: 'Bearer token' }, 200],
  [{ 'x-api-key': 'token' }, 200],
  [{ authorization: 'Bearer other' }, 401],
  [{ authorization: 'token' }, 401],
  [{}, 401],
])('adds its key only for a client with its token: %j gets %i', async (headers, status) => {
  const { upstream, gateway, post } = await setUp([], { login: { key: 'ours', token: 'token' } });
  expect((await post({ headers })).status).toBe(status);
  expect((await fetch(`${gateway.url}/v1/models`, { headers })).status).toBe(status);
  expect(upstream.requests.length > 0).toBe(status === 200);
  expect(JSON.stringify(upstream.requests.map((it) => it.headers))).not.toContain('token');
});

test('records a call, and its fate from the next request, without the key', async () => {
  const { upstream, records, post } = await setUp([
    { calls: [['read', '{"path":"a","line":"3"}']] },
  ]);
  const headers = { 'x-claude-code-session-id': 'chat-1', 'x-api-key': 'secret' };
  const body = requestOn('messages', TOOLS, { system: 'Primary working directory: /a/b\nMore.' });
  const { content } = await (await post({ path: '/v1/messages', headers, body })).json();
  const result = {
    type: 'tool_result',
    tool_use_id: content[0].id,
    content: 'ENOENT: a',
    is_error: true,
  };
  body.messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
  await post({ path: '/v1/messages', headers, body });
  expect(records).toMatchObject([
    {
      source: 'gateway',
      endpoint: new URL(upstream.url).host,
      model: 'mock-7b',
      chat: 'chat-1',
      workspace: '/a/b',
      cost: { inputTokens: 10 },
      outcome: 'repaired',
      fate: 'failed',
      cause: 'path-not-found',
    },
  ]);
  expect(JSON.stringify(records)).not.toContain('secret');
});

test('records a result even if the server fails the request that brings it', async () => {
  const { records, post } = await setUp([
    { calls: [['read', '{"path":"a"}']] },
    (response) => response.writeHead(500).end(),
  ]);
  const body = requestOn('messages', TOOLS);
  const { content } = await (await post({ path: '/v1/messages', body })).json();
  const result = { type: 'tool_result', tool_use_id: content[0].id, content: 'Text.' };
  body.messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
  expect(await post({ path: '/v1/messages', body })).toMatchObject({ status: 500 });
  await vi.waitFor(() => expect(records).toMatchObject([{ result: 'Text.' }]));
});

test('stops a call that has failed twice', async () => {
  const { upstream, records, post } = await setUp([{ calls: [['read', '{"path":"a"}']] }]);
  const body = requestOn('messages', TOOLS);
  for (const id of ['a', 'b']) {
    body.messages.push(
      {
        role: 'assistant',
        content: [{ type: 'tool_use', id, name: 'read', input: { path: 'a' } }],
      },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: id, content: 'ENOENT', is_error: true }],
      },
    );
  }
  expect(await (await post({ path: '/v1/messages', body })).text()).not.toContain('tool_use');
  expect([upstream.requests.length, records[0].cause]).toEqual([2, 'repeated']);
});

describe.each([
  {
    wire: 'chat',
    agent: 'opencode',
    tools: opencodeTools,
    call: ['read', '{"filePath":"/a"}'],
    worked: '<path>/a</path>',
    failed: 'File not found: /a',
    exchangeOf: ({ choices: [{ message }] }, content) => [
      message,
      { role: 'tool', tool_call_id: message.tool_calls[0].id, content },
    ],
  },
  {
    wire: 'responses',
    agent: 'codex',
    tools: codexTools,
    call: ['view_image', '{"path":"/a.png"}'],
    worked: 'Attached.',
    failed: 'unable to locate image at `/a.png`: No such file or directory (os error 2)',
    exchangeOf: ({ output: [item] }, output) => [
      item,
      { type: 'function_call_output', call_id: item.call_id, output },
    ],
  },
])('$agent on $wire', ({ wire, agent, tools, call, worked, failed, exchangeOf }) => {
  /** The model makes the same call three times, and the first two get this result. */
  async function repeat(result) {
    const { records, post } = await setUp(Array.from({ length: 3 }, () => ({ calls: [call] })));
    const offered = Object.entries(tools).map(([name, inputSchema]) => ({ name, inputSchema }));
    const body = requestOn(wire, offered);
    const send = () => post({ path: `/v1${ROUTES[wire]}`, body });
    for (let turn = 0; turn < 2; turn++)
      (body.input ?? body.messages).push(...exchangeOf(await (await send()).json(), result));
    return { records, isPassedOn: (await (await send()).text()).includes(`"${call[0]}"`) };
  }

  test('gets the fate of a call from the next request, and may repeat one that ran', async () => {
    const ran = { agent, fate: 'ran', result: worked };
    expect(await repeat(worked)).toMatchObject({
      records: [ran, ran, { fate: 'forwarded' }],
      isPassedOn: true,
    });
  });

  test('does not get a call that has failed twice', async () => {
    const failure = { agent, fate: 'failed', cause: 'path-not-found' };
    expect(await repeat(failed)).toMatchObject({
      records: [failure, failure, { fate: 'withheld', cause: 'repeated' }],
      isPassedOn: false,
    });
  });
});

test('reads a compressed reply', async () => {
  const bytes = gzipSync(
    await responseOf('chat', { calls: [['read', '{"path":"a",}']] }, true).text(),
  );
  const { post } = await setUp([
    (it) => it.writeHead(200, { ...EVENTS, 'content-encoding': 'gzip' }).end(bytes),
  ]);
  expect(await (await post()).text()).toContain(JSON.stringify('{"path":"a"}'));
});

test.each([
  [403, { origin: 'https://example.com' }],
  [403, { origin: 'null' }],
  [403, { 'sec-fetch-site': 'cross-site' }],
  [403, { host: 'localhost.example.com' }],
  [426, { connection: 'upgrade', upgrade: 'websocket' }],
  [200, { host: 'localhost:1' }],
])('answers %i to %j', async (status, headers) => {
  const { gateway } = await setUp();
  const [response] = await once(
    httpRequest(`${gateway.url}/v1/models`, { headers }).end(),
    'response',
  );
  expect(response.statusCode).toBe(status);
});

test('listens on loopback only, and gives the address of its socket', async () => {
  const listen = vi.spyOn(Server.prototype, 'listen');
  onTestFinished(() => listen.mockRestore());
  const { gateway } = await setUp();
  const { address, port } = listen.mock.contexts.at(-1).address();
  expect([address, gateway.url]).toEqual(['127.0.0.1', `http://127.0.0.1:${port}`]);
});

test.each(['before its headers', 'in its stream'])(
  'waits for a server that is silent %s',
  async (when) => {
    const sockets = {};
    const channels = {
      'http.server.request.start': ({ socket }) => (sockets.client ??= socket),
      'http.client.request.start': ({ request }) => (sockets.upstream = request.socket),
    };
    for (const [name, listener] of Object.entries(channels)) {
      subscribe(name, listener);
      onTestFinished(() => unsubscribe(name, listener));
    }
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
    // Fake timers do not reach this one.
    const deadline = vi.spyOn(AbortSignal, 'timeout');
    onTestFinished(() => {
      vi.useRealTimers();
      deadline.mockRestore();
    });
    const script = new EventEmitter();
    const { gateway, errors } = await setUp([(it) => script.emit('request', it)]);
    const request = httpRequest(`${gateway.url}/v1/chat/completions`, {
      method: 'POST',
      agent: false,
    });
    const answered = once(request, 'response');
    request.end(JSON.stringify(requestOn('chat', TOOLS, { stream: true })));
    const [upstream] = await once(script, 'request');
    upstream.setHeader('content-type', EVENTS['content-type']);
    if (when === 'in its stream') {
      upstream.write(chunk({ content: 'Half' }));
      await answered;
    }

    await vi.advanceTimersByTimeAsync(60 * 60_000);
    // Nor do they reach a socket's timer. Node's agent sets one, which must have no effect.
    sockets.upstream.emit('timeout');
    expect([sockets.client.timeout || 0, deadline.mock.calls]).toEqual([0, []]);
    upstream.end(chunk({ content: 'Late' }, 'stop'));
    const [response] = await answered;
    expect([await text(response), errors]).toEqual([expect.stringContaining('Late'), []]);
  },
);

describe('a request that is still arriving', () => {
  async function startSending() {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const { gateway } = await setUp([], {
      urlsOf: () => ({ url: `http://127.0.0.1:${server.address().port}` }),
    });
    const body = JSON.stringify(requestOn('chat', TOOLS, { padding: 'x'.repeat(3e6) }));
    const headers = { 'content-length': body.length };
    const client = httpRequest(`${gateway.url}/v1/chat/completions`, { method: 'POST', headers });
    client.write(body.slice(0, 100));
    const [request, response] = await once(server, 'request');
    return { client, request, response, body, finish: () => client.end(body.slice(100)) };
  }

  test('is passed on as it comes', async () => {
    const { client, request, response, body, finish } = await startSending();
    finish();
    expect((await text(request)) === body).toBe(true);
    response.writeHead(204).end();
    expect((await once(client, 'response'))[0].statusCode).toBe(204);
  });

  test('gets the answer of a server that does not read it', async () => {
    const { client, response, finish } = await startSending();
    response.writeHead(401, { connection: 'close' }).end('{"error":"No key."}');
    await sleep(50);
    finish();
    const [reply] = await once(client, 'response');
    expect([reply.statusCode, await text(reply)]).toEqual([401, '{"error":"No key."}']);
  });

  test('gets an error if the server drops it', async () => {
    const { client, request, finish } = await startSending();
    request.destroy();
    await sleep(50);
    finish();
    expect((await once(client, 'response'))[0].statusCode).toBe(502);
  });

  test('is closed when its client hangs up', async () => {
    const { client, request } = await startSending();
    client.on('error', () => {}).destroy();
    await expect(text(request)).rejects.toThrow('aborted');
  });
});

test('answers 413 past its limit', async () => {
  const response = await (await setUp()).post({ body: 'x'.repeat(2 ** 26) });
  expect([response.status, (await response.json()).error.message]).toEqual([
    413,
    expect.stringContaining('64 MiB'),
  ]);
});

test.each([
  ['a missing route', 404, (it) => it.writeHead(404).end('404 page not found')],
  ['a web page', 502, (it) => it.writeHead(200, { 'content-type': 'text/html' }).end('<p>')],
  ['a redirect', 502, (it) => it.writeHead(307, { location: '/other' }).end()],
])('says that %s means a wrong URL', async (_name, status, reply) => {
  const response = await (await setUp([reply])).post();
  expect([response.status, (await response.json()).error.message]).toEqual([
    status,
    expect.stringContaining('Check the upstream URL'),
  ]);
});

test("a client's own retry survives a connection that is reset", async () => {
  const { gateway } = await setUp([(it) => it.socket.resetAndDestroy(), { text: 'Hi.' }]);
  const client = { baseURL: `${gateway.url}/v1`, apiKey: 'k', maxRetries: 1 };
  expect(await CLIENTS.chat(client, requestOn('chat', TOOLS))).toMatchObject({ text: 'Hi.' });
});

test('names a dead upstream, a busy port and an unusable URL', async () => {
  const { upstream, gateway, host, errors, post } = await setUp();
  upstream.close();
  expect((await (await post()).json()).error.message).toContain('Nothing is listening there');
  expect(errors).toHaveLength(1);
  const port = Number(new URL(gateway.url).port);
  await expect(startGateway({ upstream, port, host })).rejects.toThrow(`Port ${port} is in use`);
  await expect(startGateway({ upstream: { url: 'localhost:1' }, port: 0, host })).rejects.toThrow(
    'http://',
  );
});

test('ends with an error when the server drops the connection', async () => {
  const { post } = await setUp([
    (it) => it.writeHead(200, EVENTS).write(chunk({ content: 'Half' }), () => it.destroy()),
  ]);
  expect(await (await post()).text()).toMatch(/Half[^]*"error".*dropped the connection/);
});

test.each([
  ['before its headers', () => {}],
  ['in its stream', (it) => it.writeHead(200, EVENTS).write(chunk({ content: 'Half' }))],
])('a client that hangs up closes the request %s', async (_name, begin) => {
  const client = new AbortController();
  let isClosed = false;
  const { errors, post } = await setUp([
    (response) => {
      begin(response.on('close', () => (isClosed = true)));
      setTimeout(() => client.abort(), 100);
    },
  ]);
  await expect(post({ signal: client.signal }).then((it) => it.text())).rejects.toThrow('abort');
  await expect.poll(() => isClosed).toBe(true);
  expect(errors).toEqual([]);
});

test('so does one whose request is not guarded', async () => {
  let isClosed = false;
  const { post } = await setUp([
    (it) =>
      it
        .on('close', () => (isClosed = true))
        .writeHead(200, EVENTS)
        .write(chunk({ content: 'Half' })),
  ]);
  await (await post({ body: requestOn('chat', TOOLS, { n: 2 }) })).body.cancel();
  await expect.poll(() => isClosed).toBe(true);
});

test('a drop in a reply that is not guarded reaches the client as one', async () => {
  const { errors, post } = await setUp([
    (it) => it.writeHead(200, EVENTS).write(chunk({ content: 'Half' }), () => it.destroy()),
  ]);
  await expect(
    post({ body: requestOn('chat', TOOLS, { n: 2 }) }).then((it) => it.text()),
  ).rejects.toThrow(TypeError);
  expect(errors).toEqual([expect.stringContaining('dropped the connection')]);
});

test('a slow client holds the server back', async () => {
  const piece = chunk({ content: 'word '.repeat(10_000) });
  let sent = 0;
  const { post } = await setUp([
    async (response) => {
      for (response.writeHead(200, EVENTS); sent < 2000; sent++)
        if (!response.write(piece)) await once(response, 'drain');
    },
  ]);
  const response = await post();
  for (let before; before !== sent; await sleep(500)) before = sent;
  expect(sent).toBeLessThan(1000);
  await response.body.cancel();
});
