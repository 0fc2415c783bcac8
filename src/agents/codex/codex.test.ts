import { expect, test } from 'vitest';
import {
  endOf,
  endsOf,
  jsonLines,
  readRecords,
  sampleText,
} from '../../../test/support/agent-logs';
import { codex } from '.';

const MESSY = [
  'exec_command ran',
  'apply_patch edit-not-found',
  'apply_patch ran',
  'apply_patch path-not-found',
  'apply_patch rejected',
  'apply_patch declined',
  'exec_command edit-not-found',
  'exec_command command-failed',
  // A slow command outlives its call, and ends later.
  'exec_command ran',
  'write_stdin other',
  'exec_command declined',
  'exec_command declined',
  'exec_command path-not-found',
  'exec_command rejected',
  'exec_command rejected',
  'open_file rejected',
  // A file full of error messages.
  'exec_command ran',
  'view_image path-not-found',
  'update_plan rejected',
];
const lookups = (...ends) => ends.map((end) => `mcp__demo__lookup ${end}`);

test('reads every call of a real messy run', async () => {
  const { records, skipped } = await readRecords(sampleText('codex-messy.jsonl'), 'codex');
  expect(endsOf(records)).toEqual([...MESSY, ...lookups('ran', 'other', 'rejected')]);
  expect(skipped).toBe('');
  expect(records[0]).toMatchObject({
    agent: 'codex',
    model: 'gpt-5.5',
    workspace: '/home/dev/project',
    outcome: 'valid',
    cost: { inputTokens: 10, outputTokens: 5, milliseconds: 196 },
  });
  const patches = records.filter(({ tool }) => tool === 'apply_patch');
  expect(patches.map(({ outcome }) => outcome)).toEqual(Array(5).fill('unchecked'));
  expect(patches[0].raw).toContain('-gamma');
});

test("that run's last request does not tell whether an MCP tool worked", async () => {
  const { records } = await readRecords(sampleText('request-responses.json'));
  const ends = MESSY.with(8, 'exec_command unknown');
  expect(endsOf(records)).toEqual([...ends, ...lookups('unknown', 'unknown', 'rejected')]);
});

const call = (id, name = 'shell') => ({
  type: 'function_call',
  call_id: id,
  name,
  arguments: '{}',
});
const output = (id, text = '') => ({ type: 'function_call_output', call_id: id, output: text });
const exited = (code, text) =>
  JSON.stringify({ output: text, metadata: { exit_code: code, duration_seconds: 1 } });
const item = (payload) => ({ type: 'response_item', payload });
const event = (payload) => ({ type: 'event_msg', payload });
const count = (tokens) =>
  event({
    type: 'token_count',
    info: {
      total_token_usage: { total_tokens: tokens },
      last_token_usage: { input_tokens: tokens },
    },
  });

test.each([
  ['{"command":"ls","timeout_ms":1000}', 'Exit code: 0', 'valid'],
  ['{"workdir":"/a"}', 'failed to parse function arguments: missing field `command`', 'refused'],
])('checks the shell_command call %s against its snapshot', async (args, text, outcome) => {
  const { records } = await readRecords(
    jsonLines([item({ ...call('a', 'shell_command'), arguments: args }), item(output('a', text))]),
    'codex',
  );
  expect(records).toMatchObject([{ tool: 'shell_command', schemaOrigin: 'snapshot', outcome }]);
});

test('reads the oldest layout, whose items have no envelope', async () => {
  const { records, skipped } = await readRecords(
    jsonLines([
      { id: 's', timestamp: '2025-08-01T10:00:00.000Z', instructions: null },
      { record_type: 'state' },
      {
        type: 'message',
        role: 'user',
        content: [{ text: '<environment_context>\n<cwd>/a</cwd>' }],
      },
      { type: 'local_shell_call', call_id: 'a', action: { command: ['ls'] } },
      output('a', exited(2, 'no')),
    ]),
  );
  expect(skipped).toBe('');
  expect(records).toMatchObject([
    { agent: 'codex', chat: 's', workspace: '/a', tool: 'local_shell', cause: 'command-failed' },
  ]);
});

test.each([
  ['before its call', (id, usage) => [usage, item(call(id)), item(output(id))]],
  ['before its result', (id, usage) => [item(call(id)), usage, item(output(id))]],
  ['after its result, twice', (id, usage) => [item(call(id)), item(output(id)), usage, usage]],
])("finds a reply's usage %s", async (_, round) => {
  const { records } = await readRecords(
    jsonLines([
      count(5),
      item({ role: 'user' }),
      ...round('a', count(10)),
      ...round('b', count(20)),
      count(30),
    ]),
  );
  expect(records.map(({ cost }) => cost.inputTokens)).toEqual([10, 20]);
});

test.each([
  [{ Ok: { isError: true } }, 'other'],
  [{ Err: 'gone' }, 'other'],
  [{ Ok: { content: [] } }, 'ran'],
])('takes the result %j of an older MCP event', async (result, end) => {
  const ended = event({ type: 'mcp_tool_call_end', call_id: 'a', result });
  const { records } = await readRecords(
    jsonLines([item(call('a', 'demo__find')), ended, item(output('a'))]),
  );
  expect(records.map(endOf)).toEqual([end]);
});

test('lists the commands and MCP calls that a script made', async () => {
  const ended = (id, rest) => event({ type: 'item_completed', item: { id, ...rest } });
  const command = { type: 'CommandExecution', command: ['sh', '-c', 'make'], process_id: '1' };
  const mcp = { type: 'McpToolCall', server: 's', tool: 't', status: 'failed' };
  const { records } = await readRecords(
    jsonLines([
      item({ type: 'custom_tool_call', call_id: 'a', name: 'exec', input: '' }),
      ended('exec-1', { ...command, exit_code: 0 }),
      ended('exec-2', { ...command, exit_code: 2 }),
      ended('exec-3', { ...mcp, result: { content: [{ text: 'No such key' }] } }),
      // One that did not start, and one that no script made.
      ended('exec-4', { ...command, process_id: undefined, exit_code: -1 }),
      ended('b', { ...command, exit_code: 2 }),
      item(output('a', 'Script completed\n')),
    ]),
  );
  expect(endsOf(records)).toEqual([
    'exec_command ran',
    'exec_command command-failed',
    'mcp__s__t other',
    'exec ran',
  ]);
  expect(records[1]).toMatchObject({ raw: '{"cmd":"make"}', outcome: 'unchecked' });
});

const stopped = (error) => `Script failed\nWall time 0 seconds\nOutput:\n\nScript error:\n${error}`;

test.each([
  ['exec', stopped('apply_patch verification failed: Failed to find context'), 'edit-not-found'],
  ['exec', stopped('approval policy is Never; reject command'), 'declined'],
  ['exec', stopped('failed to parse function arguments: missing field'), 'rejected'],
  ['exec', stopped('SyntaxError: Unexpected end of input'), 'other'],
  ['exec', `Script completed\n${stopped('patch rejected')}`, 'ran'],
  ['wait', 'Script running with cell ID 1', 'unknown'],
  ['spawn_agent', 'collab spawn failed: agent thread limit reached', 'other'],
  ['read_mcp_resource', 'resources/read failed: unknown MCP server', 'other'],
  ['request_user_input', 'request_user_input is unavailable in Default mode', 'other'],
  ['shell', exited(0, 'command timed out after 1 ms\n"metadata":{"exit_code":1}'), 'ran'],
  ['shell', exited(124, 'command timed out after 10 milliseconds'), 'timeout'],
  ['shell', exited(1, 'No such file or directory'), 'command-failed'],
  ['shell', 'exec command rejected by user', 'declined'],
  [
    'shell_command',
    'Exit code: 124\nWall time: 1 seconds\nOutput:\ncommand timed out after 9',
    'timeout',
  ],
  ['shell_command', 'Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1', 'ran'],
  ['exec_command', 'Wall time: 1 seconds\naborted by user', 'declined'],
  [
    'exec_command',
    'Wall time: 1 seconds\nProcess running with session ID 1\nOutput:\nProcess exited with code 1',
    'unknown',
  ],
  ['apply_patch', 'patch rejected by user', 'declined'],
  ['apply_patch', exited(1, 'Failed to find expected lines in a'), 'edit-not-found'],
  ['apply_patch', exited(1, 'Failed to write file a'), 'other'],
  ['mcp__a__b', 'user rejected MCP tool call', 'declined'],
])('%s: %j', (tool, text, end) => {
  expect(endOf(codex.readResult({ tool, text }))).toBe(end);
});

test("a failed script's result is its error, which its output would bury", () => {
  expect(codex.readResult({ tool: 'exec', text: stopped('TypeError') }).result).toBe('TypeError');
});
