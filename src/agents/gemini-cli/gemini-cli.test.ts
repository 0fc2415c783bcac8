import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import {
  causesOf,
  endOf,
  followAgent,
  foundRecords,
  jsonLines,
  readRecords,
  sampleText,
  writeAt,
} from '../../../test/support/agent-logs';
import { changesIn } from '../../../test/support/logs';
import { temporaryFolder } from '../../../test/support/records';
import { geminiCli } from '.';

afterEach(() => vi.unstubAllEnvs());

const PROJECT = '/home/dev/project';
const messy = sampleText('gemini-cli-messy.jsonl');
const entries = messy
  .trim()
  .split('\n')
  .map((it) => JSON.parse(it));
const [header] = entries;

function tmpFolder() {
  vi.stubEnv('GEMINI_CLI_HOME', temporaryFolder());
  return join(process.env.GEMINI_CLI_HOME, '.gemini', 'tmp');
}

test('reads every call of a real messy run once', async () => {
  const { records, skipped } = await readRecords(messy, 'gemini-cli');
  expect(causesOf(records)).toEqual([
    'read_file ran',
    'replace edit-not-found',
    'replace edit-not-unique',
    'replace edit-no-change',
    'replace ran',
    'replace path-not-found',
    'replace already-exists',
    'read_file path-not-found',
    'read_file is-directory',
    // A file that ends in an exit code's line, twice.
    'read_file ran',
    'run_shell_command ran',
    'run_shell_command path-not-found',
    'run_shell_command program-missing',
    'read_file invalid-call',
    'open_file unknown-tool',
    'read_file permission',
    'grep_search wrong-usage',
    'list_directory path-not-found',
    'invoke_agent ran',
  ]);
  expect(skipped).toBe('');
  expect(records[0]).toMatchObject({
    agent: 'gemini-cli',
    model: 'mock-7b',
    outcome: 'valid',
    ended: '2027-01-01T06:21:11.161Z',
    cost: { inputTokens: 10, cachedTokens: 4, outputTokens: 5, milliseconds: 129 },
  });
  expect(records[1].evidence).toMatchObject([{ seen: 'whole', wasJustRead: true }]);
});

test('keeps calls and their first results through a patch, a rewind and a list that is set anew', async () => {
  const replies = entries.filter(({ toolCalls }) => toolCalls?.[0].result);
  const masked = [{ functionResponse: { response: { output: '[masked]' } } }];
  const updates = replies.map(({ id, toolCalls }) => ({
    id,
    toolCalls: [{ id: toolCalls[0].id, result: masked }],
  }));
  const more = [
    { $patch: { updates } },
    { $rewindTo: replies[1].id },
    { $set: { messages: replies } },
  ];
  expect(await readRecords(messy + jsonLines(more))).toEqual(await readRecords(messy));
});

test('takes a result that comes as a patch, and calls that come in a list', async () => {
  const reply = entries.find(({ toolCalls }) => toolCalls?.[0].status === 'scheduled');
  const result = [{ functionResponse: { response: { error: 'File not found: a.js' } } }];
  const patch = { id: reply.id, toolCalls: [{ id: reply.toolCalls[0].id, result }] };
  const text = jsonLines([header, { $set: { messages: [reply] } }, { $patch: patch }]);
  expect(causesOf((await readRecords(text)).records)).toEqual(['read_file path-not-found']);
});

test("finds a project's sessions and sub-agents, and not another project's", async () => {
  const tmp = tmpFolder();
  for (const [name, root] of [
    ['project', PROJECT],
    ['project-1', '/home/other/project'],
  ]) {
    writeAt(join(tmp, name, '.project_root'), root);
    const chats = join(tmp, name, 'chats');
    writeAt(join(chats, `session-1-${header.sessionId.slice(0, 8)}.jsonl`), messy);
    writeAt(join(chats, header.sessionId, 'a.jsonl'), sampleText('gemini-cli-subagent.jsonl'));
  }
  const records = await foundRecords(PROJECT);
  expect(records).toHaveLength(20);
  expect(new Set(records.map((it) => `${it.chat} ${it.workspace}`))).toEqual(
    new Set([`${header.sessionId} ${PROJECT}`]),
  );
  expect(causesOf(records.filter((it) => it.subagent))).toEqual(['read_file path-not-found']);
  expect(await geminiCli.allLogs()).toHaveLength(4);
});

test('follows a session as lines are added', async () => {
  const project = join(tmpFolder(), 'project');
  writeAt(join(project, '.project_root'), PROJECT);
  const cut = entries.findIndex(({ toolCalls }) => toolCalls?.[0].result) + 1;
  const file = writeAt(join(project, 'chats', 'session-1.jsonl'), jsonLines(entries.slice(0, cut)));
  const { calls, errors } = await followAgent(geminiCli, PROJECT);
  expect(calls.map(endOf)).toEqual(['ran']);
  appendFileSync(file, jsonLines(entries.slice(cut)));
  await expect.poll(() => calls.length).toBe(19);
  expect([endOf(calls[1]), errors]).toEqual(['edit-not-found', []]);
});

test.each([
  [
    '[API Error: No.]',
    [{ type: 'stop', agent: 'gemini-cli', message: '[API Error: No.]', chat: header.sessionId }],
  ],
  ['Unknown command: /a', []],
])('reads whether the error %j stopped the chat', async (content, stops) => {
  const error = { id: 'a', timestamp: header.startTime, type: 'error', content };
  const notes = (await changesIn([header, error])).flatMap((it) => it.note ?? []);
  expect(notes).toMatchObject(stops);
});

test('follows an older version, which writes one document anew', async () => {
  const chats = join(tmpFolder(), createHash('sha256').update(PROJECT).digest('hex'), 'chats');
  const session = JSON.parse(sampleText('gemini-cli-older.json'));
  const write = (messages) =>
    writeAt(join(chats, 'session-1.json'), JSON.stringify({ ...session, messages }, null, 2));
  const [prompt, reply] = session.messages;
  write([prompt, { ...reply, toolCalls: reply.toolCalls.slice(0, 1) }]);
  const { calls } = await followAgent(geminiCli, PROJECT);
  expect(calls).toHaveLength(1);
  write(session.messages);
  await expect
    .poll(() => calls.map(endOf))
    .toEqual(['other', 'path-not-found', 'ran', 'command-failed', 'rejected']);
  expect(new Set(calls.map(({ request }) => request)).size).toBe(5);
});

test.each([
  ['Command was automatically cancelled because it exceeded the timeout of 5.0 minutes', 'timeout'],
  ['Command was cancelled by user before it could complete.', 'declined'],
  ['Output: (empty)\nSignal: 9\nProcess Group PGID: 7', 'other'],
  ['Command moved to background (PID: 7).', 'unknown'],
])('a command that the tool calls a success: %j', (text, end) => {
  expect(endOf(geminiCli.readResult({ tool: 'run_shell_command', text, isError: false }))).toBe(
    end,
  );
});
