import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { guardFetch } from '../../src/fetch';
import { runs } from '../support/property';
import { frameOf, replyOn, requestOn, responseOf, ROUTES } from '../support/upstream.mjs';
import { CLIENTS, TOOLS } from './clients';

// Going through Toolmend is never worse than going direct.

const BASE = 'http://127.0.0.1:1/v1';
const EVENTS = { 'content-type': 'text/event-stream' };
const CALL = '<tool_call>{"name":"write","arguments":{"content":"x"}}</tool_call>';
const paged = {
  name: 'search',
  inputSchema: {
    type: 'object',
    properties: { page: { type: 'integer', default: 1 } },
    required: ['page'],
  },
};
const read = (wire, fetch, fields, more = []) =>
  CLIENTS[wire](
    { baseURL: BASE, apiKey: 'k', maxRetries: 0, fetch },
    requestOn(wire, [...TOOLS, paged, ...more], fields),
  );

/** Earlier calls and their results, as each wire has them in a request. */
function historyOn(wire, steps) {
  const entries = steps.flatMap(({ name, raw, result, isError, said }, at) => {
    const id = `past_${at}`;
    const words = said ? [{ role: 'user', content: said }] : [];
    if (wire === 'responses')
      return [
        { type: 'function_call', call_id: id, name, arguments: raw },
        { type: 'function_call_output', call_id: id, output: result },
        ...words,
      ];
    if (wire === 'chat')
      return [
        {
          role: 'assistant',
          tool_calls: [{ id, type: 'function', function: { name, arguments: raw } }],
        },
        { role: 'tool', tool_call_id: id, content: result, is_error: isError },
        ...words,
      ];
    const beside = said ? [{ type: 'text', text: said }] : [];
    return [
      { role: 'assistant', content: [{ type: 'tool_use', id, name, input: JSON.parse(raw) }] },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: id, content: result, is_error: isError },
          ...beside,
        ],
      },
    ];
  });
  return {
    [wire === 'responses' ? 'input' : 'messages']: [{ role: 'user', content: 'Go.' }, ...entries],
  };
}

const missing = {
  name: 'read',
  raw: '{"path":"a"}',
  result: "ENOENT: no such file or directory, open 'a'",
  isError: true,
};
const PASTS = [
  [],
  [missing, missing],
  [missing, { ...missing, said: 'It exists now.' }],
  [missing, missing, { name: 'write', raw: '{"content":"a"}', result: 'Done.' }],
];
const TEXTS = [
  '',
  'Looking.',
  `I will not run this.\n${CALL}`,
  `Nicht ausführen: ${CALL} Danke.`,
  `It reads:\n\n> ${CALL}`,
  `\`\`\`\n${CALL}\n\`\`\``,
  '```python\nread("a.txt")\n```',
  'The marker is:\n<tool_call>',
  '{"eos_token":"<|im_end|>"}',
];
const CALLS = [
  ['read', '{"path":"a"}'],
  ['search', '{}'],
  ['write', '{"content":"Done.</parameter>"}'],
  ['write', '{ "content": "C:\\\\new\\n" }'],
];

/** Any text, with pieces that look like the start of a call, a fence or an event. */
const anyText = fc
  .array(
    fc.oneof(
      fc.constantFrom('<', '<tool', '\n', '\n\n', '```', '> ', '{"name"', 'read', '[', 'data: '),
      fc.constantFrom('\\', '"', '...', '</parameter>', '&lt;', '\\n', ' // TODO', '\t'),
      fc.string({ unit: 'grapheme' }),
    ),
    { maxLength: 8 },
  )
  .map((it) => it.join(''));

/** A schema, and a value that meets it. */
const { object: anyArguments } = fc.letrec((tie) => {
  const typed = (type, values) => values.map((value) => ({ schema: { type }, value }));
  const key = fc.oneof(
    fc.constantFrom('content', 'command', 'old_string', 'new_string', 'query', 'name', 'arguments'),
    fc.stringMatching(/^[a-z]\w{0,8}$/),
  );
  return {
    field: fc.oneof(
      { maxDepth: 3 },
      typed('string', anyText),
      typed('integer', fc.integer()),
      typed('boolean', fc.boolean()),
      typed(['string', 'null'], fc.option(anyText)),
      fc.tuple(tie('field'), fc.nat(3)).map(([{ schema, value }, length]) => ({
        schema: { type: 'array', items: schema },
        value: Array(length).fill(value),
      })),
      tie('object'),
    ),
    object: fc
      .dictionary(key, fc.tuple(tie('field'), fc.constantFrom('required', 'given', 'absent')), {
        maxKeys: 4,
      })
      .map(Object.entries)
      .map((fields) => ({
        schema: {
          type: 'object',
          properties: Object.fromEntries(fields.map(([name, [it]]) => [name, it.schema])),
          required: fields.flatMap(([name, [, use]]) => (use === 'required' ? name : [])),
        },
        value: Object.fromEntries(
          fields.flatMap(([name, [it, use]]) => (use === 'absent' ? [] : [[name, it.value]])),
        ),
      })),
  };
});
const anyPast = fc.array(
  fc.record({
    call: fc.constantFrom(...CALLS),
    result: fc.oneof(fc.constant(missing.result), anyText),
    isError: fc.boolean(),
    said: fc.oneof(fc.constant(''), anyText),
  }),
  { maxLength: 5 },
);

/** What becomes of a question that Toolmend asks. A model that is sound stands by its reply. */
const ANSWERS = {
  'stands by it': (wire, reply, stream) =>
    responseOf(wire, reply.calls.length > 0 ? { ...reply, text: '' } : { text: 'NO' }, stream),
  'says nothing': (wire, _, stream) => responseOf(wire, { reasoning: 'Hm.' }, stream),
  'is rate-limited': () => Response.json({ error: { message: 'Slow down.' } }, { status: 429 }),
  overflows: () => Response.json({ error: { message: 'The context is full.' } }, { status: 400 }),
  'is cut off': () => Promise.reject(new TypeError('fetch failed')),
};

describe.each(Object.keys(ROUTES))('%s', (wire) => {
  test.each([true, false])('sound work gives the same calls and text, streamed: %s', (stream) => {
    const work = fc.record({
      past: fc.oneof(
        fc.constantFrom(...PASTS),
        anyPast.map((steps) => steps.map(({ call: [name, raw], ...it }) => ({ name, raw, ...it }))),
      ),
      answer: fc.constantFrom(...Object.keys(ANSWERS)),
      generated: fc.array(fc.tuple(anyArguments, fc.nat(2)), { maxLength: 2 }),
      said: fc.record({
        reasoning: fc.oneof(fc.constant(''), anyText),
        text: fc.oneof(fc.constantFrom(...TEXTS), anyText),
        calls: fc.subarray(CALLS),
        pieceSize: fc.integer({ min: 1, max: 30 }),
      }),
    });
    return fc.assert(
      fc.asyncProperty(work, async ({ past, answer, generated, said }) => {
        const tools = generated.map(([it], at) => ({ name: `tool_${at}`, inputSchema: it.schema }));
        const more = generated.map(([it, indent], at) => [
          tools[at].name,
          JSON.stringify(it.value, null, indent),
        ]);
        const reply = { ...said, calls: [...said.calls, ...more] };
        // A reply that is only a thought is no sound work, and is asked for again.
        fc.pre(reply.calls.length > 0 || reply.text.trim() !== '');
        const fields = { stream, ...historyOn(wire, past) };
        const direct = async () => responseOf(wire, reply, stream);
        let count = 0;
        const fetch = async () => (count++ === 0 ? direct() : ANSWERS[answer](wire, reply, stream));
        const { text, calls, ending } = await read(wire, direct, fields, tools);
        expect(
          await read(wire, guardFetch({ fetch, onError: (it) => expect.fail(it) }), fields, tools),
        ).toMatchObject({ text, calls, ending });
      }),
      { ...runs, numRuns: Math.ceil(runs.numRuns / 2) },
    );
  });

  test.each([
    ['nothing has happened since', PASTS[1], 2],
    ['the user has spoken beside a result', PASTS[2], 1],
  ])('a call that failed twice is asked about only if %s', async (_name, past, count) => {
    const fetch = vi.fn(async () => responseOf(wire, { calls: [CALLS[0]] }, false));
    await read(wire, guardFetch({ fetch }), historyOn(wire, past));
    // A Responses result has no error flag.
    expect(fetch).toHaveBeenCalledTimes(wire === 'responses' ? 1 : count);
  });

  test("the maker's SDK reads a stream that has keep-alives after its text", async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => vi.useRealTimers());
    const frames = replyOn(wire, { text: 'Looking.', calls: [CALLS[0]] }).events.map(frameOf);
    const body = new ReadableStream({
      async pull(stream) {
        await new Promise(setImmediate);
        vi.advanceTimersByTime(5000);
        if (frames.length > 0) stream.enqueue(Buffer.from(frames.shift()));
        else stream.close();
      },
    });
    const fetch = guardFetch({ fetch: async () => new Response(body, { headers: EVENTS }) });
    expect(await read(wire, fetch, { stream: true })).toMatchObject({
      text: 'Looking.',
      calls: [{ name: 'read' }],
    });
  });
});

test.each([
  [true, undefined, 1],
  [false, undefined, 2],
  [false, true, 2],
  [undefined, undefined, 2],
  [undefined, true, 1],
])(
  'with store echoed as %s and sent as %s, a refused call costs %i requests',
  async (echoed, store, count) => {
    for (const stream of [true, false]) {
      const replies = ['{}', '{"path":"a"}'].map((raw) => ({ calls: [['read', raw]] }));
      const fetch = vi.fn(async () => {
        const sent = responseOf('responses', replies.shift(), stream);
        const text = (await sent.text()).replaceAll('"store":false', `"store":${echoed ?? null}`);
        return new Response(text, sent);
      });
      await read('responses', guardFetch({ fetch }), { stream, store });
      expect(fetch).toHaveBeenCalledTimes(count);
    }
  },
);

async function bodiesOf(wire, ...texts) {
  const bodies = [];
  const fetch = async (_url, { body }) =>
    new Response(texts[bodies.push(JSON.parse(body)) - 1] ?? texts.at(-1), { headers: EVENTS });
  const body = JSON.stringify(requestOn(wire, TOOLS, { stream: true }));
  const text = await (
    await guardFetch({ fetch })(BASE + ROUTES[wire], { method: 'POST', body })
  ).text();
  return { bodies, text };
}

test('a stream that never finished is given no finish', async () => {
  const { events } = replyOn('chat', { calls: [CALLS[0]] });
  const { text } = await bodiesOf('chat', events.slice(0, -3).map(frameOf).join(''));
  expect(text).toContain('"name":"read"');
  expect(text).not.toMatch(/"finish_reason":"|DONE/);
});

test('a retry has the empty reasoning that the server sent', async () => {
  const stream = replyOn('chat', { calls: [['read', '{}']] })
    .events.map(frameOf)
    .join('');
  const { bodies } = await bodiesOf(
    'chat',
    stream.replace('"content":""', '"reasoning_content":""'),
  );
  expect(bodies[1].messages[1].reasoning_content).toBe('');
});

test('a retry has each reasoning item before the item that it led to', async () => {
  const thought = (id) => ({ type: 'reasoning', id, summary: [], encrypted_content: id });
  const output = [
    thought('a'),
    { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Looking.' }] },
    thought('b'),
    { type: 'function_call', call_id: 'c', name: 'read', arguments: '{}' },
    thought('c'),
  ];
  const { bodies } = await bodiesOf(
    'responses',
    frameOf({ type: 'response.completed', response: { output } }),
  );
  expect(bodies[1].input.slice(1).map(({ id, type }) => id ?? type)).toEqual([
    'a',
    'message',
    'b',
    'function_call',
    'function_call_output',
  ]);
});
