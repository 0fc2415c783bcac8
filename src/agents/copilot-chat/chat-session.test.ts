import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changesIn, endingOf, recordsIn } from '../../../test/support/logs';
import { callOf, openHistory, temporaryFolder } from '../../../test/support/records';
import { replay } from '../../inspect/replay';
import { CallImport } from '../../logs/import-calls';

const timestamp = Date.now();
const part = (toolCallId, toolId, rest = {}) => ({
  kind: 'toolInvocationSerialized',
  toolCallId,
  toolId,
  isConfirmed: { type: 1 },
  ...rest,
});
const terminal = (original, exitCode) => ({
  toolSpecificData: { commandLine: { original }, terminalCommandState: { exitCode } },
});
const resultWith = (...calls) => ({
  metadata: {
    toolCallRounds: calls.map(([id, name, args]) => ({
      id: `round ${id}`,
      toolCalls: [{ id: `${id}__vscode-1`, name, arguments: JSON.stringify(args) }],
    })),
    toolCallResults: Object.fromEntries(
      calls.map(([id, , , value = 'text']) => [`${id}__vscode-1`, { content: [{ value }] }]),
    ),
  },
});
const chatOf = (...requests) => [
  {
    sessionId: 's',
    requests: requests.map((it, at) => ({ requestId: `r${at}`, timestamp, ...it })),
  },
];
const brief = (records) => records.map((it) => `${it.tool} ${endingOf(it)}`);

test.each([
  ['the same ids', (id) => id],
  ['ids of their own', (id) => `other ${id}`],
])('takes flags and exit codes from displayed calls that have %s', async (_, idOf) => {
  const records = await recordsIn(
    chatOf({
      response: [
        part(idOf('a'), 'mcp_s_t', { resultDetails: { input: '{\n"n": 1}', isError: true } }),
        part(idOf('b'), 'mcp_s_t', { resultDetails: { input: '{"n":2}', isError: false } }),
        part(idOf('c'), 'run_in_terminal', terminal('make', 2)),
        part(idOf('d'), 'run_in_terminal', terminal('make', 0)),
      ],
      result: resultWith(
        ['a', 'mcp_s_t', { n: 1 }],
        ['b', 'mcp_s_t', { n: 2 }],
        ['c', 'run_in_terminal', { command: 'make' }],
        ['d', 'run_in_terminal', { command: 'make' }],
      ),
    }),
  );
  expect(records.map(endingOf)).toEqual(['failed other', 'ran', 'failed command-failed', 'ran']);
  expect(records.map(({ outcome }) => outcome)).toEqual(Array(4).fill('unchecked'));
});

const withSubagent = chatOf({
  response: [
    part('a', 'runSubagent'),
    part('b', 'copilot_readFile', {
      subAgentInvocationId: 'a',
      invocationMessage: { uris: { 'file:///a': { path: '/a' } } },
    }),
    part('c', 'run_in_terminal', { fromSubAgent: true, ...terminal('make', 1) }),
  ],
  result: resultWith(['a', 'runSubagent', {}]),
});

test("reads a sub-agent's calls, and says that their arguments are not in the log", async () => {
  const records = await recordsIn(withSubagent);
  expect(brief(records)).toEqual([
    'runSubagent ran',
    'read_file unknown',
    'run_in_terminal failed command-failed',
  ]);
  expect(records[1]).toMatchObject({
    raw: '{"path":"/a"}',
    outcome: 'unchecked',
    reason: expect.stringContaining("does not have this call's arguments"),
  });
  expect(replay({ record: records[1] }, { required: ['filePath'] }, {}, true).change).toBe(
    'unchanged',
  );
});

test("a sub-agent's call that an endpoint saw appears once", async () => {
  const history = openHistory(temporaryFolder());
  history.add(
    callOf('{"command":"make","goal":"g"}', { tool: 'run_in_terminal', callId: 'c' }, {}),
  );
  await new CallImport(history).take(await changesIn(withSubagent));
  expect(history.calls).toHaveLength(3);
  expect(history.calls.find(({ source }) => source === 'endpoint').cause).toBe('command-failed');
});

test.each([{}, undefined])(
  'reads a chat of the Copilot harness, with result %j',
  async (result) => {
    const response = [
      part('a', 'Run Shell Command', terminal('ls', 0)),
      part('x', 'vscode_get_terminal_confirmation'),
      part('b', 'Run Shell Command', terminal('make', 2)),
      part('c', 'Edit File', { isConfirmed: { type: 5 } }),
      part('d', 'Read'),
      part('e', 'edit', {
        resultDetails: {
          input: '{"path":"/a"}',
          output: [{ type: 'embed', isText: true, value: 'No match found' }],
          isError: true,
        },
      }),
    ];
    const calls = [
      'Run Shell Command ran',
      'Run Shell Command failed command-failed',
      'Edit File declined',
      'Read unknown',
      'edit failed edit-not-found',
    ];
    const requests = Array.from({ length: 5 }, () => ({ response, result }));
    expect(brief(await recordsIn(chatOf(...requests)))).toEqual(requests.flatMap(() => calls));
  },
);

test.each([
  ['GitHub.copilot-chat', 1],
  ['vscode.agent-host', 1],
  ['example.participant', 0],
])('of a participant of %s, reads %i displayed call', async (value, count) => {
  const request = { agent: { extensionId: { value } }, response: [part('a', 't')], result: {} };
  expect(await recordsIn(chatOf(request))).toHaveLength(count);
});

test('a call that is displayed before its request ends is still one call', async () => {
  const records = await recordsIn([
    { kind: 0, v: chatOf({ response: [] })[0] },
    {
      kind: 2,
      k: ['requests', 0, 'response'],
      v: [part('a', 'run_in_terminal', terminal('x', 1))],
    },
    {
      kind: 1,
      k: ['requests', 0, 'result'],
      v: resultWith(['a', 'run_in_terminal', { command: 'x' }]),
    },
    { kind: 2, k: ['requests', 0, 'response'], v: [{ value: 'Done.' }] },
  ]);
  expect(brief(records)).toEqual(['run_in_terminal failed command-failed']);
});

test("a transcript's success proves nothing for edits, commands and MCP tools", async () => {
  const tools = ['list_dir', 'replace_string_in_file', 'run_in_terminal', 'mcp_s_t'];
  const records = await recordsIn([
    { type: 'session.start', data: { vscodeVersion: '1' } },
    {
      type: 'assistant.message',
      data: { toolRequests: tools.map((name) => ({ toolCallId: name, name, arguments: '{}' })) },
    },
    ...tools.map((toolCallId) => ({
      type: 'tool.execution_complete',
      data: { toolCallId, success: true },
    })),
  ]);
  expect(records.map(({ outcome, fate }) => `${outcome} ${fate}`)).toEqual([
    'unchecked ran',
    ...Array(3).fill('unchecked unknown'),
  ]);
});

test("a transcript's copy of the turns from before it began adds no call", async () => {
  const at = (second) => `2026-12-25T05:00:0${second}.000Z`;
  const message = (toolCallId, second) => ({
    type: 'assistant.message',
    data: { toolRequests: [{ toolCallId, name: 'list_dir', arguments: '{}' }] },
    timestamp: at(second),
  });
  const records = await recordsIn([
    { type: 'session.start', data: { vscodeVersion: '1' }, timestamp: at(5) },
    message('copied', 1),
    message('new', 5),
    message('after the clock was set back', 2),
  ]);
  expect(records.map(({ callId }) => callId)).toEqual(['new', 'after the clock was set back']);
});

test("takes a reply's cost from a debug export", async () => {
  const text = readFileSync('test/logs/copilot-chat-debug-export.json', 'utf8');
  const usage = '"usage":{"prompt_tokens":900,"completion_tokens":0},"duration"';
  const [first] = await recordsIn(text.replace('"duration"', usage));
  expect(first.cost).toEqual({ inputTokens: 900, milliseconds: 192 });
});

test.each([
  [{ message: 'No.' }, [{ type: 'stop', message: 'No.', model: 'mock-7b', chat: 's' }]],
  [{ message: 'Wait.', isRateLimited: true }, [{ message: 'Wait.', code: 'rate_limit' }]],
  [{ message: 'Canceled' }, []],
])('reads whether the error %j stopped the chat', async (errorDetails, stops) => {
  const chat = chatOf({ modelId: 'mock-7b', response: [], result: { errorDetails } });
  const notes = (await changesIn(chat)).flatMap((it) => it.note ?? []);
  expect(notes).toMatchObject(stops);
});
