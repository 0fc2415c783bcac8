import fc from 'fast-check';
import { getEventListeners } from 'node:events';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { guardFetch } from '../../src/fetch';
import { ClientRequest } from '../../src/gateway/client-request';
import * as checking from '../../src/guard/check-reply';
import { runs } from '../support/property';
import { frameOf, replyOn, requestOn, responseOf, ROUTES } from '../support/upstream.mjs';
import { TOOLS } from './clients';
import { BASE, read, serverOf } from './scripted-fetch';

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

const PROTOCOLS = Object.keys(ROUTES);
const A = '{"path":"a"}';
const readA = { name: 'read', raw: A };
const hermes = (name, raw) => `<tool_call>{"name":"${name}","arguments":${raw}}</tool_call>`;
const CALLED = { chat: 'tool_calls', messages: 'tool_use', responses: 'completed' };
const sse = (body) => new Response(body, { headers: { 'content-type': 'text/event-stream' } });

function post(wire, replies, fields = {}, options = {}) {
  const body = JSON.stringify(requestOn(wire, TOOLS, { stream: true, ...fields }));
  return guardFetch({ fetch: serverOf(wire, replies).fetch, ...options })(BASE + ROUTES[wire], {
    method: 'POST',
    body,
  });
}

describe.each(
  PROTOCOLS.flatMap((wire) => [
    [wire, true],
    [wire, false],
  ]),
)('%s, streamed: %s', (wire, stream) => {
  async function play(replies, options = {}, fields = {}) {
    const { fetch, bodies } = serverOf(wire, replies);
    return {
      ...(await read(wire, guardFetch({ fetch, ...options }), { stream, ...fields })),
      bodies,
    };
  }

  test('any sound reply reaches the client with the same content', () => {
    const tricky = fc.constantFrom(
      '<',
      '<tool',
      '\n',
      '\n\n',
      '```',
      '{"name"',
      'read',
      '<think>',
      '</think>',
      '[',
      ' ',
      'data: ',
    );
    const text = fc
      .array(fc.oneof(tricky, fc.string({ unit: 'grapheme' })), { maxLength: 8 })
      .map((it) => it.join(''));
    const raw = fc
      .tuple(fc.stringMatching(/^[\w é😀<>"]*$/u), fc.nat(2))
      .map(([content, indent]) => JSON.stringify({ content }, null, indent));
    const reply = fc.record({
      reasoning: text,
      text,
      calls: fc.array(
        fc.tuple(fc.constant('write'), raw, fc.constantFrom({}, { extra: { a: 1 } })),
        { maxLength: 3 },
      ),
      pieceSize: fc.integer({ min: 1, max: 20 }),
    });
    return fc.assert(
      fc.asyncProperty(reply, async (it) => {
        // A reply that is only a thought is asked for again.
        fc.pre(
          it.calls.length > 0 ||
            it.text.split('</think>').at(-1).trim() !== '' ||
            it.text + it.reasoning === '',
        );
        const { bodies, ...got } = await play([it], { suspectCalls: 'off' });
        expect(got).toEqual(await read(wire, serverOf(wire, [it]).fetch, { stream }));
        expect(bodies).toHaveLength(1);
      }),
      { ...runs, numRuns: Math.ceil(runs.numRuns / 4) },
    );
  });

  test('repairs a call, and keeps what came with it', async () => {
    const calls = [['functions.read', '{"path":"a","line":"3"}', { extra: 1 }]];
    expect(await play([{ text: 'Looking.', calls }])).toMatchObject({
      text: 'Looking.',
      calls: [{ name: 'read', raw: '{"path":"a","line":3}', extra: 1 }],
    });
  });

  test('the question about a call in text is private, and a proper call answers it', async () => {
    const first = { reasoning: 'Hm.', text: `Voici.\n${hermes('read', A)}` };
    expect(
      await play([first, { reasoning: 'Yes.', text: 'Here.', calls: [['read', A]] }]),
    ).toMatchObject({
      text: 'Voici.\n',
      reasoning: 'Hm.',
      calls: [readA],
      ending: CALLED[wire],
    });
  });

  test('reasoning that led to no call is not followed by more, which a server would reject', async () => {
    const replies = [
      { reasoning: 'One.', calls: [['read', '{}']] },
      { reasoning: 'Two.', calls: [['read', A]] },
    ];
    const { reasoning, calls } = await play(replies);
    expect(calls).toEqual([readA]);
    expect(wire === 'responses' ? ['One.', 'Two.'] : [reasoning]).toContain(reasoning);
  });

  test('a call is not given its last brace when the usage shows that the reply was cut', async () => {
    const replies = [
      { calls: [['read', '{"path":"a"']] },
      { calls: [['read', '{"path":"a","line":2}']] },
    ];
    const limit = (tokens) => ({
      [wire === 'responses' ? 'max_output_tokens' : 'max_tokens']: tokens,
    });
    // On this wire, a reply that is not streamed has its arguments parsed.
    if (wire === 'messages' && !stream) replies.shift();
    expect((await play(replies, {}, limit(5))).calls).toEqual([
      { name: 'read', raw: '{"path":"a","line":2}' },
    ]);
  });

  test('asks again in private, with the same body and the exchange at its end', async () => {
    const bad = {
      reasoning: 'Hm.',
      text: 'Looking.',
      calls: [
        ['write', '{"content":"x"}'],
        ['read', '{}'],
      ],
    };
    const { bodies, ...got } = await play(
      [bad, { text: 'Looking.', calls: [['read', A]] }],
      {},
      { unknown: [1] },
    );
    expect(got).toMatchObject({
      text: "Looking.\n\n**Toolmend:** The model's call to `write` did not run, and the model has not sent it again.",
      calls: [readA],
      ending: CALLED[wire],
      tokens: 10,
    });
    const [first, second] = bodies.map((it) => JSON.parse(it));
    const field = wire === 'responses' ? 'input' : 'messages';
    expect({ ...second, [field]: second[field].slice(0, 1) }).toEqual(first);
    expect(bodies[1]).toMatch(
      /Hm\.[^]*another call in the same reply[^]*The call to read was not run/,
    );
  });

  test.each([
    ['alone', '', hermes('read', A)],
    ['after text', 'Looking.', hermes('read', A)],
    ['without markers', '', `{"name":"read","arguments":${A}}`],
  ])('runs a call that is written as text, %s', async (_name, text, call) => {
    expect(await play([{ text: text + call }, { text: 'RUN' }])).toMatchObject({
      text,
      calls: [readA],
      ending: CALLED[wire],
    });
  });

  test('ends the turn when the retries are used up', async () => {
    await expect(play([{ calls: [['read', '{}']] }])).rejects.toThrow(
      stream ? /ended the turn/ : /400.*still wrong after 3 attempts/,
    );
  });

  test('asks once about a suspect call', async () => {
    const raw = '{"content":"Done.</parameter>"}';
    const { calls, bodies } = await play([{ calls: [['write', raw]] }]);
    expect([calls, bodies.length]).toEqual([[{ name: 'write', raw }], 2]);
  });

  test.each([
    ['Writes a file.', 2],
    ['Mark what stays with // ... existing code ...', 1],
  ])('goes by a description for whether code may be left out: %s', async (description, count) => {
    const { tools } = requestOn(wire, [{ ...TOOLS[1], description }]);
    const raw = JSON.stringify({ content: '// ... existing code ...\nrun();' });
    const { calls, bodies } = await play([{ calls: [['write', raw]] }], {}, { tools });
    expect([calls, bodies.length]).toEqual([[{ name: 'write', raw }], count]);
  });

  test.each([
    ['an unlisted tool', { calls: [['deferred', '{"n":"1"}']] }, {}, {}],
    ['an empty reply', {}, {}, {}],
    [
      'a call in a thought that was cut',
      { text: `<think>Maybe:\n${hermes('read', A)}`, isCut: true },
      {},
      {},
    ],
    [
      'a call in an analysis',
      { text: `<|channel|>analysis<|message|>\n${hermes('read', A)}\nNo.<|end|>I will not.` },
      { stripControlTokens: false },
      {},
    ],
    [
      'an answer that was asked for as JSON',
      { text: `{"name":"read","arguments":${A}}` },
      {},
      { response_format: { type: 'json_object' } },
    ],
    [
      'a call in text, where the tools are narrowed',
      { text: hermes('read', A) },
      {},
      { tool_choice: { type: 'allowed_tools' } },
    ],
    ['text that was cut', { text: 'First, the', isCut: true }, {}, {}],
    [
      'anything, while observing',
      { text: 'a<|im_end|>', calls: [['read', '{"line":"3"}']] },
      { mode: 'observe' },
      {},
    ],
    [
      'a call in text, with that layer off',
      { text: hermes('read', A) },
      { recoverLeakedCalls: false },
      {},
    ],
    [
      'a call in text, where calls are forbidden',
      { text: hermes('read', A) },
      {},
      { tool_choice: 'none' },
    ],
    ...{
      chat: [['several choices', { calls: [['read', '{}']] }, {}, { n: 2 }]],
      messages: [],
      responses: [
        ['a stateful request', { calls: [['read', '{}']] }, {}, { previous_response_id: 'r' }],
        ['a namespaced call', { calls: [['read', '{}', { namespace: 'mcp' }]] }, {}, {}],
        ['a free-form call', { calls: [['write', '*** a', { type: 'custom_tool_call' }]] }, {}, {}],
      ],
    }[wire],
  ])('leaves alone %s', async (_name, reply, options, fields) => {
    const { bodies, ...got } = await play([reply], options, fields);
    expect(got).toEqual(await read(wire, serverOf(wire, [reply]).fetch, { stream, ...fields }));
    expect(bodies).toHaveLength(1);
  });

  test.each([
    [{}, 'Looking.'],
    [{ stripControlTokens: false }, 'Looking.<|im_end|>'],
  ])('with %j, text that ends in a control token is %j', async (options, text) => {
    const reply = { text: 'Looking.<|im_end|>', calls: [['read', A]], pieceSize: 3 };
    expect(await play([reply], options)).toMatchObject({ text, calls: [readA] });
    expect(await play([{ ...reply, calls: [] }], options)).toMatchObject({ text, calls: [] });
  });

  describe.each([
    ['a deferred tool', (tools) => [tools[0], { ...tools[1], defer_loading: true }]],
    ["the server's tool search", (tools) => [...tools, { type: 'tool_search' }]],
    [
      'a dated tool search',
      (tools) => [...tools, { type: 'tool_search_tool_regex_20251119', name: 'search' }],
    ],
    [
      "the agent's own tool search",
      (tools) => [...tools, ...requestOn(wire, [{ name: 'ToolSearch', inputSchema: {} }]).tools],
    ],
  ])('beside %s', (_name, change) => {
    const tools = change(requestOn(wire, TOOLS).tools);

    test("a name that is close to a listed one is another tool's, and is left alone", async () => {
      const reply = { calls: [['Read', '{"path":"a","line":"3"}']] };
      expect((await play([reply])).calls).toEqual([{ name: 'read', raw: '{"path":"a","line":3}' }]);
      const { calls, bodies } = await play([reply], {}, { tools });
      expect(calls).toEqual([{ name: 'Read', raw: '{"path":"a","line":"3"}' }]);
      expect(bodies.map((it) => JSON.parse(it).tools)).toEqual([tools]);
    });
  });

  test('gives the original reply if the check itself fails', async () => {
    vi.spyOn(checking, 'checkReply').mockImplementation(() => {
      throw new Error('A fault.');
    });
    const onError = vi.fn();
    expect(await play([{ text: 'Hi.', calls: [['read', '{}']] }], { onError })).toMatchObject({
      text: 'Hi.',
      calls: [{ name: 'read', raw: '{}' }],
    });
    expect(onError).toHaveBeenCalledWith(expect.stringContaining('A fault.'));
  });

  test.each([[[]], [[{ name: 'read', raw: '{"path":"a","line":"3"}' }]]])(
    'gives the original reply if the conversation cannot be read: %j',
    async (calls) => {
      vi.spyOn(ClientRequest.prototype, 'read').mockImplementation(() => {
        throw new Error('A fault.');
      });
      const onError = vi.fn();
      const reply = { text: 'Hi.', calls: calls.map(({ name, raw }) => [name, raw]) };
      expect(await play([reply], { onError })).toMatchObject({ text: 'Hi.', calls });
      expect(onError.mock.calls).toEqual([[expect.stringContaining('A fault.')]]);
    },
  );

  test("passes on the server's error, also to a retry, and does not send again", async () => {
    const limited = vi.fn(() =>
      Response.json({ error: { message: 'Slow down.' } }, { status: 429 }),
    );
    await expect(play([limited])).rejects.toMatchObject({ status: 429 });
    await expect(play([{ calls: [['read', '{}']] }, limited])).rejects.toThrow('Slow down.');
    expect(limited).toHaveBeenCalledTimes(2);
  });

  test.skipIf(wire === 'messages' && !stream)(
    'rounds no long number in text that needs a repair itself',
    async () => {
      const calls = [['read', '{"path":"a","line":12345678901234567891,}']];
      expect(await (await post(wire, [{ calls }], { stream })).text()).toContain(
        ':12345678901234567891}',
      );
    },
  );

  test('rounds no long number, beside a repair', async () => {
    const raw = '{"path":"a", "line":12345678901234567890}';
    const response = await post(
      wire,
      [
        {
          calls: [
            ['read', raw],
            ['read', '{"path":"a","line":"1"}'],
          ],
        },
      ],
      { stream },
    );
    expect(await response.text()).toContain(':12345678901234567890}');
  });
});

describe.each(PROTOCOLS)('a stream of %s', (wire) => {
  const { events } = replyOn(wire, { text: 'Looking.', calls: [['read', A]], pieceSize: 100 });
  const frames = events.map(frameOf);
  const callEnd =
    frames.findLastIndex((it) => /path/.test(it) && !/response.completed/.test(it)) + 1;
  const head = frames.slice(0, callEnd).join('');

  test('gives text and unknown events at once, and keep-alives while the call is held', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    const unknown = 'event: news\ndata: plain\n\nevent: more\ndata: {"type": "more"}\n\n';
    const onCancel = vi.fn();
    const open = new ReadableStream({
      start: (it) => it.enqueue(Buffer.from(head + unknown)),
      cancel: onCancel,
    });
    const reader = (await post(wire, [() => sse(open)])).body
      .pipeThrough(new TextDecoderStream())
      .getReader();
    let seen = '';
    while (!seen.includes(unknown)) seen += (await reader.read()).value;
    expect(seen).toContain('Looking.');
    expect(seen).not.toContain('"read"');
    vi.advanceTimersByTime(5000);
    expect((await reader.read()).value).toMatch(
      { chat: '"delta":{}', messages: 'ping', responses: 'keepalive' }[wire],
    );
    await reader.cancel();
  });

  test("lets no call out before the server's error", async () => {
    const error = frameOf({ type: 'error', error: { message: 'Overloaded.' } });
    const text = await (await post(wire, [() => sse(head + error)])).text();
    expect(text.endsWith(error)).toBe(true);
    expect(text).not.toContain('"read"');
  });

  test('lets out what was meant or nothing, wherever it is cut or torn', async () => {
    const body = replyOn(wire, { calls: [['write', '{"content":"rm -rf ./build/tmp"}']] })
      .events.map(frameOf)
      .join('');
    // An event that is missing as a whole leaves no trace.
    const cuts = Array.from({ length: body.length / 7 }, (_, at) => at * 7).filter(
      (at) => body[at - 1] !== '\n',
    );
    for (const damaged of cuts.flatMap((at) => [
      body.slice(0, at),
      body.slice(0, at) + body.slice(body.indexOf('\n', at)),
    ])) {
      const fetch = guardFetch({ fetch: async () => sse(damaged), maxRetries: 0 });
      const { calls } = await read(wire, fetch, { stream: true }).catch(() => ({ calls: [] }));
      expect([[], ['{"content":"rm -rf ./build/tmp"}']], damaged).toContainEqual(
        calls.map(({ raw }) => raw),
      );
    }
  });

  // A chat stream has no event that closes a call.
  test.skipIf(wire === 'chat')(
    'lets no call out of a stream that stops after its arguments',
    async () => {
      const text = await (await post(wire, [() => sse(head)])).text();
      expect(text).toContain('stopped sending without saying that it had finished');
      expect(text).not.toContain('"read"');
    },
  );

  test('keeps every byte while observing', async () => {
    const body = `: hello\n\n${frames.join('')}`;
    expect(await (await post(wire, [() => sse(body)], {}, { mode: 'observe' })).text()).toBe(body);
  });
});

test('cuts descriptions only when asked to', async () => {
  const body = '{"seed": 12345678901234567890, "tools": [{"name": "a", "description": "abcdef"}]}';
  const { fetch, bodies } = serverOf('messages', [{ text: 'Hi.' }]);
  for (const maxToolDescriptionLength of [undefined, 3])
    await guardFetch({ fetch, maxToolDescriptionLength })(`${BASE}/messages`, {
      method: 'POST',
      body,
    });
  expect(bodies).toEqual([body, body.replace('def', '')]);
});

const fromEvents = (wire, events) =>
  read(wire, guardFetch({ fetch: async () => sse(events.map(frameOf).join('')) }), {
    stream: true,
  });

test.each([
  ['an item that is closed twice', (it) => (it.type.endsWith('item.done') ? [it, it] : [it])],
  [
    'ids that change, without an index',
    (it) => [
      it.type.endsWith('item.done')
        ? { type: it.type, item: { ...it.item, id: 'x', call_id: 'y' } }
        : it,
    ],
  ],
  ['text that only the whole item has', (it) => (it.delta === 'ing.' ? [] : [it])],
  ['items that only the closing event has', (it) => (it.response ? [it] : [])],
])('Responses gives its text and one call with %s', async (_name, change) => {
  const { events } = replyOn('responses', { text: 'Looking.', calls: [['read', A]], pieceSize: 4 });
  expect(await fromEvents('responses', events.flatMap(change))).toMatchObject({
    text: 'Looking.',
    calls: [readA],
  });
});

test.each(['failed', 'cancelled'])('a response that is %s gives no call', async (status) => {
  const { events } = replyOn('responses', { calls: [['read', '{"path":"a"']] });
  events.at(-1).response.status = status;
  const text = await (await post('responses', [() => sse(events.map(frameOf).join(''))])).text();
  expect([text.includes(`"status":"${status}"`), text.includes('"read"')]).toEqual([true, false]);
});

test('a finish reason that is not known costs no call', async () => {
  const { events } = replyOn('chat', { calls: [['read', A]] });
  events.at(-3).choices[0].finish_reason = 'other';
  expect(await fromEvents('chat', events)).toMatchObject({ calls: [readA], ending: 'other' });
});

test('rounds no long number in arguments that come whole in the start of their block', async () => {
  const { events } = replyOn('messages', { calls: [['read', A]], pieceSize: 100 });
  const body = events
    .filter(({ delta }) => delta?.type !== 'input_json_delta')
    .map(frameOf)
    .join('')
    .replace('"input":{}', '"input":{"path":"a","line":12345678901234567891}');
  expect(await (await post('messages', [() => sse(body)])).text()).toContain(
    ':12345678901234567891}',
  );
});

const eventsIn = async (response) =>
  Array.from((await response.text()).matchAll(/^data: (\{.*)$/gm), ([, json]) => JSON.parse(json));
const streamOf = (events) => () => sse(events.map(frameOf).join(''));

test.each([
  [400, 'invalid_request_error'],
  [408, 'api_error'],
  [429, 'api_error'],
  [501, 'invalid_request_error'],
  [503, 'api_error'],
])('a retry that gets %i ends the stream with an %s', async (status, type) => {
  const replies = [{ calls: [['read', '{}']] }, () => new Response('', { status })];
  expect((await eventsIn(await post('chat', replies))).at(-1).error.type).toBe(type);
});

/** A stream of Messages. Each block is its start and its deltas. */
function blocksOf(...blocks) {
  const { events } = replyOn('messages', {});
  const body = blocks.flatMap(([block, ...deltas], index) => [
    { type: 'content_block_start', index, content_block: block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ]);
  return streamOf([events[0], ...body, ...events.slice(-2)]);
}
const textBlock = (text) => [
  { type: 'text', text: '' },
  ...Array.from(text, (it) => ({ type: 'text_delta', text: it })),
];

test("a retry's history has the blocks of the server's own tools, in their places", async () => {
  const use = { type: 'server_tool_use', id: 's', name: 'web_search', input: {} };
  const result = { type: 'web_search_tool_result', tool_use_id: 's', content: [] };
  const call = { type: 'tool_use', id: 'c', name: 'read', input: {} };
  const query = { type: 'input_json_delta', partial_json: '{"query":"q"}' };
  const first = blocksOf([use, query], [result], textBlock('Found.'), [call]);
  const { fetch, bodies } = serverOf('messages', [first, { calls: [['read', A]] }]);
  await read('messages', guardFetch({ fetch }), { stream: true });
  expect(JSON.parse(bodies[1]).messages[1].content).toEqual([
    { ...use, input: { query: 'q' } },
    result,
    { type: 'text', text: 'Found.' },
    call,
  ]);
});

describe.each([
  [['One.', 'Two.']],
  [['If a <', ' b, stop.']],
  [['See:\n<tool', 's> and ]', 'more <']],
  [['{"name"', ': 1}', ' is JSON.']],
])('the texts %j stay apart', (texts) => {
  test('as blocks of Messages', async () => {
    const got = [];
    const events = await eventsIn(await post('messages', [blocksOf(...texts.map(textBlock))]));
    for (const { index, delta } of events)
      if (delta?.text) got[index] = (got[index] ?? '') + delta.text;
    expect(got).toEqual(texts);
  });

  test.each([0, 1, texts.length])(
    'as messages of Responses, %i of them streamed',
    async (count) => {
      const { events } = replyOn('responses', {});
      const output = texts.map((text, at) => ({
        type: 'message',
        id: `m${at}`,
        role: 'assistant',
        status: 'completed',
        content: [{ type: 'output_text', text, annotations: [] }],
      }));
      const streamed = output.slice(0, count).flatMap((item, at) =>
        [
          { type: 'response.output_item.added', item: { ...item, content: [] } },
          { type: 'response.output_text.delta', item_id: item.id, delta: texts[at] },
          { type: 'response.output_item.done', item },
        ].map((it) => ({ ...it, output_index: at })),
      );
      const end = { ...events.at(-1), response: { ...events.at(-1).response, output } };
      const got = await eventsIn(
        await post('responses', [streamOf([events[0], ...streamed, end])]),
      );
      const done = got.filter(({ type }) => type === 'response.output_item.done');
      expect([done.map(({ item }) => item), got.at(-1).response.output]).toEqual([output, output]);
    },
  );
});

test('a citation stays with its text, while that of the block before is held', async () => {
  const citation = { type: 'citations_delta', citation: { cited_text: 'b' } };
  const reply = blocksOf(textBlock('<'), textBlock('b').toSpliced(1, 0, citation));
  const deltas = (await eventsIn(await post('messages', [reply]))).filter((it) => it.delta?.type);
  expect(deltas.map(({ index, delta }) => [index, delta.text ?? delta])).toEqual([
    [0, '<'],
    [1, citation],
    [1, 'b'],
  ]);
});

describe.each([
  ['guarded', {}],
  ['not guarded', { n: 2 }],
])('a fetch that is %s', (_name, fields) => {
  const body = JSON.stringify(requestOn('chat', TOOLS, { stream: true, ...fields }));
  const send = (fetch, signal) =>
    guardFetch({ fetch })(BASE + ROUTES.chat, { method: 'POST', body, signal });

  test("keeps the server's status and headers, and lets go of the caller's signal", async () => {
    const headers = [
      ['set-cookie', 'a=1'],
      ['set-cookie', 'b=2'],
      ['content-encoding', 'gzip'],
    ];
    const { signal } = new AbortController();
    const reply = responseOf('chat', { text: 'Hi.' }, true).body;
    const init = { status: 201, statusText: 'Made', headers };
    const response = await send(async () => new Response(reply, init), signal);
    expect([response.status, response.statusText]).toEqual([201, 'Made']);
    expect([...response.headers]).toEqual(headers.slice(0, 2));
    const ours = getEventListeners(signal, 'abort').length;
    await response.text();
    expect(getEventListeners(signal, 'abort')).toHaveLength(ours - 1);
  });

  test('aborts the request when its body is cancelled', async () => {
    const fetch = vi.fn(async () => sse(new ReadableStream()));
    await (await send(fetch)).body.cancel();
    expect(fetch.mock.calls[0][1].signal.aborted).toBe(true);
  });
});
