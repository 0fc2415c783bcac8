import { expect, test } from 'vitest';
import { endsOf, jsonLines, readRecords, sampleText } from '../../../test/support/agent-logs';
import { NO_TIME } from '../../model/call';

const user = (content) => ({ role: 'user', content });
const calling = (...ids) => ({
  role: 'assistant',
  tool_calls: ids.map((id) => ({ id, function: { name: 'find', arguments: '{"key":1}' } })),
});
const answer = (id, content, more = {}) => ({ role: 'tool', tool_call_id: id, content, ...more });
const tool = (name, field) => ({
  function: {
    name,
    parameters: { type: 'object', properties: { [field]: { type: 'string' } }, required: [field] },
  },
});
const prefixes = (messages) => messages.map((_, at) => messages.slice(0, at + 1));
const recordsOf = async (entries) => (await readRecords(jsonLines(entries))).records;

// The server gives every call one id, and the model repeats itself.
const LOOP = [
  user('Go.'),
  calling('0'),
  answer('0', 'a'),
  calling('0'),
  answer('0', 'b'),
  user('Again.'),
  calling('0', '1'),
  answer('1', 'd'),
  answer('0', 'c'),
];

test.each([
  ['one request', JSON.stringify({ messages: LOOP }, null, 2)],
  ['a list of messages', JSON.stringify(LOOP, null, 2)],
  ['one message a line', jsonLines(LOOP)],
  ['successive requests', jsonLines(prefixes(LOOP).map((messages) => ({ messages })))],
  ['successive lists', jsonLines(prefixes(LOOP))],
  ['a batch file', jsonLines([{ custom_id: 'a', body: { messages: LOOP } }])],
  [
    'requests with their responses',
    jsonLines([
      { request: { messages: LOOP.slice(0, 3) }, response: { choices: [{ message: LOOP[3] }] } },
      { request: { messages: LOOP } },
    ]),
  ],
])('counts each call of %s once, in order', async (_, text) => {
  const { records, skipped } = await readRecords(text);
  expect(records.map(({ result }) => result)).toEqual(['a', 'b', 'c', 'd']);
  expect(new Set(records.map(({ id }) => id)).size).toBe(4);
  expect(new Set(records.map(({ request }) => request)).size).toBe(3);
  expect(records[0].time).toBe(NO_TIME);
  expect(skipped).toBe('');
});

test.each([
  ['anthropic', 26],
  ['chat', 20],
  ['responses', 22],
])("a real agent's %s requests give what its last one gives", async (form, count) => {
  const body = JSON.parse(sampleText(`request-${form}.json`));
  const key = body.input ? 'input' : 'messages';
  const records = await recordsOf(prefixes(body[key]).map((it) => ({ ...body, [key]: it })));
  expect(records).toHaveLength(count);
  expect(records).toEqual(await recordsOf([body]));
});

test('keeps two conversations apart, and knows a random id after the prompt has changed', async () => {
  const bodies = (id) => ['One.', 'Two.'].map((it) => ({ messages: [user(it), calling(id)] }));
  expect(await recordsOf(bodies('call_0'))).toHaveLength(2);
  expect(await recordsOf(bodies('call_Zx81kQp0Lm3vB7tR'))).toHaveLength(1);
});

test("takes the request's tools, model and time", async () => {
  const body = {
    model: 'm',
    timestamp: 1e9,
    tools: [tool('find', 'key')],
    messages: [calling('a')],
  };
  expect(await recordsOf([body])).toMatchObject([
    {
      model: 'm',
      time: '2001-09-09T01:46:40.000Z',
      outcome: 'repaired',
      schemaOrigin: 'log',
      fate: 'unknown',
    },
  ]);
});

test('of an unknown agent, claims only what a flag says', async () => {
  const ids = ['a', 'b', 'c'];
  const chat = [
    calling(...ids),
    answer('a', 'ENOENT', { status: 'error' }),
    answer('b', 'ENOENT'),
    answer('c', 'ok'),
  ];
  expect(endsOf(await recordsOf(chat))).toEqual([
    'find path-not-found',
    'find unknown',
    'find unknown',
  ]);
  const results = [{ content: 'no', is_error: true }, { content: 'Error: no' }, { content: 'ok' }];
  const anthropic = [
    {
      role: 'assistant',
      content: ids.map((id) => ({ type: 'tool_use', id, name: 'find', input: {} })),
    },
    user(ids.map((id, at) => ({ type: 'tool_result', tool_use_id: id, ...results[at] }))),
  ];
  expect(endsOf(await recordsOf(anthropic))).toEqual(['find other', 'find unknown', 'find ran']);
});

test("does not take a program for an agent by its tools' names alone", async () => {
  const tools = ['read_file', 'write_file', 'edit', 'glob'].map((name) => tool(name, 'target'));
  const [record] = await recordsOf([{ tools, messages: [calling('a'), answer('a', 'ok')] }]);
  expect([record.agent, record.fate]).toEqual([undefined, 'unknown']);
});

test('reads the form with a single function call, which has no ids', async () => {
  const records = await recordsOf([
    { role: 'assistant', function_call: { name: 'find', arguments: '{' } },
    { role: 'function', name: 'find', content: 'no' },
  ]);
  expect(records).toMatchObject([{ tool: 'find', raw: '{', result: 'no' }]);
});

test.each([
  { messages: [{ type: 'gemini', content: 'a' }] },
  { role: 'admin', content: 'a' },
  { input: [1] },
])(
  'does not claim %j',
  async (entry) => await expect(recordsOf([entry])).rejects.toThrow(/not a log/),
);
