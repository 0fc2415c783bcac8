import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { TOOLS } from '../gateway/clients';
import { AS_JSON, startCollector } from '../support/collector';
import { temporaryFolder } from '../support/records';
import { frameOf, replyOn, requestOn, startUpstream } from '../support/upstream.mjs';
import { serve, toolmend } from './start';

const KEYS = {
  TOOLMEND_GATEWAY_KEY: 'clients-key-0123456789',
  TOOLMEND_API_KEY: 'servers-key-0123456789',
};
const LOGIN = { authorization: `Bearer ${KEYS.TOOLMEND_GATEWAY_KEY}` };
const BROKEN = { calls: [['read', '{"path":"private.txt",}']] };
const NGINX = ['nginx', '/usr/sbin/nginx'].find((it) => spawnSync(it, ['-v']).status === 0);
const HAS_OPENSSL = spawnSync('openssl', ['version']).status === 0;

async function start(replies, flags = []) {
  const upstream = await startUpstream(...replies);
  onTestFinished(upstream.close);
  const replica = () => serve(['--upstream', upstream.url, ...flags], { ...KEYS, ...AS_JSON });
  return { upstream, replica, ...(await replica()) };
}

function post(url, fields = {}, headers = LOGIN, query = '') {
  const body = JSON.stringify(requestOn('chat', TOOLS, fields));
  return fetch(`${url}/v1/chat/completions${query}`, { method: 'POST', headers, body });
}

test('off loopback, it does not start without a key for its clients', async () => {
  const { code, stderr } = await toolmend([
    'serve',
    '--upstream',
    'http://127.0.0.1:1',
    '--host',
    '0.0.0.0',
  ]).ended;
  expect([code, stderr]).toEqual([2, expect.stringContaining('TOOLMEND_GATEWAY_KEY')]);
});

// Only Linux has every address of 127.0.0.0/8.
test.skipIf(process.platform !== 'linux')('on any loopback address, it needs no key', async () => {
  const upstream = await startUpstream(BROKEN);
  onTestFinished(upstream.close);
  const { port } = await serve(['--upstream', upstream.url, '--host', '127.0.0.2']);
  expect((await post(`http://127.0.0.2:${port}`, {}, {})).status).toBe(200);
});

test('with a key, it listens on every address and answers under any name', async () => {
  const { port, printed } = await start([BROKEN], ['--host', '0.0.0.0']);
  await printed(/http:\/\/0\.0\.0\.0:/);
  const headers = { ...LOGIN, host: 'models.example' };
  const sent = request({
    host: '127.0.0.1',
    port,
    path: '/v1/chat/completions',
    method: 'POST',
    headers,
  });
  const [reply] = await once(sent.end(JSON.stringify(requestOn('chat', TOOLS))), 'response');
  expect((await json(reply)).choices[0].message.tool_calls[0].function.arguments).toBe(
    '{"path":"private.txt"}',
  );
});

test('only clients with the key get through, and neither key reaches the other side', async () => {
  const echo = (response) => response.writeHead(401).end(`Bad key ${KEYS.TOOLMEND_API_KEY}`);
  const { url, upstream } = await start([BROKEN, echo], ['--host', '127.0.0.1']);
  for (const headers of [{}, { authorization: 'Bearer wrong' }])
    expect((await post(url, {}, headers)).status).toBe(401);
  expect([(await fetch(`${url}/healthz`)).status, upstream.requests]).toEqual([200, []]);

  const key = KEYS.TOOLMEND_GATEWAY_KEY;
  expect((await post(url, {}, { ...LOGIN, 'x-note': key }, `?key=${key}`)).status).toBe(200);
  expect(JSON.stringify(upstream.requests)).not.toContain(key);
  expect(upstream.requests[0].headers.authorization).toBe(`Bearer ${KEYS.TOOLMEND_API_KEY}`);
  expect(await (await post(url)).text()).not.toContain(KEYS.TOOLMEND_API_KEY);
});

test.each([
  ['/v1/models', 200],
  ['/slots', 404],
  ['/slots/models/..', 404],
  ['/v1/models/..%2f..%2fslots', 404],
  ['/v1/responses/resp_1', 404],
])('a client that asks for %s gets %i', async (path, status) => {
  const { url } = await start([]);
  expect((await fetch(url + path, { headers: LOGIN })).status).toBe(status);
});

test.each([
  [[], false],
  [['--history'], true],
])('with %j, calls are kept on its host: %s', async (flags, areKept) => {
  const { url, child, ended, home } = await start([BROKEN], flags);
  await post(url);
  child.kill();
  expect([(await ended).stdout.includes('private.txt'), readdirSync(home).length > 0]).toEqual([
    areKept,
    areKept,
  ]);
});

test('after SIGTERM it takes no new request, and finishes an open stream', async () => {
  let finish;
  const [first, ...rest] = replyOn('chat', BROKEN).events.map(frameOf);
  const slow = (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(first);
    finish = () => response.end(rest.join(''));
  };
  const { url, child, ended } = await start([slow]);
  const reply = await post(url, { stream: true });
  child.kill();
  await expect
    .poll(() =>
      fetch(`${url}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    )
    .toBe(false);
  finish();
  expect(await reply.text()).toMatch(/private\.txt[^]*\[DONE]/);
  expect((await ended).code).toBe(0);
});

test("clients whose chats look alike never get each other's text", async () => {
  const names = Array.from({ length: 20 }, (_, at) => `client-${at}-`);
  const seen = [];
  const answer = (response) => {
    const { body } = upstream.requests.at(-1);
    const [name] = /client-\d+-/.exec(body.messages[0].content);
    seen.push(new Set(JSON.stringify(body).match(/client-\d+-/g)).size);
    const { events } = replyOn('chat', {
      text: name,
      calls: [['read', `{"${name}":1}`]],
      pieceSize: 99,
    });
    setTimeout(() => response.end(events.map(frameOf).join('')), 5);
  };
  const { url, upstream } = await start(Array(60).fill(answer));
  const ask = (content) =>
    post(url, {
      stream: true,
      messages: [
        { role: 'system', content },
        { role: 'user', content: 'Go.' },
      ],
    });
  const texts = await Promise.all(names.map(async (it) => (await ask(it)).text()));
  expect(texts.map((it) => [...new Set(it.match(/client-\d+-/g))].join())).toEqual(names);
  expect(seen).toEqual(Array(60).fill(1));
});

test.skipIf(!HAS_OPENSSL)('it reaches an HTTPS server through HTTPS_PROXY', async () => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((it) => join(temporaryFolder(), it));
  const flags = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=models.example'.split(' ');
  spawnSync('openssl', [...flags, '-keyout', key, '-out', cert]);
  const server = createHttpsServer(
    { key: readFileSync(key), cert: readFileSync(cert) },
    (incoming, response) => {
      incoming.resume();
      response.setHeader('content-type', 'application/json').end(replyOn('chat', BROKEN).whole());
    },
  );
  const tunnels = [];
  // The server has no address, so only the tunnel leads to it.
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    server.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close());
  const env = {
    ...KEYS,
    NODE_EXTRA_CA_CERTS: cert,
    HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`,
  };
  const { url } = await serve(['--upstream', 'https://models.example/v1'], env);
  const [{ message }] = (await (await post(url)).json()).choices;
  expect([message.tool_calls[0].function.arguments, tunnels]).toEqual([
    '{"path":"private.txt"}',
    ['models.example:443'],
  ]);
});

test.skipIf(!NGINX)(
  'a chat behind nginx outlasts a replica, and its failure still reaches the collector',
  async () => {
    const collector = await startCollector();
    const first = await start([BROKEN], ['--otlp', collector.url]);
    const second = await first.replica();
    const [folder, free] = [temporaryFolder(), createServer().listen(0, '127.0.0.1')];
    await once(free, 'listening');
    const { port } = free.address();
    await once(free.close(), 'close');
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
      (it) => `${it}_temp_path .;`,
    );
    writeFileSync(
      join(folder, 'nginx.conf'),
      `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${temporary.join(' ')}
      upstream toolmend { server 127.0.0.1:${first.port}; server 127.0.0.1:${second.port} backup; }
      server {
        listen 127.0.0.1:${port};
        client_max_body_size 64m; proxy_read_timeout 15m;
        location / { proxy_pass http://toolmend; proxy_http_version 1.1; proxy_buffering off; }
      }
    }`,
    );
    const nginx = spawn(NGINX, ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log']);
    onTestFinished(() => nginx.kill());
    const url = `http://127.0.0.1:${port}`;
    await expect
      .poll(() =>
        fetch(`${url}/healthz`).then(
          ({ ok }) => ok,
          () => false,
        ),
      )
      .toBe(true);

    const [{ message }] = (await (await post(url)).json()).choices;
    first.child.kill('SIGKILL');
    await first.ended;
    const result = {
      role: 'tool',
      tool_call_id: message.tool_calls[0].id,
      content: 'ENOENT: no such file',
      is_error: true,
    };
    const reply = await post(url, {
      // By default, nginx turns down a request of over 1 MB.
      messages: [{ role: 'user', content: 'Go. '.repeat(300_000) }, message, result],
    });
    expect((await reply.json()).choices[0].message.content).toBe('Finished.');
    second.child.kill();
    await second.ended;
    expect(collector.spans).toMatchObject([
      { name: 'execute_tool read', 'error.type': 'path-not-found' },
    ]);
  },
);
