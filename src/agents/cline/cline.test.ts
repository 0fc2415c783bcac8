import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import {
  causesOf,
  endOf,
  followAgent,
  foundRecords,
  readRecords,
  sampleText,
  writeAt,
} from '../../../test/support/agent-logs';
import { openHistory, temporaryFolder } from '../../../test/support/records';
import { readCalls } from '../../hosts/cli/input/call-set';
import { editorUserFolders } from '../editor-folders';
import { cline } from '.';
import { xmlCallsIn } from './xml-calls';

afterEach(() => vi.unstubAllEnvs());

const PROJECT = '/home/dev/project';
const messy = sampleText('cline-messy.json');
const task = JSON.parse(sampleText('cline-task.json'));
const TASK_CAUSES = [
  'read_file ran',
  'replace_in_file edit-not-found',
  'read_file path-not-found',
  'read_file ran',
  'execute_command program-missing',
  // Older versions give no exit code.
  'execute_command unknown',
  'read_file declined',
  'write_to_file declined',
  'search_files invalid-call',
];

test("reads every call of the command's real messy run", async () => {
  const { records } = await readRecords(messy, 'cline');
  expect(causesOf(records)).toEqual([
    'read_files ran',
    'editor edit-not-found',
    'editor edit-not-unique',
    'editor ran',
    'read_files path-not-found',
    'read_files is-directory',
    'read_files ran',
    'editor ran',
    'run_commands path-not-found',
    'run_commands ran',
    'run_commands program-missing',
    'editor invalid-call',
    'run_commands ran',
    'open_file unknown-tool',
    'spawn_agent ran',
  ]);
  expect(records[0]).toMatchObject({
    agent: 'cline',
    model: 'mock-7b',
    outcome: 'valid',
    cost: { inputTokens: 10 },
  });
  expect(records[1].evidence).toMatchObject([{ seen: 'whole', wasJustRead: true }]);
});

test("finds the command's sessions with their sub-agents", async () => {
  const home = temporaryFolder();
  vi.stubEnv('CLINE_DIR', home);
  for (const [id, cwd] of [
    ['a', PROJECT],
    ['b', '/home/dev/other'],
  ]) {
    const folder = join(home, 'data', 'sessions', id);
    writeAt(join(folder, `${id}.json`), JSON.stringify({ cwd }));
    writeAt(join(folder, `${id}.messages.json`), messy);
    writeAt(join(folder, 'agent_1.messages.json'), sampleText('cline-subagent.json'));
  }
  const records = await foundRecords(PROJECT);
  expect(records).toHaveLength(16);
  expect(records.filter((it) => it.subagent)).toMatchObject([
    { chat: JSON.parse(messy).sessionId, workspace: PROJECT, cause: 'path-not-found' },
  ]);
});

test("follows the command's session through its rewrites", async () => {
  vi.stubEnv('CLINE_DIR', temporaryFolder());
  const folder = join(process.env.CLINE_DIR, 'data', 'sessions', 'a');
  const session = JSON.parse(messy);
  const write = (count) =>
    writeAt(
      join(folder, 'a.messages.json'),
      JSON.stringify({ ...session, messages: session.messages.slice(0, count) }),
    );
  const { calls } = await followAgent(cline, PROJECT, { globalStorage: temporaryFolder() });
  writeAt(join(folder, 'a.json'), JSON.stringify({ cwd: PROJECT }));
  write(2);
  await expect.poll(() => calls.map(endOf)).toEqual(['unknown']);
  write(5);
  await expect.poll(() => calls.map(endOf)).toEqual(['unknown', 'ran', 'edit-not-found']);
});

test.each([
  ['as it is', task],
  ['under a key', { messages: task }],
  [
    'after a prompt that does not name the extension',
    [{ role: 'user', content: 'Go.' }, ...task.slice(1)],
  ],
])('reads the XML calls of a task %s', async (_, value) => {
  const { records } = await readRecords(JSON.stringify(value));
  expect(causesOf(records)).toEqual(TASK_CAUSES);
  expect(records[1].evidence).toMatchObject([{ seen: 'whole', matches: 0 }]);
  expect(JSON.parse(records[7].raw)).toEqual({ path: 'b.html', content: '<content>a</content>' });
});

test.each([
  [
    'apply_diff',
    'Unable to apply diff to file: /a\n\n<error_details>\nNo sufficiently similar match found at line: 1',
    'edit-not-found',
  ],
  ['apply_diff', 'File does not exist at path: /a\n\n<error_details>', 'path-not-found'],
  [
    'read_file',
    '<files>\n<file><path>a</path><error>Error reading file: File not found: /a</error></file>',
    'path-not-found',
  ],
  ['read_file', '{"status":"denied","message":"The user denied this operation."}', 'declined'],
  [
    'use_mcp_tool',
    '{"status":"error","type":"unknown_tool","message":"Tool does not exist on server"}',
    'unknown-tool',
  ],
  ['use_mcp_tool', 'Anything.', 'unknown'],
  [
    'execute_command',
    "Command executed in terminal within working directory '/a'. Exit code: 0\nOutput:\nExit code: 1",
    'ran',
  ],
  [
    'execute_command',
    "Command executed in terminal within working directory '/a'. Command execution was not successful, inspect the cause and adjust as needed.\nExit code: 127\nOutput:\n/bin/sh: python: command not found",
    'program-missing',
  ],
])("reads Roo Code's native call to %s: %j", async (name, content, cause) => {
  const input = { command: 'python a.py' };
  const reply = { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name, input }] };
  const answer = { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content }] };
  const { records } = await readRecords(JSON.stringify([task[0], reply, answer]));
  expect(causesOf(records)).toEqual([`${name} ${cause}`]);
});

const taskId = (digit) => `${digit}0000000-0000-4000-8000-000000000000`;

function writeTask(folder, messages, historyItem?) {
  if (historyItem) writeAt(join(folder, 'history_item.json'), JSON.stringify(historyItem));
  return writeAt(join(folder, 'api_conversation_history.json'), JSON.stringify(messages));
}

test.each([
  ['rooveterinaryinc.roo-cline', (workspace) => [task, { workspace }]],
  ['kilocode.kilo-code', (cwd) => [JSON.parse(JSON.stringify(task).replaceAll(PROJECT, cwd))]],
])("finds the tasks of %s with no set-up, and not another folder's", async (extension, filesIn) => {
  const home = temporaryFolder();
  for (const name of ['HOME', 'USERPROFILE', 'APPDATA', 'XDG_CONFIG_HOME']) vi.stubEnv(name, home);
  const tasks = join(editorUserFolders()[0], 'globalStorage', extension, 'tasks');
  writeTask(join(tasks, taskId(1)), ...filesIn(PROJECT));
  writeTask(join(tasks, taskId(2)), ...filesIn('/home/dev/other'));
  expect(await foundRecords(PROJECT)).toMatchObject(TASK_CAUSES.map(() => ({ chat: taskId(1) })));
});

test.each([
  ['no parent', [], taskId(1), undefined],
  ['a parent', [taskId(2)], taskId(2), taskId(1)],
  ['a parent that is a sub-task too', [taskId(2), taskId(3)], taskId(3), taskId(1)],
  ['parents that name each other', [taskId(2), taskId(3), taskId(2)], taskId(3), taskId(1)],
  ['a parent that is no id', ['../a'], taskId(1), undefined],
])('finds the chat of a Roo Code task with %s', async (_, parents, chat, subagent) => {
  const tasks = temporaryFolder();
  const [file] = [taskId(1), taskId(2), taskId(3)].map((id, at) =>
    writeTask(join(tasks, id), task, { id, parentTaskId: parents[at] }),
  );
  const [first] = (await readRecords(JSON.stringify(task), '', file)).records;
  expect([first.chat, first.subagent]).toEqual([chat, subagent]);
});

const completed = `Subtask ${taskId(2)} completed.\n\nResult:\nDone.`;
const nativeCall = (name) => [
  [{ type: 'tool_use', id: 'a', name, input: {} }],
  [{ type: 'tool_result', tool_use_id: 'a', content: completed }],
];
const newTask = '<new_task><mode>code</mode><message>Look.</message></new_task>';

test.each([
  ['a native call', nativeCall('new_task'), taskId(2)],
  ['an XML call', [newTask, completed], taskId(2)],
  [
    'an older version, which names none',
    [newTask, '[new_task completed] Result: Done.'],
    undefined,
  ],
  ['a file that only has the same words', nativeCall('read_file'), undefined],
])('reads which sub-task was started by %s', async (_, [reply, answer], started) => {
  const messages = [
    task[0],
    { role: 'assistant', content: reply },
    { role: 'user', content: answer },
  ];
  const { records } = await readRecords(JSON.stringify(messages));
  expect(records.map((it) => [it.fate, it.started])).toEqual([['ran', started]]);
});

test("a sub-task of Kilo Code, which only its parent names, is nested in the parent's chat", async () => {
  const tasks = temporaryFolder();
  const starting = (child) => [
    task[0],
    { role: 'assistant', content: newTask },
    { role: 'user', content: `Subtask ${taskId(child)} completed.\n\nResult:\nDone.` },
  ];
  const logs = [starting(2), starting(3), task.slice(0, 3), task.slice(0, 3)];
  const files = logs.map((it, at) =>
    writeAt(join(tasks, taskId(at + 1), 'api_conversation_history.json'), JSON.stringify(it)),
  );
  const expected = [
    [taskId(1), undefined],
    [taskId(1), taskId(2)],
    [taskId(1), taskId(3)],
    [taskId(4), undefined],
  ];
  const placesOf = (calls) => calls.map((it) => [it.chat, it.subagent]).sort();
  for (const order of [files, files.toReversed()])
    expect(placesOf((await readCalls(order, 'summary')).calls)).toEqual(expected);

  // The editor sees a sub-task's calls before the parent's result names it.
  const history = openHistory(temporaryFolder());
  for (const [at, file] of [...files.entries()].toReversed())
    for (const record of (await readRecords(JSON.stringify(logs[at]), '', file)).records)
      history.add({ record });
  expect(placesOf(history.calls)).toEqual(expected);
  expect(placesOf(history.calls.map(({ id }) => history.summary(id)))).toEqual(expected);
});

test('follows a task through its rewrites, with the time, model and tokens from the files beside it', async () => {
  const [globalStorage, start] = [temporaryFolder(), Date.now()];
  const folder = join(globalStorage, 'saoudrizwan.claude-dev', 'tasks', String(start));
  const usage = JSON.stringify({ tokensIn: 6, cacheReads: 4, tokensOut: 5, cost: 0.01 });
  const request = {
    ts: start + 5,
    say: 'api_req_started',
    text: usage,
    conversationHistoryIndex: -1,
  };
  const state = await followAgent(cline, PROJECT, { globalStorage });
  writeAt(join(folder, 'ui_messages.json'), JSON.stringify([request]));
  writeAt(join(folder, 'task_metadata.json'), '{"model_usage":[{"ts":1,"model_id":"mock-7b"}]}');
  const file = writeAt(
    join(folder, 'api_conversation_history.json'),
    JSON.stringify(task.slice(0, 2)),
  );
  await expect.poll(() => state.calls.map(endOf)).toEqual(['unknown']);
  expect(state.calls[0]).toMatchObject({
    chat: String(start),
    workspace: PROJECT,
    time: new Date(start + 5).toISOString(),
    model: 'mock-7b',
    cost: { inputTokens: 10, cachedTokens: 4, outputTokens: 5, dollars: 0.01 },
  });
  writeAt(join(folder, 'ui_messages.json'), '[{"ts":');
  writeFileSync(file, JSON.stringify(task.slice(0, 3)));
  await expect.poll(() => state.calls.map(endOf)).toEqual(['unknown', 'ran']);
  expect(state.calls[1].time).toBe(state.calls[0].time);
  writeFileSync(file, JSON.stringify(task).slice(0, 900));
  writeFileSync(file, JSON.stringify(task));
  await expect.poll(() => state.calls.length).toBe(TASK_CAUSES.length + 1);
  await expect
    .poll(
      async () =>
        (await followAgent(cline, PROJECT, { globalStorage, progress: state.progress })).calls,
    )
    .toEqual([]);
});

test('reads a text of tags that never close in linear time', () => {
  const start = performance.now();
  expect(xmlCallsIn('<read_file><path>'.repeat(200_000))).toEqual([]);
  expect(performance.now() - start).toBeLessThan(3000);
});
