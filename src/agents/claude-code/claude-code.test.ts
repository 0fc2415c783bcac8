import { expect, test } from 'vitest';
import {
  endOf,
  endsOf,
  jsonLines,
  readRecords,
  sampleText,
} from '../../../test/support/agent-logs';
import { claudeCode } from '.';

const MESSY = [
  'Edit not-read-first',
  'Write not-read-first',
  'Read ran',
  'Edit edit-not-found',
  'Edit edit-not-unique',
  'Edit ran',
  'Edit already-exists',
  'Read path-not-found',
  // A relative path, which it accepts, and a folder.
  'Read ran',
  'Read is-directory',
  'Bash command-failed',
  'Bash timeout',
  'Bash declined',
  'Write declined',
  'Read rejected',
  'Read rejected',
  'open_file rejected',
  // A file full of error messages, three times, and a search that finds nothing.
  'Read ran',
  'Bash ran',
  'Bash ran',
  'Bash ran',
  'Bash declined',
  'mcp__demo__lookup ran',
  'mcp__demo__lookup other',
  'mcp__demo__lookup other',
  'Agent ran',
];

test('reads every call of a real messy run', async () => {
  const { records, skipped } = await readRecords(
    sampleText('claude-code-messy.jsonl'),
    'claude-code',
  );
  // Only the session's log has the exit code of the search.
  expect(endsOf(records)).toEqual(MESSY.with(20, 'Bash command-failed'));
  expect(skipped).toBe('');
  expect(records[3]).toMatchObject({
    agent: 'claude-code',
    outcome: 'valid',
    schemaOrigin: 'snapshot',
    cost: { inputTokens: 10, outputTokens: 5, milliseconds: 31 },
  });
});

test("reads the same from that run's last request", async () => {
  const { records } = await readRecords(sampleText('request-anthropic.json'));
  expect(endsOf(records)).toEqual(MESSY);
  expect(records[14]).toMatchObject({
    agent: 'claude-code',
    raw: expect.stringMatching(/"limit":2$/),
  });
});

test("reads a sub-agent's file as part of its parent's chat, and its copy there as the same call", async () => {
  const text = sampleText('claude-code-subagent.jsonl');
  const { records } = await readRecords(text);
  const parent = await readRecords(sampleText('claude-code-messy.jsonl'));
  expect(records).toMatchObject([{ cause: 'path-not-found', chat: parent.records[0].chat }]);
  const copies = text
    .trim()
    .split('\n')
    .map((line) => {
      const { sessionId, cwd, parentUuid, userType, ...message } = JSON.parse(line);
      return {
        sessionId,
        cwd,
        parentUuid,
        userType,
        type: 'progress',
        data: { type: 'agent_progress', message },
      };
    });
  expect((await readRecords(jsonLines(copies))).records).toMatchObject([
    { id: records[0].id, cause: 'path-not-found' },
  ]);
});

test.each([
  { type: 'summary', summary: 'Notes', leafUuid: 'a' },
  { type: 'file-history-snapshot', messageId: 'a', snapshot: {} },
])('a file with only a $type is a session without calls', (entry) => {
  const [format] = claudeCode.logFormats;
  expect(format.recognises(entry)).toBe(true);
  expect(format.createReader().read(entry)).toEqual([]);
});

const line = (second, parentUuid, type, message, more = {}) => ({
  sessionId: 's',
  uuid: `u${second}`,
  parentUuid,
  type,
  message,
  timestamp: new Date(second * 1000).toISOString(),
  ...more,
});
const use = (id, usage = {}) => ({
  id: 'm',
  usage,
  content: [{ type: 'tool_use', id, name: 'Bash', input: {} }],
});
const answer = (id, more = {}) => ({
  content: [{ type: 'tool_result', tool_use_id: id, ...more }],
});

test("a reply's calls share its whole cost, timed from its own parent", async () => {
  const input = { input_tokens: 1, cache_read_input_tokens: 200, cache_creation_input_tokens: 30 };
  const { records } = await readRecords(
    jsonLines([
      line(1, null, 'user', { content: 'Go.' }),
      line(2, null, 'user', { content: 'Look.' }, { isSidechain: true }),
      line(3, 'u1', 'assistant', use('a', { ...input, output_tokens: 2 })),
      line(4, 'u3', 'user', answer('a')),
      line(5, 'u4', 'assistant', use('b', { ...input, output_tokens: 90 })),
    ]),
  );
  const cost = { inputTokens: 231, outputTokens: 90, milliseconds: 4000 };
  expect(records).toMatchObject([
    { fate: 'ran', cost },
    { fate: 'unknown', cost },
  ]);
});

test("a denial in the user's own words is told by its line", async () => {
  const { records } = await readRecords(
    jsonLines([
      line(1, null, 'assistant', use('a')),
      line(2, 'u1', 'user', answer('a', { is_error: true, content: 'Use pnpm.' }), {
        toolDenialKind: 'user-rejected',
      }),
    ]),
  );
  expect(endsOf(records)).toEqual(['Bash declined']);
});

test('a call that the end of its session cut off is not known, despite its denial mark', async () => {
  const content = '[Tool call interrupted: the session ended]';
  const { records } = await readRecords(
    jsonLines([
      line(1, null, 'assistant', use('a')),
      line(2, 'u1', 'user', answer('a', { is_error: true, content }), {
        toolDenialKind: 'interrupted',
      }),
    ]),
  );
  expect(endsOf(records)).toEqual(['Bash unknown']);
});

const tagged = (text) => `<tool_use_error>${text}</tool_use_error>`;

test.each([
  // The tool, its text, and how that reads with the error flag and without any.
  ['Edit', 'String to replace not found in file.\nString: a', 'edit-not-found', 'edit-not-found'],
  [
    'MultiEdit',
    tagged('Found 3 matches of the string to replace'),
    'edit-not-unique',
    'edit-not-unique',
  ],
  [
    'Edit',
    tagged('String to replace not found in file.\nString: requires approval'),
    'edit-not-found',
    'edit-not-found',
  ],
  [
    'Write',
    tagged('File has been modified since read, either by'),
    'changed-since-read',
    'changed-since-read',
  ],
  ['Read', tagged('File does not exist.'), 'path-not-found', 'path-not-found'],
  ['Grep', tagged('Path does not exist: /a'), 'path-not-found', 'path-not-found'],
  [
    'Edit',
    "The user doesn't want to proceed with this tool use. It was rejected. STOP what you are doing.",
    'declined',
    'declined',
  ],
  [
    'Bash',
    "The user doesn't want to take this action right now. STOP what you are doing.",
    'declined',
    'declined',
  ],
  ['Bash', 'This command requires approval', 'declined', 'declined'],
  [
    'Bash',
    'Permission to use Bash has been denied.\n\n<system-reminder>a</system-reminder>',
    'declined',
    'declined',
  ],
  ['Bash', 'Exit code 137\n[Request interrupted by user for tool use]', 'declined', 'declined'],
  ['Bash', tagged('Sibling tool call errored'), 'declined', 'declined'],
  ['Bash', tagged('InputValidationError: Bash failed due to'), 'rejected', 'rejected'],
  ['Bash', 'Exit code 1\nThis merge requires approval\nENOENT', 'command-failed', 'command-failed'],
  ['Bash', '[Tool call interrupted: the session ended]', 'unknown', 'unknown'],
  ['Bash', "ls in '/a' was blocked. For security, Claude Code may only list", 'declined', 'ran'],
  ['Bash', 'Contains process_substitution', 'declined', 'ran'],
  ['Bash', 'Unhandled node type: string', 'declined', 'ran'],
  ['PowerShell', 'Command contains script block that may execute', 'declined', 'ran'],
  ['Bash', 'Exit code 1\nContains process_substitution', 'command-failed', 'command-failed'],
  ['Bash', 'Tool permission request failed: Error: Stream closed', 'other', 'ran'],
  ['Bash', 'npm ERR! code ENOENT', 'command-failed', 'ran'],
  ['Bash', 'Command timed out after 2m 0.0s', 'timeout', 'ran'],
  ['Bash', 'File does not exist.', 'command-failed', 'ran'],
  ['Bash', tagged('String to replace not found in file.'), 'other', 'ran'],
  ['ExitPlanMode', 'Make it shorter.', 'declined', 'ran'],
  ['mcp__a__b', 'MCP error -32602: Invalid arguments', 'rejected', 'ran'],
  ['mcp__a__read', 'String to replace not found in file.', 'other', 'ran'],
  ['Read', `     1→${tagged('File does not exist.')}`, 'other', 'ran'],
])('%s: %j', (tool, text, flagged, bare) => {
  const ends = [true, undefined, false].map((isError) =>
    endOf(claudeCode.readResult({ tool, text, isError })),
  );
  expect(ends).toEqual([flagged, bare, 'ran']);
});
