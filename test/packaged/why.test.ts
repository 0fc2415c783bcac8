import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, expect, test } from 'vitest';
import { bash, chatLog, failing, tool } from '../support/chat-log';
import { temporaryFolder } from '../support/records';

const cli = resolve('dist/cli.cjs');
const sample = (name) => readFileSync(`test/logs/${name}`, 'utf8');
const SUMMARY = '{"type":"summary","summary":"Notes","leafUuid":"a"}\n';
let home, project;

function toolmend(args, input = '') {
  const env = { HOME: home, TOOLMEND_HOME: join(home, 'toolmend') };
  const options = { cwd: project, input, env, encoding: 'utf8' };
  return spawnSync(process.execPath, [cli, ...args.split(' ')], options);
}
const report = (args = '') => JSON.parse(toolmend(`why --json ${args}`.trim()).stdout);
const replayed = (args) =>
  toolmend(`replay --json ${args}`)
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function write(name, content) {
  const path = resolve(project, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    Array.isArray(content) ? content.map((line) => JSON.stringify(line)).join('\n') : content,
  );
}

let count = 0;
const call = (tool, fate, facts) => ({
  type: 'call',
  id: `call-${++count}`,
  time: '2026-03-01T10:00:00Z',
  tool,
  raw: '{}',
  outcome: 'valid',
  fate,
  ...facts,
});

beforeEach(() => {
  home = realpathSync(temporaryFolder());
  project = join(home, 'project');
  const reply = {
    request: 'r',
    cost: { inputTokens: 9000, outputTokens: 1000, milliseconds: 5000 },
  };
  write('calls.jsonl', [
    call('mcp_files_read', 'failed', { cause: 'path-not-found', cost: { inputTokens: 100 } }),
    call('mcp_files_read', 'failed', { cause: 'path-not-found', result: 'ENOENT: b.txt' }),
    call('edit', 'failed', {
      ...reply,
      time: '2026-03-05T10:00:00Z',
      cause: 'edit-not-found',
      result: 'No match.\nTry again.',
      log: { file: '/logs/chat.jsonl', line: 41 },
      agent: 'claude-code',
      chat: 'c',
      endpoint: 'local',
    }),
    call('search', 'ran', { ...reply, time: '2026-03-05T10:00:00Z', result: 'Error: ENOENT' }),
    call('run', 'declined'),
    call('run', 'unknown', { time: undefined }),
  ]);
});

test('why ranks failures by cost, and counts declined and unknown calls apart', () => {
  expect(toolmend('why calls.jsonl')).toMatchObject({
    status: 1,
    stderr: '',
    stdout: expect.stringContaining(`3 of 6 calls did not work.
Counted apart: 1 declined and 1 without a known result.

1.  edit: text not found, 1 call (mistake)
    | No match.
    No later call clearly did what this one was meant to do.
    Cost: 5,000 tokens, 2.5 s of the model's time.
    Have the model read`),
  });
  expect(report('calls.jsonl').problems[1]).toMatchObject({
    tool: 'mcp_files_read',
    cause: 'path-not-found',
    count: 2,
    tokens: 100,
    withTokens: 1,
    milliseconds: null,
    example: { result: 'ENOENT: b.txt', file: 'calls.jsonl', line: 2 },
  });
});

test.each([
  ['--tool read', 1, { calls: 2, failed: 2, leftOut: { otherTools: 4 } }],
  ['--tool edit', 1, { problems: [{ tokens: 5000 }] }],
  ['--tool run', 0, { calls: 2, failed: 0, declined: 1, unknown: 1 }],
  ['--since 2026-03-03', 1, { calls: 2, failed: 1, leftOut: { earlier: 3, undated: 1 } }],
  ['--since 2h', 0, { calls: 0 }],
])('why %s exits %i', (flags, status, expected) => {
  const result = toolmend(`why calls.jsonl --json ${flags}`);
  expect([result.status, JSON.parse(result.stdout)]).toMatchObject([status, expected]);
});

test.each([
  ['why calls.jsonl --since soon', /a date such as/],
  ['why calls.jsonl --tool raed', /No call matched raed. The calls are to mcp_files_read/],
  ['why', /Found no agent's log for .*project/],
  ['why none', /none: There is no such file/],
  ['why - -', /only one file/],
  ['why idle/empty.jsonl', /empty.jsonl: It is empty/],
  ['replay idle/summary.jsonl', /summary.jsonl: It holds only a summary/],
  ['stats idle', /no log in idle. Skipped 2 files that are empty or only a summary and 1 file/],
  ['replay idle/empty.jsonl idle/summary.jsonl', /no log to read. Skipped 2 files/],
  ['replay calls.jsonl idle/notes.txt', /notes.txt: None of its lines/],
])('%s exits 2 with the cause', (args, cause) => {
  write('idle/empty.jsonl', '');
  write('idle/summary.jsonl', SUMMARY);
  write('idle/notes.txt', 'Notes');
  expect(toolmend(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
});

test('why keeps a long or hostile error as text, within 80 columns', () => {
  const result = `\x1b[2J\u202e ##[error]x\n::error::x\n${'word '.repeat(30)}${'y'.repeat(900)}`;
  write('calls.jsonl', [call(`\x9b${'t'.repeat(90)}`, 'failed', { result })]);
  const { stdout } = toolmend('why calls.jsonl');
  expect(stdout).toContain('| \\u001b[2J\\u202e');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(stdout).not.toMatch(/^\s*::|##\w*\[|^.{81}/m);
});

test('folders are read to any depth, past loops and files that are of no use', () => {
  write('logs/a/b/session.log', sample('claude-code-session.jsonl'));
  write('logs/a/cut.json', sample('vscode-export-chat.json').slice(0, 3000));
  write('logs/empty.jsonl', '');
  write('logs/summary.jsonl', SUMMARY);
  write('logs/package.json', '{"name":"app"}');
  write('logs/picture.png', Buffer.from([0x89, 0x50, 0, 0]));
  write('logs/z.jsonl', [call('run', 'ran')]);
  symlinkSync('..', join(project, 'logs/a/up'));
  symlinkSync('z.jsonl', join(project, 'logs/zz.jsonl'));
  spawnSync('mkfifo', [join(project, 'logs/pipe.jsonl')]);

  expect(report('logs')).toMatchObject({
    calls: 5,
    read: [
      { path: 'logs/a/b', logs: 1 },
      { path: 'logs', logs: 1 },
    ],
    skipped: { empty: 2, notLogs: 3, unreadable: 1 },
    leftOut: { repeated: 0 },
  });
  expect(replayed('logs')).toHaveLength(5);
  const { status, stdout, stderr } = toolmend('stats logs --json');
  expect([status, JSON.parse(stdout).total.count]).toEqual([0, 5]);
  expect(stderr).toMatch(/^.*cut.json: It starts as a JSON document.*\n.*Skipped 2 files.*\n$/);
  expect(replayed('logs/empty.jsonl logs/z.jsonl logs/summary.jsonl')).toHaveLength(1);
});

test.each([
  ['claude-code-session.jsonl', /"tool_use","id":"toolu_valid"/],
  ['copilot-cli-events.jsonl', /"assistant.message".*"toolRequests":\[\{/],
  ['copilot-chat-transcript.jsonl', /"assistant.message".*"toolRequests":\[\{/],
  ['vscode-chat-session.jsonl', /"toolCallRounds"/],
  ['vscode-export-chat.json', /"(?:id|toolCallId)": "call_/],
  ['copilot-chat-debug-export.json', /"id": "call_/],
])('the first call of %s is placed on its own line', (name, pattern) => {
  write(name, sample(name));
  const line =
    sample(name)
      .split('\n')
      .findIndex((it) => pattern.test(it)) + 1;
  expect(replayed(name)[0]).toMatchObject({ file: name, line });
});

test('replay and stats show what became of calls, and exit as their verdicts say', () => {
  expect(replayed('calls.jsonl')[2]).toMatchObject({
    cause: 'edit-not-found',
    result: 'No match.\nTry again.',
    file: '/logs/chat.jsonl',
    line: 41,
    agent: 'claude-code',
    chat: 'c',
    endpoint: 'local',
  });
  const { status, stdout } = toolmend('replay calls.jsonl');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /\(text not found\)[^]*result: No match[^]*3 calls failed.*\n1 call declined/,
  );
  expect(toolmend('stats calls.jsonl').stdout).toContain('1 call declined');
});

test.each([
  ['a.jsonl', 'b.jsonl'],
  ['b.jsonl', 'a.jsonl'],
])('two kinds of log of one chat count once, with the transcript as %s', (transcript, session) => {
  write(`logs/${transcript}`, sample('copilot-chat-transcript.jsonl'));
  write(`logs/${session}`, sample('vscode-chat-session.jsonl'));
  const { problems, ...counts } = report('logs');
  expect(counts).toMatchObject({ calls: 4, failed: 3, unknown: 0 });
  expect(problems[0].example).toMatchObject({
    file: `logs/${session}`,
    result: expect.stringMatching(/^ERROR/),
  });
});

const forked = chatLog([bash('ls'), bash('make', 'No.', 2), bash('pwd')]);
test.each([
  [
    'two kinds of log',
    sample('copilot-chat-transcript.jsonl'),
    sample('vscode-chat-session.jsonl'),
    4,
  ],
  ['a log and its copy', forked, forked, 3],
  [
    'a log and its fork',
    chatLog([bash('ls'), bash('make', 'No.', 2)]),
    forked.replaceAll('"sessionId":"chat"', '"sessionId":"fork"'),
    3,
  ],
])('why, stats, replay and export count the same calls in %s', (_name, first, second, calls) => {
  write('logs/a.jsonl', first);
  write('logs/b.jsonl', second);
  expect({
    why: report('logs').calls,
    stats: JSON.parse(toolmend('stats logs --json').stdout).total.count,
    replay: replayed('logs').length,
    export: toolmend('export logs').stdout.match(/^\{"type":"call"/gm).length,
  }).toEqual({ why: calls, stats: calls, replay: calls, export: calls });
});

test('a call that a model repeats, under one id, counts each time', () => {
  const same = { callId: 'call_0', chat: 'c', source: 'imported' };
  write(
    'a.jsonl',
    [1, 2, 3].map(() => call('edit', 'ran', same)),
  );
  write(
    'b.jsonl',
    [1, 2].map(() => call('edit', 'failed', { ...same, result: 'No match.' })),
  );
  expect(report('a.jsonl b.jsonl')).toMatchObject({ calls: 3, failed: 2 });
});

test('a log without arguments is matched by the id, and an old result is read again', () => {
  const same = { callId: 'toolu_0123456789abcdefghij', source: 'imported' };
  const old = call('replace_string_in_file', 'forwarded', { source: 'endpoint' });
  const result = 'String replacement failed: Could not find matching text to replace.';
  write('a.jsonl', [call('bash', 'ran', { ...same, chat: 'a', raw: 'ls', rawKind: 'partial' })]);
  write('b.jsonl', [
    call('bash', 'failed', { ...same, chat: 'b', cause: 'command-failed' }),
    { type: 'ending', id: old.id, fate: 'ran', result },
    old,
  ]);
  expect(report('a.jsonl b.jsonl')).toMatchObject({
    calls: 2,
    problems: [{ cause: 'edit-not-found' }, { cause: 'command-failed' }],
  });
  expect(replayed('b.jsonl')[1]).toMatchObject({ cause: 'edit-not-found', line: 3 });
});

test('--schema counts even against a call that ran', () => {
  const guessed = { source: 'imported', watched: true, schemaOrigin: 'snapshot' };
  write('a.jsonl', [call('note', 'ran', guessed)]);
  write('schema.json', '{"type":"object","required":["path"]}');
  expect(toolmend('replay a.jsonl --schema schema.json').status).toBe(1);
});

test("without a path, why reads this folder's logs and history, and no other's", () => {
  const other = join(home, 'other', 'project');
  const settings = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  for (const [id, folder] of [project, other].entries()) {
    const own = (text) =>
      text.replaceAll('/home/dev/project', folder).replaceAll('"call_', `"call_${id}`);
    const desktop = `../${settings}/Code/User/workspaceStorage/${id}`;
    write(`${desktop}/workspace.json`, [{ folder: pathToFileURL(folder) }]);
    write(`${desktop}/chatSessions/a.jsonl`, own(sample('vscode-chat-session.jsonl')));
    const server = `../.vscode-server/data/User/workspaceStorage/${id}`;
    write(`${server}/meta.json`, [{ id, name: 'project' }]);
    write(
      `${server}/GitHub.copilot-chat/transcripts/a.jsonl`,
      own(sample('copilot-chat-transcript.jsonl')),
    );
    write(`../.copilot/session-state/${id}/events.jsonl`, own(sample('copilot-cli-events.jsonl')));
  }
  const [first] = replayed('../.copilot/session-state/0');
  const hooked = call('view', 'forwarded', {
    time: first.time,
    raw: first.raw,
    chat: first.chat,
    source: 'hook',
    workspace: project,
  });
  const late = call('note', 'forwarded', { source: 'endpoint', workspace: join(project, 'sub') });
  write('../toolmend/history/a.jsonl', [
    hooked,
    late,
    call('note', 'failed', { source: 'endpoint', workspace: other }),
    { type: 'ending', id: late.id, fate: 'failed', cause: 'timeout', result: 'Too slow.' },
  ]);

  const found = report();
  expect(found).toMatchObject({ calls: 9, failed: 7, unknown: 0, history: { calls: 2 } });
  expect(found.read.map(({ path }) => /[\\/]0(?:[\\/]|$)/.test(path))).toEqual([true, true, true]);
  expect(found.problems).toContainEqual(
    expect.objectContaining({ tool: 'note', cause: 'timeout' }),
  );
  expect(toolmend('why').stdout).toMatch(/Read:\n {2}1 log in [^]*2 calls of this folder in /);
});

test("a sub-agent's log is counted in the folder of its chat's", () => {
  const folder = `../.claude/projects/${project.replace(/[^a-zA-Z\d]/g, '-')}`;
  write(`${folder}/a.jsonl`, chatLog([bash('ls')], { cwd: project }));
  write(`${folder}/a/subagents/b.jsonl`, chatLog([bash('pwd')], { cwd: project, chat: 'b' }));
  expect(toolmend('why').stdout).toMatch(/Read:\n {2}2 logs in \S+project\n {2}0 calls/);
});

test('no command prints a secret that an export masks, and check keeps it', () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const raw = `{"command":"login --password hunter22x ${token}",}`;
  const result = `Login failed for hunter22x and ${token}`;
  write('secret.jsonl', [
    call('run', 'failed', { raw, result, outcome: 'refused', cause: 'command-failed' }),
    call('run', 'withheld', { raw: `[${raw}]`, outcome: 'refused', retryMessage: result }),
  ]);
  const commands = ['why', 'why --json', 'replay --junit junit.xml', 'replay --json', 'export'];
  const printed = commands.map((it) => toolmend(`${it} secret.jsonl`).stdout);
  printed.push(readFileSync(join(project, 'junit.xml'), 'utf8'));
  expect(printed.filter((it) => it === '' || /a1B2c3|hunter22x/.test(it))).toEqual([]);
  write('tool.json', '{"name":"run","inputSchema":{"type":"object"}}');
  expect(toolmend('check --schema tool.json --json', raw).stdout).toContain(`hunter22x ${token}`);
});

test('a call whose arguments were wrong is shown with them, and any other with its path', () => {
  const raw = '{"folder":"notes"}';
  write('calls.jsonl', [
    call('search', 'withheld', { raw, outcome: 'refused' }),
    call('list', 'rejected', { raw, result: 'No tags.' }),
    call('open', 'failed', { raw, result: 'It broke.' }),
  ]);
  const shown = toolmend('why --all calls.jsonl').stdout.match(/> .*/g);
  expect(shown.sort()).toEqual(['> notes', `> ${raw}`, `> ${raw}`]);
});

function writeChats() {
  const usage = { input_tokens: 1000, cache_read_input_tokens: 9000 };
  const python = (file) => [
    bash(`python ${file}`, 'bash: line 1: python: command not found', 127, { usage }),
    bash('ls'),
    bash(`python3 ${file}`),
  ];
  const file = { file_path: '/p/a.ts' };
  const first = [
    ...python('a.py'),
    bash('npx tsc | head', "\x1b[96ma.ts\x1b[0m(3,7): error TS2304: Cannot find name 'b'."),
    bash('grep -r total src', '', 1),
    tool('Read', file, '     1→function total() {\n     2→\treturn price;\n     3→}'),
    failing(
      'Edit',
      { ...file, old_string: 'function total() {\n  return price;', new_string: '' },
      'String to replace not found in file.',
    ),
    { stop: 'Prompt is too long' },
  ];
  write('logs/a.jsonl', chatLog(first, { chat: 'aaa' }));
  const second = [...python('b.py'), failing('mcp__notes__get', { id: 4 }, 'No note with id 4')];
  write('logs/b.jsonl', chatLog(second, { chat: 'bbb', model: 'glm-4.7' }));
}

test('why gives each problem its line, its fix and its cost, and sums up ordinary work apart', () => {
  writeChats();
  const { stdout } = toolmend('why logs');
  expect(stdout).toContain(`1.  Bash: not installed, 2 calls in 2 chats (environment)
    | bash: line 1: python: command not found
    > python b.py
    > python a.py
    Recovered in 2 of 2, typically 2 calls later.
    - python b.py
    + python3 b.py
    Cost: 2,000 fresh and 18,000 cached tokens, 2.0 s of the tool's time, 2
    calls spent on recovering.
    Install \`python\`,`);
  expect(stdout).toMatch(
    /\n {4}- ··return price;\n {4}\+ →return price;\n[^]*had just read the file/,
  );
  expect(stdout).toMatch(
    /Ordinary work, 1 call: check failed \(1\)\. The command ended without an error/,
  );
  expect(stdout).toContain('A chat stopped once: the context was full.\n    | Prompt is too long');
  const { problems, ...counts } = report('logs');
  expect(counts).toMatchObject({
    calls: 11,
    failed: 5,
    hidden: 1,
    noMatch: 1,
    stops: [{ reason: 'context-full', count: 1 }],
  });
  expect(problems.map(({ kind }) => kind)).toEqual(['environment', 'mistake', 'unknown', 'work']);
  expect(problems[0]).toMatchObject({
    id: expect.stringMatching(/^[\da-f]{10}$/),
    errorLine: 'bash: line 1: python: command not found',
    chats: 2,
    recovered: 2,
    fix: { failed: 'python b.py', worked: 'python3 b.py' },
    tokens: 20_000,
    cachedTokens: 18_000,
    toolMilliseconds: 2000,
    dollars: null,
  });
  expect(problems[3]).toMatchObject({
    errorLine: "a.ts(3,7): error TS2304: Cannot find name 'b'.",
    fix: null,
  });
});

test('why gives money where the log does', () => {
  const log = chatLog([bash('pnpm i', 'bash: pnpm: command not found', 127)]);
  write('paid.jsonl', log.replace('"type":"assistant"', '"type":"assistant","costUSD":0.25'));
  expect(report('paid.jsonl').problems).toMatchObject([{ dollars: 0.25 }]);
  expect(toolmend('why paid.jsonl').stdout).toContain('$0.25');
});

test('stats reads the same calls as why without a path, and takes the same filters', () => {
  const folder = join(home, '.claude/projects', project.replace(/[^a-zA-Z0-9]/g, '-'));
  write(join(folder, 'a.jsonl'), chatLog([bash('ls'), bash('pwd')], { chat: 'a', cwd: project }));
  write(join(folder, 'b.jsonl'), chatLog([bash('ls')], { chat: 'b', cwd: project, model: 'glm' }));
  const counts = (flags) => [
    report(flags).calls,
    JSON.parse(toolmend(`stats --json ${flags}`.trim()).stdout).total.count,
  ];
  expect(['', '--model glm'].map(counts)).toEqual([
    [3, 3],
    [1, 1],
  ]);
});

test('why shows its progress through many logs, but only in a terminal', () => {
  for (let at = 0; at < 60; at++)
    write(`many/${at}.jsonl`, chatLog([bash('ls')], { chat: `${at}` }));
  write('terminal.cjs', 'process.stderr.isTTY = true;');
  const { stderr } = spawnSync(process.execPath, ['-r', './terminal.cjs', cli, 'why', 'many'], {
    cwd: project,
    env: { HOME: home },
    encoding: 'utf8',
  });
  expect([stderr.includes('Reading logs: 50%'), toolmend('why many').stderr]).toEqual([true, '']);
});

test('an export has each cause and line, and gives the same problems and stops as its logs', () => {
  writeChats();
  toolmend('export logs --output out.jsonl');
  const exported = readFileSync(join(project, 'out.jsonl'), 'utf8');
  const calls = exported
    .trim()
    .split('\n')
    .map((it) => JSON.parse(it))
    .filter(({ cause }) => cause);
  expect(calls.slice(0, 3)).toMatchObject([
    {
      fate: 'failed',
      cause: 'program-missing',
      errorLine: 'bash: line 1: python: command not found',
    },
    { fate: 'ran', cause: 'check-failed', hidden: true },
    { fate: 'failed', cause: 'no-match' },
  ]);
  // What the chat had read of the file is no part of a masked export.
  expect(exported).not.toContain('\\treturn price');
  const brief = ({ problems, stops }) => [
    problems.map(({ id, count, fix }) => [id, count, fix]).sort(),
    stops,
  ];
  expect(brief(report('out.jsonl'))).toEqual(brief(report('logs')));
});

test.each([
  ['--model glm', 4, 0],
  ['--chat aaa', 7, 1],
  ['--agent claude-code', 11, 1],
  ['--server notes', 1, 0],
])('why and stats take %s', (flags, calls, stops) => {
  writeChats();
  const found = report(`logs ${flags}`);
  const { total } = JSON.parse(toolmend(`stats logs --json ${flags}`).stdout);
  expect([found.calls, total.count, found.stops.length]).toEqual([calls, calls, stops]);
});

test('why compares models, and names them if one is misspelt', () => {
  writeChats();
  expect(report('logs --by-model').models).toMatchObject([
    { model: 'sonnet', calls: 7, failed: 3 },
    { model: 'glm-4.7', calls: 4, failed: 2 },
  ]);
  expect(toolmend('why logs --by-model').stdout).toMatch(
    /^Model +calls +mistake[^]*== glm-4.7 ==\n\n2 of 4 calls/,
  );
  expect(toolmend('why logs --model gpt')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(
      'No call matched the model gpt. The calls are of sonnet and glm-4.7.',
    ),
  });
});

test('no secret shows in a line, a command, a fix, a stop or an edit', () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const file = { file_path: '/p/.env' };
  const calls = [
    bash(`python a.py --password hunter22x ${token}`, 'bash: python: command not found', 127),
    bash(`python3 a.py --password hunter22x ${token}`),
    bash(
      'mytool --password=hunter22x | head',
      "mytool: unrecognized option '--password=hunter22x'",
    ),
    bash('login --password hunter22x', `${'x '.repeat(240)}error ${token}`, 1),
    tool('Read', file, `     1→PORT=80\n     2→TOKEN=${token}\n     3→HOST=a`),
    failing(
      'Edit',
      { ...file, old_string: 'PORT=80\nTOKEN=x\nHOST=a', new_string: '' },
      'String to replace not found in file.',
    ),
    { stop: `API Error: 401 bad key ${token}` },
  ];
  write('secret.jsonl', chatLog(calls));
  const printed = ['why --all', 'why --json', 'stats --json', 'replay --json', 'export'].map(
    (it) => toolmend(`${it} secret.jsonl`).stdout,
  );
  expect(printed[0]).toContain('+ TOKEN=');
  expect(printed.filter((it) => it === '' || /a1B2c3|hunter22x/.test(it))).toEqual([]);
});

const unflagged = (...results) =>
  JSON.stringify(
    results.flatMap((content, at) => [
      {
        role: 'assistant',
        tool_calls: [{ id: `${at}`, function: { name: 'open', arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: `${at}`, content },
    ]),
  );

test('says first that most results are unknown', () => {
  write('calm.json', unflagged('a', 'b'));
  const { stdout } = toolmend('why calm.json');
  expect(stdout).toMatch(/^The result of 2 of 2 calls is unknown.*\nAny of those may have failed/);
  expect(stdout).not.toContain('No failure');
  expect(toolmend('why --by-model calm.json').stdout).toMatch(/^The result of 2 of 2 calls/);
});

test('shows a result that only reads like an error as a likely failure', () => {
  write('rough.json', unflagged('a', 'Error: ENOENT: no such file or directory'));
  const { stdout, status } = toolmend('why rough.json');
  expect(stdout).toContain('1 of 2 calls likely failed');
  expect(stdout).toContain('open: likely no such path');
  expect(stdout).not.toContain('did not work');
  expect(status).toBe(1);
  expect(report('rough.json')).toMatchObject({
    failed: 1,
    likely: 1,
    unknown: 1,
    problems: [{ likely: 1 }],
  });
});

test("finds a task of Cline's extension in the editor's storage", () => {
  const settings = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  const tasks = join(home, settings, 'Code/User/globalStorage/saoudrizwan.claude-dev/tasks');
  const text = sample('cline-task.json');
  write(
    join(tasks, '1798784400000/api_conversation_history.json'),
    text.replaceAll('/home/dev/project', project),
  );
  write(join(tasks, '1798784500000/api_conversation_history.json'), text);
  expect(report()).toMatchObject({ calls: 9, failed: 4, declined: 2, unknown: 1 });
});

test("an edit that only lacks some spaces shows the model's line too", () => {
  const input = { file_path: '/p/a.js', old_string: 'return a+b;', new_string: 'return 0;' };
  const calls = [
    tool('Write', { file_path: '/p/a.js', content: 'return a + b;\n' }),
    failing('Edit', input, 'String to replace not found in file.'),
  ];
  write('a.jsonl', chatLog(calls));
  expect(toolmend('why a.jsonl').stdout).toMatch(/- return a\+b;\n +\+ return a·\+·b;/);
});

test("a folder without logs of its own has its repository's", () => {
  mkdirSync(join(project, '.git'));
  write(
    join(home, '.claude/projects', project.replace(/[^a-zA-Z0-9]/g, '-'), 'a.jsonl'),
    chatLog([bash('ls')], { cwd: project }),
  );
  mkdirSync((project = join(project, 'src')));
  expect(report().calls).toBe(1);
});
