import { expect, test } from 'vitest';
import { causesOf, jsonLines, readRecords } from '../../../test/support/agent-logs';

const call = (id, name, args) => ({ tool_call_id: id, function_name: name, arguments: args });
const step = (calls, results, more = {}) => ({
  source: 'agent',
  tool_calls: calls,
  observation: { results },
  ...more,
});
const trajectory = (name, steps, more = {}) => ({
  schema_version: 'ATIF-v1.8',
  session_id: 'run',
  agent: { name, model_name: 'mock-7b' },
  steps,
  ...more,
});
const read = async (value) => (await readRecords(JSON.stringify(value, null, 2))).records;

test("reads ATIF v1 in its agent's wording, with sub-agents and without copied steps", async () => {
  const failed = step(
    [call('a', 'Bash', { command: 'pnpmx' }), call('b', 'Read', { file_path: '/a' })],
    [
      { source_call_id: 'b', content: '1\ttext' },
      { source_call_id: 'a', content: 'Exit code 127\nbash: pnpmx: command not found' },
    ],
    { metrics: { prompt_tokens: 10, cost_usd: 0.5 } },
  );
  const helper = trajectory('claude-code', [failed], { trajectory_id: 'helper' });
  const steps = [failed, { ...failed, is_copied_context: true }];
  const records = await read(trajectory('claude-code', steps, { subagent_trajectories: [helper] }));
  expect(causesOf(records)).toEqual([
    'Bash program-missing',
    'Read ran',
    'Bash program-missing',
    'Read ran',
  ]);
  expect(records[0]).toMatchObject({
    agent: 'claude-code',
    model: 'mock-7b',
    cost: { inputTokens: 10, dollars: 0.5 },
  });
  expect(records[2]).toMatchObject({ chat: 'run', subagent: 'helper' });
});

test('gives a result that names no call to none of several', async () => {
  const calls = [call('a', 'keys', {}), call('b', 'keys', {})];
  const steps = [step(calls, [{ content: 'screen' }]), step(calls.slice(1), [{ content: 'own' }])];
  const records = await read(trajectory('terminus', steps));
  expect(records.map((it) => [it.fate, it.result])).toEqual([
    ['unknown', undefined],
    ['unknown', undefined],
    ['unknown', 'own'],
  ]);
});

const meta = { type: 'meta', meta: { schema_version: 'ATIF-v2.0' } };
const started = {
  agent: { name: 'mine', model: { name: 'mock-7b' } },
  environments: [{ cwd: '/p' }],
};
const made = ['a', 'b', 'c'].map((id) => ({
  action_id: id,
  name: 'shell',
  arguments: { command: 'pnpmx' },
}));
const ends = [
  {
    action_id: 'a',
    output: [{ text: 'sh: pnpmx: command not found' }],
    canonical: { shell_command: { exit_code: 127 } },
  },
  { action_id: 'b', errored: false, output: [{ text: 'Error: quoted' }] },
  { action_id: 'c', approval: { decision: 'denied' } },
];
const row = (type, value) => ({ type, trajectory_id: 't', [type]: value });

test.each([
  [
    'steps',
    [
      row('trajectory', started),
      row('step', { step_id: 1, actions: made.map((it, at) => ({ ...it, ...ends[at] })) }),
    ],
  ],
  [
    'events',
    [
      { trajectory: started },
      { step: { actions: made } },
      ...ends.map((action) => ({ action })),
    ].map((it) => row('event', it)),
  ],
])('reads the %s of ATIF v2', async (_, rows) => {
  const { records, skipped } = await readRecords(jsonLines([meta, ...rows]));
  expect(causesOf(records)).toEqual(['shell program-missing', 'shell ran', 'shell declined']);
  expect(records[0]).toMatchObject({ model: 'mock-7b', workspace: '/p', chat: 't' });
  expect(skipped).toBe('');
});

const pairs = (fields) =>
  Object.entries(fields).map(([key, it]) => ({
    key,
    value: typeof it === 'number' ? { intValue: `${it}` } : { stringValue: it },
  }));
const span = (at, fields, more = {}) => ({
  traceId: 'ab',
  spanId: `0${at}`,
  parentSpanId: 'ff',
  startTimeUnixNano: `179878440${at}000000000`,
  endTimeUnixNano: `179878440${at}500000000`,
  attributes: pairs(fields),
  ...more,
});
const trace = (spans, service = 'mine') => ({
  resourceSpans: [
    { resource: { attributes: pairs({ 'service.name': service }) }, scopeSpans: [{ spans }] },
  ],
});
const tool = (name, args, result) => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  ...(args && { 'gen_ai.tool.call.arguments': args }),
  ...(result && { 'gen_ai.tool.call.result': result }),
});
const SPANS = [
  span(1, {
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': 'mock-7b',
    'gen_ai.usage.input_tokens': 10,
    'gen_ai.tool.definitions':
      '[{"type":"function","name":"open","parameters":{"type":"object","required":["path"]}}]',
  }),
  span(2, tool('open', '{"path":"a"}'), {
    status: { code: 2, message: 'ENOENT: no such file or directory' },
  }),
  span(3, tool('open', '{"path":"b","te', 'text')),
  span(4, tool('open')),
  span(5, tool('open')),
  span(
    6,
    { 'openinference.span.kind': 'TOOL', 'tool.name': 'sum', 'input.value': "{'a': 1}" },
    {
      status: { code: 'STATUS_CODE_ERROR' },
      events: [{ name: 'exception', attributes: pairs({ 'exception.message': 'No.' }) }],
    },
  ),
];

test.each([
  ['one document', JSON.stringify(trace(SPANS.toReversed()), null, 2)],
  ['one a line', jsonLines(SPANS.map((it) => trace([it])))],
])('reads the tool spans of OTLP, %s', async (_, text) => {
  const { records } = await readRecords(text);
  expect(causesOf(records)).toEqual([
    'open path-not-found',
    'open ran',
    'open ran',
    'open ran',
    'sum other',
  ]);
  expect(new Set(records.map(({ id }) => id)).size).toBe(5);
  expect(records.map(({ outcome }) => outcome)).toEqual(['valid', ...Array(4).fill('unchecked')]);
  expect(records[0]).toMatchObject({
    model: 'mock-7b',
    time: '2027-01-01T06:20:02.000Z',
    ended: '2027-01-01T06:20:02.500Z',
    cost: { inputTokens: 10, milliseconds: 500 },
  });
  expect(records[4].result).toBe('No.');
});

test("reads VS Code's export by Copilot's wording, since a failed edit ends its span well", async () => {
  const text =
    'String replacement failed: Could not find matching text to replace. Try making your search string more specific';
  const fields = tool(
    'copilot_replaceString',
    '{}',
    JSON.stringify({ node: { children: [{ text }] } }),
  );
  const edit = span(
    1,
    { ...fields, 'gen_ai.tool.call.id': 'call_1__vscode-17' },
    { status: { code: 1 } },
  );
  expect(await read(trace([edit], 'copilot-chat'))).toMatchObject([
    {
      agent: 'copilot-chat',
      tool: 'replace_string_in_file',
      callId: 'call_1',
      cause: 'edit-not-found',
    },
  ]);
});
