import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readFrames } from '../src/wire/payloads';
import { APIS } from '../src/wire/protocols';
import { chunk, sse } from './support/endpoint';
import { runs } from './support/property';
import { answer, block, deltas, done, event, part, roundOf, stop, toolUse } from './support/wire';

const _ = undefined;
const [A, B] = ['{"path":"a"}', '{"path":"b"}'];
const [readA, readB] = [
  ['read', { path: 'a' }],
  ['read', { path: 'b' }],
];
const callA = deltas(part(0, 'x', 'read', A));
const message = { content: 'Hi', tool_calls: [part(_, 'x', 'read', A), part(_, 'y', 'read', B)] };
const whole = { choices: [{ message, finish_reason: 'tool_calls' }] };
const anthropic = { api: 'anthropic' };

describe('chat completions', () => {
  test.each([
    [
      'no index',
      [part(_, 'x', 'read', '{"path"'), part(_, _, _, ':"a"}'), part(_, 'y', 'read', B)],
      [readA, readB],
    ],
    [
      'index 0 for every call',
      [part(0, 'x', 'read', A), part(0, 'y', 'read', '{"pa'), part(0, _, _, 'th":"b"}')],
      [readA, readB],
    ],
    [
      'index 0 and no id',
      [part(0, _, 'read', A), part(0, _, 'read', ''), part(0, _, _, B)],
      [readA, readB],
    ],
    ['a first index of 1', [part(1, 'x', 'read', ''), part(1, _, _, A)], [readA]],
    [
      'an index that counts chunks',
      [part(0, 'x', 'read', '{"path"'), part(1, _, _, ':"a"}')],
      [readA],
    ],
    [
      'interleaved calls',
      [part(0, 'x', 'read', '{"path"'), part(1, 'y', 'read', B), part(0, _, _, ':"a"}')],
      [readA, readB],
    ],
    ['the same call twice', [part(0, 'x', 'read', A), part(1, 'y', 'read', A)], [readA, readA]],
    [
      'id and name on each chunk',
      [part(0, 'x', 'read', '{"path"'), part(0, 'x', 'read', ':"a"}')],
      [readA],
    ],
    [
      'another id after the first chunk',
      [
        part(0, 'x', 'read', ''),
        part(0, 'y', 'read', '{"path"'),
        part(0, 'y', 'read', ':"a"}'),
        part(0, 'y', 'read', ''),
      ],
      [readA],
    ],
    ['empty ids', [part(0, '', 'read', A), part(1, '', 'read', B)], [readA, readB]],
    ['one id for two calls', [part(0, 'x', 'read', A), part(1, 'x', 'read', B)], [readA, readB]],
    [
      'id and name apart',
      [
        part(0, 'x'),
        part(0, _, 'read'),
        part(0, _, _, A),
        part(0, 'y'),
        part(0, _, 'read'),
        part(0, _, _, B),
      ],
      [readA, readB],
    ],
    ['a name in pieces', [part(0, 'x', 're'), part(0, _, 'ad'), part(0, _, _, A)], [readA]],
    ['a tag glued to the name', [part(0, 'x', 'read</arg_value>', A)], [readA]],
    [
      'a phantom call',
      [part(0, 'x', 'read', A), part(1, 'p', _, '{}'), part(2, 'y', 'read', B)],
      [readA, readB],
    ],
    ['arguments as an object', [part(0, 'x', 'read', { path: 'a' }), part(0, _, _, {})], [readA]],
    [
      'snapshots',
      [part(0, 'x', 'read', '{"pa'), part(0, _, _, '{"pa'), part(0, _, _, A), part(0, _, _, A)],
      [readA],
    ],
    [
      'a double-encoded summary',
      [
        part(0, 'x', 'read', '{"path"'),
        part(0, _, _, ':"a"}'),
        part(0, 'x', 'read', JSON.stringify(A)),
      ],
      [readA],
    ],
    [
      'a summary under a new index',
      [part(0, 'x', 'read', A), part(1, 'x', 'read', JSON.stringify(A))],
      [readA],
    ],
    ['an empty delta at the end', [part(0, 'x', 'read', A), part(0, '', '', '')], [readA]],
    [
      'a placeholder first',
      [part(0, 'x', 'read', '{}'), part(0, _, _, ' {"path"'), part(0, _, _, ':"a"}')],
      [readA],
    ],
    ['a placeholder last', [part(0, 'x', 'read', A), part(0, 'x', 'read', '{}')], [readA]],
    ['a lost last brace', [part(0, 'x', 'read', '{"path":"a"')], [readA]],
    ['no arguments for a tool that needs none', [part(0, 'x', 'list', '')], [['list', {}]]],
  ])('%s', async (_name, parts, want) => {
    const { calls, ids, requests } = await roundOf([deltas(...parts) + done()]);
    expect(calls).toEqual(want);
    expect(new Set(ids.filter(Boolean)).size).toBe(want.length);
    // The model is asked about a call that it has made twice.
    expect(requests).toHaveLength(
      new Set(want.map((it) => JSON.stringify(it))).size < want.length ? 2 : 1,
    );
  });

  const streamed = chunk({ content: 'Hi' }) + deltas(part(0, _, 'read', A), part(1, _, 'read', B));
  test.each([
    ['"stop" beside calls', streamed + done('stop')],
    ['no finish after whole calls', streamed],
    ['CRLF and comments', `: wait\n\n${streamed}${done()}`.replaceAll('\n', '\r\n')],
    ['no blank lines', (streamed + done()).replaceAll('\n\n', '\n')],
    [
      'a keep-alive, and an event of an unknown kind',
      `data: ping\n\nevent: other\ndata: {oops\n\n: cost {"a":1}\n\n${streamed}${done()}`,
    ],
    ['a whole message after the deltas', streamed + sse(whole)],
    [
      'an empty function_call',
      chunk({ ...message, function_call: { name: '', arguments: '' } }) + done(),
    ],
    ['a body that is not streamed', `\n\n${JSON.stringify(whole, null, 2)}`],
    ['a message beside an empty delta', JSON.stringify({ choices: [{ message, delta: {} }] })],
    ['a wrapped body', JSON.stringify({ data: whole, success: true })],
  ])('%s', async (_name, body) => {
    expect(await roundOf([body])).toMatchObject({ text: 'Hi', calls: [readA, readB] });
  });

  test.each([
    ['a cut call reported as "stop"', deltas(part(0, 'x', 'read', '{"path":"b')) + done('stop')],
    ['a cut call reported as "tool_calls"', deltas(part(0, 'x', 'read', '{"path":"b')) + done()],
    ['an open call with no finish', deltas(part(0, 'x', 'read', '{"path":"b"'))],
    [
      'an open call with only [DONE]',
      `${deltas(part(0, 'x', 'read', '{"path":"b"'))}data: [DONE]\n\n`,
    ],
    [
      '"stop" after "length"',
      deltas(part(0, 'x', 'read', '{"path":"b"')) + chunk({}, 'length') + done('stop'),
    ],
    ['a call cut before its arguments', deltas(part(0, 'x', 'list', '')) + done('length')],
    ['a call cut after its placeholder', deltas(part(0, 'x', 'list', '{}')) + done('length')],
    ['all arguments lost', deltas(part(0, 'x', 'read', '')) + done()],
    ['two objects in one call', deltas(part(0, 'x', 'read', B), part(0, _, _, A)) + done()],
    ['a finish for calls, and none', done()],
    ['an empty reply', answer('')],
    ['an empty body', ''],
  ])('asks again after %s', async (_name, body) => {
    const { calls, requests } = await roundOf([body, callA + done()]);
    expect(calls).toEqual([readA]);
    const [, assistant, told] = requests[1].body.messages;
    expect(assistant.content).not.toBe('');
    for (const call of assistant.tool_calls ?? []) expect(call.function.arguments).toBe('{}');
    expect(told.content).toMatch(/not run|Send it again|Go on/);
  });

  test('a lost first brace never gives other arguments', async () => {
    const { calls } = await roundOf([
      deltas(part(0, 'x', 'read', A.slice(1))) + done(),
      callA + done(),
    ]);
    expect(calls).toEqual([readA]);
  });

  test('an unreadable piece leaves no gap in a value', async () => {
    const [first, last] = [part(0, 'x', 'read', '{"path":"x'), part(0, _, _, 'z"}')].map((it) =>
      deltas(it),
    );
    const broken = deltas(part(0, _, _, 'y')).replace('"y"', '"\ty"');
    const body = chunk({ content: 'Hi' }) + first + broken + last + done();
    expect((await roundOf([body, callA + done()])).calls).toEqual([readA]);
  });

  test.each([
    sse({ choices: [], error: { message: 'No credit' } }),
    sse({ choices: [{ delta: {}, error: { message: 'No credit' } }] }),
    sse({ object: 'error', message: 'No credit' }),
    'event: error\ndata: No credit\n\n',
    'event: error\ndata: {"code":400,"message":"No credit"}\n\n',
    `${callA}error: {"message":"No credit"}\n\n`,
    `${callA}{"error":{"message":"No credit"}}\n`,
    '{"base_resp":{"status_code":1008,"status_msg":"No credit"}}',
  ])('reports the error inside a 200: %j', async (body) => {
    await expect(roundOf([body])).rejects.toThrow('failed while it answered. It said: "No credit"');
  });

  test.each([
    ['reasoning_content', chunk({ reasoning_content: 'Hm' }), 'Hm'],
    [
      'reasoning in two fields',
      chunk({ reasoning: 'Hm', reasoning_details: [{ text: 'Hm' }] }),
      'Hm',
    ],
    [
      'think tags',
      ['\n<th', 'ink>H', 'm</thi', 'nk>'].map((content) => chunk({ content })).join(''),
      'Hm',
    ],
  ])('shows %s as reasoning', async (_name, start, reasoning) => {
    expect(await roundOf([start + answer('Hi')])).toMatchObject({ reasoning, text: 'Hi' });
  });

  test.each([
    { prompt_tokens_details: { cached_tokens: 4 } },
    { prompt_cache_hit_tokens: 4 },
    { cached_tokens: 4 },
  ])('reads usage with %j', async (cached) => {
    const last = sse({ choices: [], usage: { prompt_tokens: 9, completion_tokens: 2, ...cached } });
    const { usage } = await roundOf([chunk({ content: 'Hi' }, 'stop') + last]);
    expect(usage).toEqual({ inputTokens: 9, outputTokens: 2, cachedTokens: 4 });
  });
});

describe('Anthropic messages', () => {
  const content = [{ type: 'tool_use', id: 't', name: 'read', input: { path: 'a' } }];
  const good = toolUse(0, 'read', ['', '{"path"', ':"a"}']) + stop();
  const overloaded = event('error', { error: { type: 'overloaded_error', message: 'Busy' } });

  test.each([
    ['pieces after the placeholder', good, [readA]],
    ['the whole input at the start', toolUse(0, 'read', [], { path: 'a' }) + stop(), [readA]],
    [
      'the input at the start and in pieces',
      toolUse(0, 'read', [A], { path: 'a' }) + stop(),
      [readA],
    ],
    [
      'one index for two blocks',
      toolUse(0, 'read', [A]) + toolUse(0, 'read', [B]) + stop(),
      [readA, readB],
    ],
    ['no input', toolUse(0, 'list', ['']) + stop(), [['list', {}]]],
    ['"end_turn" beside a call', toolUse(0, 'read', [A]) + stop('end_turn'), [readA]],
    ['a body that is not streamed', JSON.stringify({ type: 'message', content }), [readA]],
    [
      'a call in a text block',
      block(0, {
        type: 'text',
        text: '<minimax:tool_call><invoke name="read"><parameter name="path">a</parameter></invoke></minimax:tool_call>',
      }) + stop('end_turn'),
      [readA],
    ],
  ])('%s', async (_name, body, calls) => {
    expect(await roundOf([body], anthropic)).toMatchObject({ calls, text: '', requests: [{}] });
  });

  test.each([
    ['"tool_use" with no block', stop()],
    ['the token limit', toolUse(0, 'read', ['{"path":"b"']) + stop('max_tokens')],
    ['no finish', toolUse(0, 'list', [])],
    ['an overload before any text', overloaded],
  ])('asks again after %s', async (_name, body) => {
    expect((await roundOf([body, good], anthropic)).calls).toEqual([readA]);
  });

  test('an overload after text is an error', async () => {
    const body = block(0, { type: 'text', text: 'Hi' }) + overloaded;
    await expect(roundOf([body, good], anthropic)).rejects.toThrow('Busy / overloaded_error');
  });

  test('counts cached tokens as input', async () => {
    const counts = { input_tokens: 1, cache_creation_input_tokens: 2, cache_read_input_tokens: 4 };
    const { usage } = await roundOf(
      [event('message_start', { message: { usage: counts } }) + good],
      anthropic,
    );
    expect(usage).toEqual({ inputTokens: 7, outputTokens: 5, cachedTokens: 4 });
  });
});

describe.each(['openai', 'anthropic'])('%s, split at any bytes', (api) => {
  function bodyOf(text, args, newline) {
    const pieces = args.match(/[^]{1,7}/gu);
    const body =
      api === 'openai'
        ? chunk({ content: text }) +
          deltas(part(0, 't1', 'write'), ...pieces.map((it) => part(0, _, _, it))) +
          done()
        : block(0, { type: 'text' }, { type: 'text_delta', text }) +
          toolUse(1, 'write', pieces) +
          stop();
    return Buffer.from(body.replaceAll('\n', newline));
  }
  function split(bytes, cuts) {
    const ends = [...cuts.map((it) => it % bytes.length).toSorted((a, b) => a - b), bytes.length];
    return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
  }
  const text = fc.string({ unit: 'grapheme' }).map((it) => `é${it}.`);
  const inputs = [
    text,
    text,
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.array(fc.nat(), { maxLength: 30 }),
  ];

  test('the reader gives the same reply', () =>
    fc.assert(
      fc.asyncProperty(...inputs, async (said, content, newline, cuts) => {
        const args = JSON.stringify({ content });
        const chunks = ReadableStream.from(split(bodyOf(said, args, newline), cuts));
        const reader = APIS[api].createReader();
        const events = [];
        for await (const { payload } of readFrames(chunks.pipeThrough(new TextDecoderStream())))
          if (payload !== 'done') events.push(...reader.read(payload));
        expect(events.map((it) => it.text ?? '').join('')).toBe(said);
        expect(reader.finish()).toMatchObject([
          { cutOff: false, calls: [{ id: 't1', name: 'write', args }] },
        ]);
      }),
      runs,
    ));

  test('so does a round over HTTP', () =>
    fc.assert(
      fc.asyncProperty(...inputs, async (said, content, newline, cuts) => {
        async function reply(response) {
          for (const piece of split(bodyOf(said, JSON.stringify({ content }), newline), cuts)) {
            response.write(piece);
            await new Promise(setImmediate);
          }
          response.end();
        }
        expect(await roundOf([reply], { api })).toMatchObject({
          text: said,
          calls: [['write', { content }]],
        });
      }),
      { ...runs, numRuns: 40 },
    ));
});
