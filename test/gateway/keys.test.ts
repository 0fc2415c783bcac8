import { afterEach, describe, expect, test, vi } from 'vitest';
import { guardFetch } from '../../src/fetch';
import { startGateway } from '../../src/gateway/server';
import * as checking from '../../src/guard/check-reply';
import { shownUrl } from '../../src/upstream/endpoint';
import { chunk } from '../support/endpoint';
import { requestOn } from '../support/upstream.mjs';
import { TOOLS } from './clients';
import { EVENTS, setUp } from './set-up';

afterEach(() => vi.restoreAllMocks());

const KEY = 'sk-Zq7Xw2Vt9Rp4/Mn6Lk3Jh8+Gf5Dc1Bs0Ay';
const ENCODED = encodeURIComponent(KEY);
/** Its start, middle or end. */
const ANY_PART = /Zq7Xw2|Mn6Lk3|1Bs0Ay/;
const CHAT = '/v1/chat/completions';

describe.each([
  ['a bearer token', {}, { headers: { authorization: `Bearer ${KEY}` } }],
  ['a basic login', {}, { headers: { authorization: `Basic ${btoa(`me:${KEY}`)}` } }],
  ['x-api-key', {}, { headers: { 'x-api-key': KEY } }],
  ["a proxy's own header", {}, { headers: { 'cf-access-client-secret': KEY } }],
  ['a cookie', {}, { headers: { cookie: `theme=dark; login=${KEY}` } }],
  ["the client's query", {}, { path: `${CHAT}?key=${ENCODED}` }],
  ["the upstream's query", { urlsOf: ({ url }) => ({ url: `${url}?k=${ENCODED}` }) }, {}],
  ["a wire's query", { urlsOf: ({ url }) => ({ url, chat: `${url}?${ENCODED}` }) }, {}],
  ["the gateway's own key", { login: { key: KEY } }, {}],
])('a key in %s', (_name, options, request) => {
  test.each([404, 405, 307])('is hidden where an answer with %i repeats it', async (status) => {
    // The last is cut by the limit on the quote.
    const said = `No route for ${KEY} at ?key=${ENCODED} ${'.'.repeat(152)} ${KEY} and more`;
    const reply = (it) => it.writeHead(status, { location: `/login?key=${ENCODED}` }).end(said);
    const { errors, post } = await setUp([reply], options);
    const response = await post(request);
    expect(errors).toEqual([expect.stringContaining('"No route for [hidden] at ?key=[hidden] ')]);
    expect(JSON.stringify([errors, [...response.headers], await response.text()])).not.toMatch(
      ANY_PART,
    );
  });

  test('is not in what is said of a dropped connection or a dead server', async () => {
    const drop = (it) =>
      it.writeHead(200, EVENTS).write(chunk({ content: 'Half' }), () => it.destroy());
    const { upstream, gateway, errors, post } = await setUp([drop, drop], options);
    const guarded = await (await post(request)).text();
    const body = requestOn('chat', TOOLS, { n: 2 });
    await expect(post({ ...request, body }).then((it) => it.text())).rejects.toThrow(TypeError);
    upstream.close();
    const dead = await (await post(request)).text();
    expect([guarded, ...errors, dead]).toEqual(
      ['dropped', 'dropped', upstream.origin, upstream.origin].map((it) =>
        expect.stringContaining(it),
      ),
    );
    expect([guarded, errors, dead, gateway.upstream].join()).not.toMatch(ANY_PART);
  });

  test('is masked in the records, and reaches the client', async () => {
    const partial = { index: 0, id: 'a', function: { name: 'read', arguments: `{"path":"${KEY}` } };
    const { records, post } = await setUp(
      [
        (it) =>
          it.writeHead(200, EVENTS).write(chunk({ tool_calls: [partial] }), () => it.destroy()),
        // The refusal quotes an excerpt.
        { calls: [['read', `{"path": ${KEY} ${KEY} : :}`]] },
        { calls: [['read', `{"path":"${KEY}",}`]] },
      ],
      options,
    );
    expect(await (await post(request)).text()).toContain(KEY);
    expect(records).toMatchObject([
      { cause: 'lost', masked: true },
      { outcome: 'refused', masked: true },
      { outcome: 'repaired', masked: true, raw: `{"path":"${'*'.repeat(KEY.length)}",}` },
    ]);
    const body = requestOn('chat', TOOLS);
    // The limit on a result cuts the second and the third.
    const content =
      `API_KEY=${KEY}\n`.padEnd(1980, '.') + `${KEY} ${'. '.repeat(500)}${KEY}`.padEnd(3000, ' .');
    body.messages.push(
      { role: 'assistant' },
      { role: 'tool', tool_call_id: records[2].callId, content },
    );
    await post({ ...request, body });
    expect(records[2].result).toMatch(/^API_KEY=\*+\n\.+\*+\n…\n/);
    expect(JSON.stringify(records)).not.toMatch(ANY_PART);
  });

  test("is hidden in Toolmend's own fault", async () => {
    vi.spyOn(checking, 'checkReply').mockImplementation(() => {
      throw new Error(`Cannot read ${KEY}.`);
    });
    const { errors, post } = await setUp([{ calls: [['read', '{}']] }], options);
    await (await post(request)).text();
    expect(errors).toEqual([expect.stringContaining('Cannot read [hidden].')]);
  });
});

test.each([true, false])(
  "hides a key that a fetch's error quotes, streamed: %s",
  async (stream) => {
    const fetch = async (url) =>
      new Response(new ReadableStream({ pull: (it) => it.error(new Error(`${url} failed`)) }));
    const response = await guardFetch({ fetch })(`http://127.0.0.1:1${CHAT}?key=${ENCODED}`, {
      method: 'POST',
      body: JSON.stringify(requestOn('chat', TOOLS, { stream })),
    });
    expect(await response.text()).toContain('?key=[hidden] failed');
  },
);

test("hides a key in the upstream's path", async () => {
  const urlsOf = ({ origin }) => ({ url: `${origin}/Zq7Xw2Vt9Rp4Mn6Lk3/v1` });
  const { gateway, errors, post } = await setUp([(it) => it.writeHead(404).end('No')], { urlsOf });
  await post();
  expect([gateway.upstream, ...errors]).toEqual([
    expect.stringMatching(/\d\/\[hidden]\/v1$/),
    expect.stringMatching(/\d\/\[hidden]\/v1/),
  ]);
});

test("hides a short key, but not in the server's address", async () => {
  const { upstream, errors, post } = await setUp([(it) => it.writeHead(404).end('Bad key 127')]);
  await post({ headers: { authorization: 'Bearer 127' } });
  expect(errors).toEqual([expect.stringMatching(`^${upstream.origin}.*"Bad key \\[hidden]"$`)]);
});

test('leaves a stand-in key and an ordinary parameter in a record', async () => {
  const raw = '{"content":"placeholder 2025-04-01-preview"}';
  const { records, post } = await setUp([{ calls: [['write', raw]] }]);
  const path = `${CHAT}?api-version=2025-04-01-preview`;
  await (await post({ path, headers: { authorization: 'Bearer placeholder' } })).text();
  expect(records.map((it) => [it.raw, it.masked])).toEqual([[raw, undefined]]);
});

test('refuses an upstream with a password, and does not repeat it', async () => {
  const { host } = await setUp();
  const upstream = { url: `http://me:${ENCODED}@127.0.0.1:1` };
  const { message } = await startGateway({ upstream, port: 0, host }).catch((error) => error);
  expect(message).toContain('must not hold a password');
  expect(message).not.toMatch(ANY_PART);
});

test.each(['http://me:secret@host/v1', 'http://host/v1?key=secret', 'http://host/v1?key=a@secret'])(
  'the editor lists %s without its key',
  (url) => expect(shownUrl(url)).toBe('http://host/v1'),
);
