import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { guardFetch } from '../../src/fetch';
import { requestOn, startUpstream } from '../support/upstream.mjs';
import { TOOLS } from './clients';

const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.1');
const body = JSON.stringify(requestOn('chat', TOOLS));

afterEach(() => vi.unstubAllGlobals());

/** A server whose first call is refused, and a global dispatcher that notes what it is asked. */
async function setUp(fields = {}) {
  const upstream = await startUpstream(
    { calls: [['read', '{}']] },
    { calls: [['read', '{"path":"a",}']] },
  );
  onTestFinished(upstream.close);
  // Node makes its dispatcher on first use.
  await (await fetch(upstream.url)).text();
  const usual = globalThis[GLOBAL_DISPATCHER];
  const dispatch = vi.fn((options, handler) => usual.dispatch(options, handler));
  globalThis[GLOBAL_DISPATCHER] = { dispatch, ...fields };
  onTestFinished(() => (globalThis[GLOBAL_DISPATCHER] = usual));
  async function post(send, init) {
    const response = await send(`${upstream.url}/chat/completions`, {
      method: 'POST',
      body,
      ...init,
    });
    return (await response.json()).choices[0].message.tool_calls[0].function.arguments;
  }
  const limits = () => dispatch.mock.calls.map(([it]) => [it.headersTimeout, it.bodyTimeout]);
  return { url: upstream.url, usual, dispatch, post, limits };
}

test('a request to a model and its retry go through the global dispatcher, with no time limit', async () => {
  const { post, limits } = await setUp();
  expect(await post(guardFetch)).toBe('{"path":"a"}');
  expect(limits()).toEqual([
    [0, 0],
    [0, 0],
  ]);
});

test('any other request keeps its limits', async () => {
  const { url, limits } = await setUp();
  await (await guardFetch(`${url}/models`)).text();
  expect(limits()).toEqual([[undefined, undefined]]);
});

test('a mock dispatcher gets the body as text', async () => {
  const { post, dispatch } = await setUp({ isMockActive: true });
  await post(guardFetch);
  expect(dispatch.mock.calls[0][0].body).toBe(body);
});

test("a request's own dispatcher is used as it is", async () => {
  const { post, usual, limits } = await setUp();
  const dispatch = vi.fn((options, handler) => usual.dispatch(options, handler));
  await post(guardFetch, { dispatcher: { dispatch } });
  expect([dispatch.mock.calls.map(([it]) => it.headersTimeout), limits()]).toEqual([
    [undefined, undefined],
    [],
  ]);
});

test.each(['replaces the global one', 'is passed in'])(
  'a fetch that %s is given no dispatcher',
  async (how) => {
    const { post } = await setUp();
    const original = fetch;
    const own = vi.fn((url, init) => original(url, init));
    const guarded = guardFetch(how === 'is passed in' ? own : {});
    if (how !== 'is passed in') vi.stubGlobal('fetch', own);
    expect(await post(guarded)).toBe('{"path":"a"}');
    expect(own.mock.calls.map(([, init]) => 'dispatcher' in init)).toEqual([false, false]);
  },
);

test('says that a server dropped the connection, and not that it could not be reached', async () => {
  const server = createServer((_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .write('data: {"choices":[{"delta":{"content":"Half"}}]}\n\n', () => response.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}/v1/chat/completions`;
  const response = await guardFetch(url, { method: 'POST', body });
  expect(await response.text()).toMatch(/Half[^]*dropped the connection/);
});
