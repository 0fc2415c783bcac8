import { describe, expect, test } from 'vitest';
import { guardFetch } from '../../src/fetch';
import { frameOf, replyOn, requestOn, ROUTES } from '../support/upstream.mjs';
import { TOOLS } from './clients';
import { BASE, read, serverOf } from './scripted-fetch';

const READ = { calls: [['read', '{"path":"a"}']] };
const readA = { name: 'read', raw: '{"path":"a"}' };
const THOUGHT = { reasoning: 'I should read it.' };
const PARSE_ERROR = {
  message: "error parsing tool call: raw='{', err=unexpected end of JSON input",
};
const failure = (status, error) => () => Response.json({ error }, { status });

describe.each(Object.keys(ROUTES).flatMap((wire) => [true, false].map((it) => [wire, it])))(
  '%s, streamed: %s',
  (wire, stream) => {
    async function play(replies, options = {}, fields = {}) {
      const { fetch, bodies } = serverOf(wire, replies);
      const got = await read(wire, guardFetch({ fetch, ...options }), { stream, ...fields }).catch(
        (error) => ({ error }),
      );
      return { ...got, requests: bodies.length, bodies };
    }

    test.each([THOUGHT, { text: '<think>I should read it.</think>' }])(
      'a reply that is only %o is asked for again',
      async (first) => {
        expect(await play([first, READ])).toMatchObject({ calls: [readA], requests: 2 });
        expect((await play([first, { text: 'Done.' }])).text).toMatch(/Done\.$/);
      },
    );

    test.each([
      ['only thinks again', THOUGHT],
      ['is cut off', { ...THOUGHT, isCut: true }],
      ['fails', failure(503, { message: 'Busy.' })],
      ['is hopeless', { calls: [['read', '{}']] }],
    ])('the client gets the first thought if the retry %s', async (_, retry) => {
      const { ending } = await read(wire, serverOf(wire, [THOUGHT]).fetch, { stream });
      const got = await play([THOUGHT, retry]);
      expect(got).toMatchObject({ text: '', calls: [], ending });
      expect(got.reasoning).toMatch(/^I should read it\./);
    });

    test.each([
      ['was cut off', { ...THOUGHT, isCut: true }, {}],
      ['is only observed', THOUGHT, { mode: 'observe' }],
      ['may not be retried', THOUGHT, { maxRetries: 0 }],
    ])('a thought that %s passes', async (_, reply, options) => {
      expect(await play([reply, READ], options)).toMatchObject({ calls: [], requests: 1 });
    });

    test("the server's error about its model's call is asked about", async () => {
      const got = await play([failure(500, PARSE_ERROR), READ]);
      expect(got).toMatchObject({ calls: [readA], requests: 2 });
      expect(got.bodies[1]).toContain('could not be read');
    });

    test.each([
      [{}, 3],
      [{ mode: 'observe' }, 1],
    ])('the client gets that error if it stays, with %o', async (options, requests) => {
      const got = await play(
        [failure(500, PARSE_ERROR), failure(400, { message: 'tool_use_failed' })],
        options,
      );
      expect(got).toMatchObject({ error: { status: 500 }, requests });
      expect(got.error.message).toContain('error parsing tool call');
    });

    test.each([
      ['rm -rf build && ls', 2],
      ['read" path="a', 2],
      ['', 2],
      ['no_such_tool', 1],
    ])('a call named %j takes %i requests', async (name, requests) => {
      const got = await play([{ calls: [[name, '{"path":"a"}']] }, READ]);
      expect(got).toMatchObject({ calls: [{ name: requests > 1 ? 'read' : name }], requests });
    });

    test.each([
      ['the same call twice', { calls: [...READ.calls, ...READ.calls] }],
      ['a call from an open code block', { text: 'For example:\n```xml\n', ...READ }],
      [
        'a call from a code block that is now empty',
        { text: 'Like so:\n```\n\n```\nSee?', ...READ },
      ],
    ])('%s is asked about once', async (_, reply) => {
      expect(await play([reply])).toMatchObject({
        calls: reply.calls.map(() => readA),
        requests: 2,
      });
      expect(await play([reply, { text: 'No.' }])).toMatchObject({ calls: [], requests: 2 });
      expect((await play([reply, failure(503, {})])).calls).toHaveLength(reply.calls.length);
    });

    test.each([
      '```sh\nls\n```\n',
      'It gave:\n```\n```\n',
      'Title\n~~~~~\n',
      '```js\na()```\n',
      '```\na\n```\n\n```\nb\n```',
    ])('a call after %j is not asked about', async (text) => {
      expect(await play([{ text, ...READ }])).toMatchObject({ requests: 1 });
    });
  },
);

test.each(Object.keys(ROUTES))(
  'an error about a call in mid-stream is asked about on %s',
  async (wire) => {
    const { events } = replyOn(wire, { text: 'Looking.', pieceSize: 99 });
    const start = events.slice(
      0,
      events.findIndex((it) => JSON.stringify(it).includes('Looking')) + 1,
    );
    const error = frameOf({ ...(wire !== 'chat' && { type: 'error' }), error: PARSE_ERROR });
    const broken = () =>
      new Response(start.map(frameOf).join('') + error, {
        headers: { 'content-type': 'text/event-stream' },
      });
    const fetch = guardFetch(serverOf(wire, [broken, READ]).fetch);
    expect(await read(wire, fetch, { stream: true })).toMatchObject({
      text: 'Looking.',
      calls: [readA],
    });

    const body = JSON.stringify(requestOn(wire, TOOLS, { stream: true }));
    const reply = await guardFetch(serverOf(wire, [broken]).fetch)(BASE + ROUTES[wire], {
      method: 'POST',
      body,
    });
    expect((await reply.text()).endsWith(error)).toBe(true);
  },
);
