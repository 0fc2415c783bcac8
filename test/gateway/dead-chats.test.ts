import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { guardFetch } from '../../src/fetch';
import { callsIn, resultsIn } from '../../src/logs/requests/messages';
import { runs } from '../support/property';
import { frameOf, replyOn, requestOn, responseOf, ROUTES } from '../support/upstream.mjs';
import { TOOLS } from './clients';
import { BASE, read } from './scripted-fetch';
import { EVENTS, setUp } from './set-up';

const user = (content = 'Go.') => ({ role: 'user', content });
const system = (content) => ({ role: 'system', content });
const A = '{"path":"a"}';
const FORMS = {
  chat: {
    calls: (...all) => [
      {
        role: 'assistant',
        content: null,
        tool_calls: all.map(([id, name = 'read', args = A]) => ({
          id,
          type: 'function',
          function: { name, arguments: args },
        })),
      },
    ],
    result: (id, content = 'text') => ({ role: 'tool', tool_call_id: id, content }),
  },
  messages: {
    calls: (...all) => [
      {
        role: 'assistant',
        content: all.map(([id, name = 'read', args]) => ({
          type: 'tool_use',
          id,
          name,
          input: args ?? { path: 'a' },
        })),
      },
    ],
    result: (id, content = 'text') => user([{ type: 'tool_result', tool_use_id: id, content }]),
  },
  responses: {
    calls: (...all) =>
      all.map(([id, name = 'read', args = A]) => ({
        type: 'function_call',
        call_id: id,
        name,
        arguments: args,
      })),
    result: (id, output = 'text') => ({ type: 'function_call_output', call_id: id, output }),
  },
};
const historyOf = (body) => body.messages ?? body.input;
const allCalls = (body) => historyOf(body).flatMap(callsIn);

function isPaired(body) {
  let open = [];
  for (const entry of historyOf(body)) {
    const [calls, results] = [callsIn(entry), resultsIn(entry)];
    for (const { callId } of results) if (open.shift() !== callId) return false;
    const isBlockOfResults = entry.role === 'user' && results.length > 0;
    if (open.length > 0 && (isBlockOfResults || (results.length === 0 && !entry.call_id)))
      return false;
    open = [...open, ...calls.map(({ callId }) => callId)];
  }
  return open.length === 0;
}

/** Each has a server's status and words, what that server wants, and a history that it rejects. */
const faultsOn = ({ calls, result }) => [
  [
    'cut arguments',
    500,
    'Failed to parse tool call arguments as JSON: parse error at line 1',
    (it) => !JSON.stringify(it).includes('cut'),
    [user(), ...calls(['a', 'read', '{"path":"cut']), result('a')],
  ],
  [
    "cut arguments in Python's words",
    400,
    'Unterminated string starting at: line 1 column 9 (char 8)',
    (it) => !JSON.stringify(it).includes('cut'),
    [user(), ...calls(['a', 'read', '{"path":"cut']), result('a')],
  ],
  [
    'a result without its call',
    400,
    "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'",
    isPaired,
    [user(), result('gone', 'KEPT'), user()],
  ],
  [
    'a call without its result',
    400,
    'No tool output found for function call b.',
    isPaired,
    [user(), ...calls(['a'], ['b']), result('a', 'KEPT'), user()],
  ],
  [
    'a result that comes late',
    400,
    'messages.2: `tool_use` ids were found without `tool_result` blocks immediately after',
    isPaired,
    [user(), ...calls(['a']), user(), result('a', 'KEPT')],
  ],
  [
    'missing reasoning',
    400,
    'The `reasoning_content` in the thinking mode must be passed back to the API.',
    (it) => /reasoning|thinking/.test(JSON.stringify(it)),
    [user(), ...calls(['a']), result('a')],
  ],
  [
    'a late system message',
    500,
    'Jinja Exception: System message must be at the beginning.',
    (it) =>
      historyOf(it)
        .slice(1)
        .every(({ role }) => role !== 'system'),
    [system('One.'), system('Two.'), user(), system('KEPT')],
  ],
  [
    'two user messages',
    400,
    'Conversation roles must alternate user/assistant/user/assistant/...',
    (it) => historyOf(it).length === 1,
    [user('KEPT'), user()],
  ],
  [
    'an illegal name',
    400,
    "Invalid 'messages[1].tool_calls[0].function.name': string does not match pattern.",
    (it) => allCalls(it).every(({ tool }) => /^[\w-]+$/.test(tool)),
    [user(), ...calls(['a', 'ls -l']), result('a')],
  ],
  [
    'an id that comes twice',
    400,
    'messages.3.content.0: `tool_use` ids must be unique',
    (it) =>
      new Set(allCalls(it).map(({ callId }) => callId)).size === allCalls(it).length &&
      isPaired(it),
    [user(), ...calls(['a']), result('a'), ...calls(['a']), result('a')],
  ],
];

/** With the status 200, the rejection is the stream's first event, as from LM Studio. */
function rejectionOf(status, message) {
  if (status !== 200) return Response.json({ error: { message } }, { status });
  const event = `event: error\ndata: ${JSON.stringify({ error: { message }, message })}\n\n`;
  const chunks = [': working\n\n', event].map((it) => Buffer.from(it));
  return new Response(ReadableStream.from(chunks), { headers: EVENTS });
}

function start(wire, status, message, takes, options = {}) {
  const [bodies, notices] = [[], []];
  const fetch = guardFetch({
    async fetch(_url, { body }) {
      bodies.push(body);
      const sent = JSON.parse(body);
      return takes(sent)
        ? responseOf(wire, options.reply ?? { text: 'Alive.' }, sent.stream)
        : rejectionOf(status, message);
    },
    onNotice: (it) => notices.push(it),
    ...options,
  });
  const bodyOf = (history, fields) =>
    JSON.stringify(
      requestOn(wire, options.tools ?? TOOLS, {
        [wire === 'responses' ? 'input' : 'messages']: history,
        ...fields,
      }),
      null,
      1,
    );
  const post = (body) => fetch(BASE + ROUTES[wire], { method: 'POST', body });
  return { bodies, notices, bodyOf, post };
}

describe.each(Object.keys(ROUTES))('%s', (wire) => {
  const { calls, result } = FORMS[wire];

  describe.each(faultsOn(FORMS[wire]))('%s', (_name, status, message, takes, history) => {
    test('is mended, remembered for the model, and told once', async () => {
      const { bodies, notices, bodyOf, post } = start(wire, status, message, takes);
      expect(await (await post(bodyOf(history, { stream: true }))).text()).toContain('Alive.');
      expect(bodies[0]).toBe(bodyOf(history, { stream: true }));
      expect(bodies[1].includes('KEPT')).toBe(bodies[0].includes('KEPT'));
      // A request for a summary has no tools.
      expect((await post(bodyOf(history, { tools: undefined }))).status).toBe(200);
      expect([bodies.length, notices.length]).toEqual([3, 1]);

      await post(bodyOf([user()]));
      await post(bodyOf(history, { model: 'other' }));
      expect([bodies[3], bodies.find((it) => it.includes('other'))]).toEqual([
        bodyOf([user()]),
        bodyOf(history, { model: 'other' }),
      ]);
    });

    test.each([[TOOLS], [undefined]])('is mended when the rejection is an event', async (tools) => {
      const { bodies, notices, bodyOf, post } = start(wire, 200, message, takes);
      for (const count of [2, 3]) {
        const body = bodyOf(history, { stream: true, ...(!tools && { tools }) });
        const text = await (await post(body)).text();
        expect(text).toContain('Alive.');
        expect(text).not.toContain('event: error');
        expect([bodies.length, notices.length]).toEqual([count, 1]);
      }
    });

    test('is left alone in observe mode', async () => {
      const { bodies, bodyOf, post } = start(wire, status, message, takes, { mode: 'observe' });
      expect((await post(bodyOf(history))).status).toBe(status);
      expect(bodies).toHaveLength(1);
    });
  });

  test('a mend that does not help is tried once and forgotten, and the client gets the error', async () => {
    const message = 'System message must be at the beginning.';
    const { bodies, notices, bodyOf, post } = start(wire, 400, message, () => false);
    const body = bodyOf([user(), system('Late.')]);
    for (let round = 0; round < 2; round++)
      expect(await (await post(body)).json()).toEqual({ error: { message } });
    expect([bodies.map((it) => it === body), notices]).toEqual([[true, false, true, false], []]);
  });

  test.each([
    ['System message must be at the beginning.', 2],
    ['The model has crashed.', 1],
  ])('a stream that only ever says "%s" reaches the client as it is', async (message, count) => {
    const { bodies, notices, bodyOf, post } = start(wire, 200, message, () => false);
    const reply = await post(bodyOf([user(), system('Late.')], { stream: true, tools: undefined }));
    const withoutComments = async (it) => (await it.text()).replaceAll(': working\n\n', '');
    expect(await withoutComments(reply)).toBe(await withoutComments(rejectionOf(200, message)));
    expect([bodies.length, notices]).toEqual([count, []]);
  });

  test.skipIf(wire === 'chat').each([1, 7, 9999])(
    'a rejection after the opening events is mended, and the reply opens once, in pieces of %i bytes',
    async (size) => {
      const message = 'System message must be at the beginning.';
      const frames = replyOn(wire, { text: 'Alive.' }).events.map(frameOf);
      const failure =
        wire === 'responses'
          ? { type: 'response.failed', response: { status: 'failed', error: { message } } }
          : { type: 'error', error: { type: 'api_error', message } };
      const streams = [frames[0] + frameOf(failure), frames.join('')];
      const fetch = guardFetch({
        async fetch() {
          const pieces = streams.shift().match(new RegExp(`[^]{1,${size}}`, 'g'));
          return new Response(ReadableStream.from(pieces.map((it) => Buffer.from(it))), {
            headers: EVENTS,
          });
        },
        onNotice() {},
      });
      const history = { [wire === 'responses' ? 'input' : 'messages']: [user(), system('Late.')] };
      // The makers' SDKs throw on a second opening event, or on none.
      expect(await read(wire, fetch, { stream: true, ...history })).toMatchObject({
        text: 'Alive.',
      });
    },
  );

  test('any history can be paired, with no result lost or invented', () => {
    const id = fc.constantFrom('a', 'b', 'c');
    const step = fc.oneof(
      fc.uniqueArray(id, { minLength: 1 }).map((ids) => calls(...ids.map((it) => [it]))),
      id.map((it) => [result(it, 'OUTPUT')]),
      fc.constant([user()]),
    );
    return fc.assert(
      fc.asyncProperty(fc.array(step), async (steps) => {
        const { bodies, bodyOf, post } = start(wire, 400, 'No tool call found for it', isPaired);
        expect((await post(bodyOf([user(), ...steps.flat()]))).status).toBe(200);
        const [sent, mended] = [bodies[0], bodies.at(-1)];
        expect(mended.split('OUTPUT').length).toBe(sent.split('OUTPUT').length);
        for (const { text } of historyOf(JSON.parse(mended)).flatMap(resultsIn))
          expect(text).toMatch(/^OUTPUT$|is missing/);
      }),
      runs,
    );
  });

  test('a rejected schema is sent simpler, and calls are checked against the original', async () => {
    const id = { type: 'string', pattern: '[a-z]+' };
    const properties = { id: { $ref: '#/$defs/id' }, count: { const: 2 } };
    const tools = [{ name: 'find', inputSchema: { type: 'object', properties, $defs: { id } } }];
    const message = "JSON schema conversion failed: Pattern must start with '^' and end with '$'";
    const reply = { calls: [['find', '{"id":"a","count":"2"}']] };
    const { bodies, bodyOf, post } = start(
      wire,
      400,
      message,
      (it) => !/"pattern":/.test(JSON.stringify(it)),
      { tools, reply },
    );
    expect((await (await post(bodyOf([user()]))).text()).replaceAll('\\', '')).toContain(
      '"count":2',
    );
    expect(bodies[1]).toContain('[a-z]+');
    const other = JSON.stringify(
      requestOn(wire, [{ name: 'a', inputSchema: { type: 'object', minProperties: 1 } }]),
    );
    await post(other);
    expect(bodies[2]).toBe(other);
  });

  test.each([
    ['call_0', /^[a-z\d]{9}$/],
    ['functions.read:0', /^functions\.read:1$/],
  ])('a call gets another id than %s, which the history has', async (id, other) => {
    const sent = (await responseOf(wire, { calls: [['read', A]] }, false).text()).replace(
      /call_\d+/g,
      id,
    );
    const fetch = guardFetch(
      async () => new Response(sent, { headers: { 'content-type': 'application/json' } }),
    );
    const history = {
      [wire === 'responses' ? 'input' : 'messages']: [user(), ...calls([id]), result(id)],
    };
    const body = JSON.stringify(requestOn(wire, TOOLS, history));
    const reply = await (await fetch(BASE + ROUTES[wire], { method: 'POST', body })).json();
    const [{ callId }] = (reply.output ?? [reply.choices?.[0].message ?? reply]).flatMap(callsIn);
    expect(callId).toMatch(other);
  });
});

test.each([undefined, null, {}])(
  'a tool with the parameters %j gets an empty schema if its server wants one',
  async (parameters) => {
    const message = 'invalid params, function parameters is empty (2013)';
    const { bodyOf, post } = start(
      'chat',
      400,
      message,
      (it) => it.tools[0].function.parameters?.type === 'object',
      { tools: [{ name: 'now', inputSchema: parameters }] },
    );
    expect((await post(bodyOf([user()]))).status).toBe(200);
  },
);

test('a mended copy keeps the digits of long numbers', async () => {
  const { bodies, bodyOf, post } = start(
    'messages',
    400,
    'System messages are not allowed',
    (it) => it.messages.length === 3,
  );
  const { calls, result } = FORMS.messages;
  const history = [user(), ...calls(['a', 'read', { line: 77 }]), result('a'), system('Late.')];
  await post(bodyOf(history, { seed: 77 }).replaceAll('77', '9007199254740993'));
  expect(bodies[1].match(/9007199254740993/g)).toHaveLength(2);
});

test('the server sends a request that it has learnt to mend only once', async () => {
  const rejection = (response) =>
    response.writeHead(400).end('{"error":"consecutive user messages"}');
  const { post, upstream, errors } = await setUp([rejection]);
  const body = requestOn('chat', TOOLS, { messages: [user(), user()] });
  for (let round = 0; round < 2; round++) expect((await post({ body })).status).toBe(200);
  expect(upstream.requests.map((it) => it.body.messages.length)).toEqual([2, 1, 1]);
  expect(errors).toEqual([expect.stringContaining('two messages in a row')]);
});
