import { beforeAll, describe, expect, test, vi } from 'vitest';
import { StreamEndTracker } from '../src/guard/stream-ends';
import { streamReply } from '../src/upstream/client';
import { readEndpoint } from '../src/upstream/endpoint';
import { chunk } from './support/endpoint';
import {
  answer,
  block,
  deltas,
  done,
  event,
  guarded,
  part,
  requestWith,
  stop,
  toolUse,
} from './support/wire';

// Thousands of streams are tried, so they come without a socket or a wait.
const bodies = vi.hoisted(() => []);
vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));
vi.mock('../src/upstream/send', async (original) => ({
  ...(await original()),
  async *send() {
    yield bodies.length > 1 ? bodies.shift() : bodies[0];
  },
}));

/** The last reply is given for good. */
async function play(replies, api = 'openai', streamEnds) {
  bodies.splice(0, Infinity, ...replies);
  const endpoint = readEndpoint({ url: 'http://127.0.0.1:1/v1', api });
  const seen = { text: '', told: [], calls: [], held: [] };
  function ask(followUp) {
    if (followUp.length > 0) seen.told.push(followUp.at(-1).content[0].text);
    return streamReply(endpoint, requestWith(), {});
  }
  const onAttempt = ({ calls }) => seen.held.push(...calls.flatMap((it) => it.held?.cause ?? []));
  try {
    const onText = (text) => (seen.text = text);
    seen.calls = (await guarded(ask, { onText, onAttempt, streamEnds })).calls;
  } catch (error) {
    seen.error = error.message;
  }
  return seen;
}

const _ = undefined;
const WORDS = ['Do ', 'NOT: ', 'delete it.'];
const PIECES = ['{"content":"rm -rf ./build', '/tmp', '"}'];
const MEANT = [
  ['write', { content: 'rm -rf ./build/tmp' }],
  ['list', { path: 'b' }],
];
const STREAMS = {
  openai:
    WORDS.map((content) => chunk({ content })).join('') +
    deltas(part(0, 'x', 'write', ''), ...PIECES.map((it) => part(0, _, _, it))) +
    deltas(part(1, 'y', 'list', '{}'), part(1, _, _, '{"path":"b"}')) +
    done(),
  anthropic:
    block(0, { type: 'text', text: '' }, ...WORDS.map((text) => ({ type: 'text_delta', text }))) +
    toolUse(1, 'write', PIECES) +
    toolUse(2, 'list', ['{"path":"b"}']) +
    stop(),
};

describe.each(Object.entries(STREAMS))('%s', (api, stream) => {
  const streamEnds = new StreamEndTracker();
  beforeAll(() => play([stream], api, streamEnds));

  /** The server has given one whole reply, and then gives this one to every retry too. */
  async function expectMeantOrNothing(body) {
    const { text, calls, error } = await play([body], api, streamEnds);
    expect([[], MEANT], body).toContainEqual(calls);
    const [said, note] = text.split(/\s*\*\*Toolmend:/);
    expect(WORDS.join('').startsWith(said), body).toBe(true);
    if (calls.length === 0) expect(error ?? note, body).toBeTruthy();
  }

  test('the whole stream gives its text and calls', async () => {
    expect(await play([stream], api)).toMatchObject({ text: WORDS.join(''), calls: MEANT });
  });

  test('cut at any byte, it gives what was meant or nothing, and says so', async () => {
    for (let at = 0; at < stream.length; at++) {
      await expectMeantOrNothing(stream.slice(0, at));
    }
  });

  test('so it does if the very first reply of a server is cut', async () => {
    for (let at = 0; at < stream.length; at++) {
      const { calls } = await play([stream.slice(0, at), stream], api);
      expect([[], MEANT], stream.slice(0, at)).toContainEqual(calls);
    }
  });

  test('so it does without the head or the tail of any data line', async () => {
    for (const { 0: line, index } of stream.matchAll(/^data: .*/gm)) {
      for (let at = 1; at < line.length; at++) {
        for (const torn of [line.slice(at), line.slice(0, at), `data: ${line.slice(at + 6)}`])
          await expectMeantOrNothing(
            stream.slice(0, index) + torn + stream.slice(index + line.length),
          );
      }
    }
  });
});

const readA = deltas(part(0, 'x', 'read', '{"path":"a"}'));
const said = chunk({ content: 'Let me read it.' });

test.each([
  ['length', 'openai', /cut off at the model's output limit/],
  ['max_tokens', 'anthropic', /cut off at the model's output limit/],
  ['model_context_window_exceeded', 'anthropic', /context is full/],
  ['content_filter', 'openai', /content filter/],
  ['sensitive', 'openai', /content filter/],
  ['refusal', 'anthropic', /refused/],
  ['error', 'openai', /server failed/],
  ['network_error', 'openai', /server failed/],
  ['', 'openai', /stopped sending/],
])('text that ends with "%s" is said to be cut', async (reason, api, says) => {
  const body =
    api === 'openai'
      ? said + (reason && done(reason))
      : block(0, { type: 'text', text: 'Let me read it.' }) + stop(reason);
  const { text, error = '', told } = await play([body], api);
  expect(text + error).toMatch(/^Let me read it\.[^]*cut off/);
  expect(text + error).toMatch(says);
  expect(told).toEqual([]);
});

test.each([
  ['a call', readA],
  ['a call as text', chunk({ content: '<function=read>{"path":"a"}</function>' })],
])('a server that never finishes after %s is asked again only once', async (_name, body) => {
  const streamEnds = new StreamEndTracker();
  const calls = [['read', { path: 'a' }]];
  expect(await play([body], _, streamEnds)).toMatchObject({
    calls,
    held: ['lost'],
    told: [expect.stringContaining('no fault of yours')],
  });
  expect(await play([body], _, streamEnds)).toMatchObject({ calls, held: [], told: [] });
  await play([body + done()], _, streamEnds);
  expect(await play([body], _, streamEnds)).toMatchObject({
    calls: [],
    error: expect.stringContaining('more calls may have been on their way'),
  });
});

test("on Anthropic's wire, calls never run without a finish", async () => {
  const body = toolUse(0, 'read', ['{"path":"a"}']) + event('content_block_stop', { index: 0 });
  expect(await play([body], 'anthropic')).toMatchObject({
    calls: [],
    held: ['lost', 'lost', 'lost'],
  });
});

test('a finish for calls loses none that stands in the text', async () => {
  const body = chunk({ content: '<function=list>{}</function>' }) + done();
  expect(await play([body])).toMatchObject({ calls: [['list', {}]], told: [] });
});

test('a server that closes its streams without a reason gets no notice', async () => {
  expect(await play([`${said}data: [DONE]\n\n`])).toMatchObject({ text: 'Let me read it.' });
  const list = `${deltas(part(0, 'x', 'list', '{}'))}data: [DONE]\n\n`;
  expect((await play([list])).calls).toEqual([['list', {}]]);
});

test.each([
  ['a filter', readA + done('content_filter'), ['lost']],
  ['a refusal beside a call', chunk({ refusal: 'No.' }) + readA + done(), ['lost']],
  ['an empty filtered reply', done('content_filter'), []],
])('after %s, nothing runs and the model is not pushed', async (_name, body, held) => {
  expect(await play([body, readA + done()])).toMatchObject({
    calls: [],
    told: [],
    held,
    error: expect.stringMatching(/Reword the request/),
  });
});

test.each([
  ["Ollama's empty chunk", said + chunk({ role: 'assistant', content: '' })],
  ['a finish for calls, and none', said + done()],
  ['a failure after a call', said + readA + done('error')],
])('%s is a lost call, whose text is shown once', async (_name, body) => {
  expect(await play([body, said + readA + done()])).toMatchObject({
    text: 'Let me read it.',
    calls: [['read', { path: 'a' }]],
    held: ['lost'],
  });
  expect(await play([body])).toMatchObject({
    text: 'Let me read it.',
    held: ['lost', 'lost', 'lost'],
    error: expect.stringContaining('did not run, after 3 attempts'),
  });
});

test.each([
  ['goes on', ['Let me ', 'read it. Now', '!'], 'Let me read it. Now!'],
  ['differs', ['Let me ', 'try again.'], 'Let me read it.\n\nLet me try again.'],
])('a retry whose text %s is shown', async (_name, pieces, text) => {
  const retry = pieces.map((content) => chunk({ content })).join('') + readA + done();
  expect((await play([said + done(), retry])).text).toBe(text);
});

test.each([
  ['refused', deltas(part(0, 'x', 'write', '{}')) + done(), 'call to `write`'],
  ['lost', done(), 'tool call'],
])(
  'if a %s call is answered with words alone, the chat says that it did not run',
  async (_name, body, call) => {
    const { text } = await play([body, answer('I created the file.')]);
    expect(text).toMatch(`I created the file.\n\n**Toolmend:** The model's ${call}`);
    expect(text).toContain('did not run');
  },
);

test('arguments past the size limit end in an error that names it', async () => {
  const huge = JSON.stringify({ content: 'x'.repeat(2 ** 24) });
  const { error } = await play([deltas(part(0, 'x', 'write', huge)) + done()]);
  expect(error).toContain('`write` (arguments are larger than the limit of 16 MiB)');
});
