import { Readable } from 'node:stream';
import { beforeEach, expect, test, vi } from 'vitest';
import { chunk } from '../../test/support/endpoint';
import {
  answer,
  deltas,
  done,
  failure,
  part,
  requestWith,
  roundAt,
  roundOf,
  say,
  serve,
} from '../../test/support/wire';
import { asMarkdown, withAdvice } from '../hosts/vscode/provider/advice';
import { readEndpoint } from './endpoint';

const waits = vi.hoisted(() => []);
vi.mock('node:timers/promises', () => ({ setTimeout: async (ms) => void waits.push(ms) }));
beforeEach(() => void waits.splice(0));

const hi = answer('Hi');
const call = deltas(part(0, 'x', 'read', '{"path":"a"}'));
const halfCall = deltas(part(0, 'x', 'read', '{"path":"b"'));
const dropAfter = (body) => (response) => response.write(body, () => response.socket.end());

test.each([
  ['429', failure(429, 'Slow down')],
  ['503', failure(503, 'Loading')],
  ['529', failure(529, 'Overloaded')],
  ['a 502 inside a 200', '{"error":{"code":502,"message":"Upstream"}}'],
  ['a drop before the answer', (response) => response.destroy()],
  ['a drop inside a call', dropAfter(halfCall)],
])('sends the same request again after %s', async (_name, fault) => {
  const { text, calls, requests } = await roundOf([fault, hi]);
  expect([text, calls]).toEqual(['Hi', []]);
  expect(requests[1].body).toEqual(requests[0].body);
});

test.each([
  [500, {}, /failed \(HTTP 500\)/, [0, 1, 2]],
  [429, { 'retry-after': '7' }, /limiting requests/, [7, 7, 7]],
  [429, { 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, /limiting requests/, [0, 0, 0]],
  [429, { 'retry-after': '3600' }, /limiting requests/, []],
  [400, {}, /rejected the request/, []],
  [402, {}, /wants payment/, []],
])('HTTP %i with %j ends in %s after waits of %j s', async (status, headers, says, seconds) => {
  await expect(roundOf([failure(status, 'No', headers)])).rejects.toThrow(says);
  expect(waits.map((ms) => Math.floor(ms / 1000))).toEqual(seconds);
});

test('a drop after text is an error, since the text would be shown twice', async () => {
  await expect(roundOf([dropAfter(chunk({ content: 'H' })), hi])).rejects.toThrow(
    'dropped the connection',
  );
});

test('a call that a drop cuts after text is asked for again, and the model is not blamed', async () => {
  const dropped = dropAfter(chunk({ content: 'H' }) + halfCall);
  const { calls, requests } = await roundOf([dropped, call + done()]);
  expect(calls).toEqual([['read', { path: 'a' }]]);
  expect(requests[1].body.messages.at(-1).content).toContain('no fault of yours');
  await expect(roundOf([dropped])).rejects.toThrow('The connection dropped');
});

test.each([
  ['a drop', dropAfter(call + chunk({}, 'tool_calls'))],
  ['silence', (response) => response.write(call + chunk({}, 'tool_calls'))],
  ['an open connection', (response) => response.write(call + done())],
])('%s after the finish loses nothing', async (_name, reply) => {
  const round = await roundOf([reply], {}, { stallMs: 500 });
  expect(round).toMatchObject({ calls: [['read', { path: 'a' }]], requests: [{}] });
});

test.each([
  ['before its answer', () => {}],
  ['within it', (response) => response.write(halfCall)],
])('a server that stalls %s times out', async (_name, reply) => {
  const error = await roundOf([reply], {}, { stallMs: 50 }).catch(withAdvice);
  expect(error.message).toMatch(/sent nothing.*timeoutSeconds/);
});

test.each([false, true])('cancelling closes the connection (after text: %s)', async (hasText) => {
  const controller = new AbortController();
  const closed = vi.fn();
  function reply(response) {
    response.on('close', closed);
    if (hasText) response.write(chunk({ content: 'H' }));
    else controller.abort();
  }
  const { endpoint, requests } = await serve([reply]);
  const round = roundAt(endpoint, { signal: controller.signal, onText: () => controller.abort() });
  await expect(round).rejects.toMatchObject({ name: 'AbortError' });
  await expect.poll(() => closed, { timeout: 10_000 }).toHaveBeenCalled();
  expect(requests).toHaveLength(1);
});

test('a stream that never ends meets the size limit', async () => {
  function* endless() {
    yield 'data: ';
    for (const piece = Buffer.alloc(1 << 20, 'x'); ;) yield piece;
  }
  await expect(roundOf([(response) => Readable.from(endless()).pipe(response)])).rejects.toThrow(
    'limit of 128 MB',
  );
});

test.each([
  [500, { message: "error parsing tool call: raw='{', err=unexpected end" }],
  [400, { message: 'Validation failed. '.repeat(50), code: 'tool_use_failed' }],
])('asks the model again when the server rejects its call with %i', async (status, error) => {
  const { calls, requests } = await roundOf([failure(status, error), call + done()]);
  expect(calls).toEqual([['read', { path: 'a' }]]);
  expect(requests[1].body.messages.at(-1).content).toMatch(/could not be read/);
  await expect(roundOf([failure(status, error)])).rejects.toThrow(
    /after 3 attempts\. The server could not read its own model's tool call/,
  );
});

test.each([
  ['a complaint about the history', [failure(400, 'Invalid tool_call_id')], /rejected the request/],
  ['empty replies', [answer(' ')], /reply was empty, after 3 attempts/],
  [
    'a refused call, then empty replies',
    [chunk({ content: 'H' }) + halfCall, answer('')],
    /call to `read` \(cut off/,
  ],
  ['a web page', ['<html></html>'], /not as this kind of model API does/],
])('explains %s', async (_name, replies, says) => {
  await expect(roundOf(replies)).rejects.toThrow(says);
});

test('follows a redirect within the origin, and none that leaves it', async () => {
  const redirect = (location) => (response) => response.writeHead(307, { location }).end();
  const { requests } = await roundOf([redirect('/moved'), hi], { apiKey: 'the-key' });
  expect(requests[1]).toEqual({ ...requests[0], url: '/moved' });
  const other = await serve([hi]);
  await expect(roundOf([redirect(other.url)], { apiKey: 'the-key' })).rejects.toThrow(
    'will not send your key',
  );
  expect(other.requests).toEqual([]);
  await expect(roundOf([redirect('/again')])).rejects.toThrow('redirects without end');
});

test.each([
  [401, 'sk/secret+1', '{"error":"Bad sk/secret+1"}', 'Bad [hidden]'],
  [200, 'sk/secret+1', '{"error":"Bad sk/secret+1"}', 'Bad [hidden]'],
  [400, 'sk/secret+1', 'Bad sk%2Fsecret%2B1 sk\\/secret+1', 'Bad [hidden] [hidden]'],
  [400, 'x', 'Key x exceeds the context', 'Key [hidden] exceeds the context'],
])('HTTP %i does not repeat the key %s', async (status, apiKey, body, complaint) => {
  const error = await roundOf([(response) => response.writeHead(status).end(body)], {
    apiKey,
  }).catch((it) => it);
  expect(error.facts.complaint).toBe(complaint);
  expect(asMarkdown(error)).toContain(`\`${complaint}\``);
});

test.each([
  ['', '/v1/chat/completions'],
  ['/', '/v1/chat/completions'],
  ['/v1/', '/v1/chat/completions'],
  ['/v1/chat/completions/', '/v1/chat/completions'],
  ['/chat/completions', '/v1/chat/completions'],
  ['/chat/completions', '/chat/completions'],
  ['/gateway', '/gateway/chat/completions'],
  ['/api/paas/v4', '/api/paas/v4/chat/completions'],
  ['/v1?api-version=2', '/v1/chat/completions?api-version=2'],
])('the URL "%s" finds %s, and remembers it', async (path, route) => {
  const { origin, requests } = await serve([
    (response, { url }) => response.writeHead(url === route ? 200 : 404).end(hi),
  ]);
  const endpoint = readEndpoint({ url: origin + path });
  await roundAt(endpoint);
  requests.length = 0;
  await roundAt(endpoint);
  expect(requests.map(({ url }) => url)).toEqual([route]);
});

test.each([
  [{ url: 'localhost:1' }, /must start with http/],
  [{ url: 'http://me:pw@localhost' }, /must not hold a password/],
  [{ api: 'other' }, /"api" must be/],
  [{ apiKey: 'a\nb' }, /Enter it again/],
  [{ headers: { a: 'b\nc' } }, /one line of text/],
  [{ models: [{}] }, /must be an id/],
])('refuses the group %j', (group, says) => {
  expect(() => readEndpoint({ url: 'http://localhost', ...group })).toThrow(says);
});

test('mends a request whose rejection is the first event of a stream, but not after text', async () => {
  const message = 'Error rendering prompt with jinja template: "Conversation roles must alternate"';
  const rejection = `event: error\ndata: ${JSON.stringify({ error: { message } })}\n\n`;
  const late = requestWith({ messages: [say('user', 'Go.'), say('system', 'Late.')] });
  const { text, requests } = await roundOf([rejection, hi], {}, { request: late });
  expect([text, ...requests.map(({ body }) => body.messages.length)]).toEqual(['Hi', 2, 1]);

  const started = [chunk({ content: 'So' }) + rejection, hi];
  await expect(roundOf(started, {}, { request: late })).rejects.toThrow(/must alternate/);
});
