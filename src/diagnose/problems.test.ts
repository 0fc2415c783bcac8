import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bash, chatLog, failing, tool } from '../../test/support/chat-log';
import { temporaryFolder } from '../../test/support/records';
import { readCalls } from '../hosts/cli/input/call-set';
import { problemViewOf } from '../inspect/problem-view';
import { findProblems } from './failures';
import { subjectTextOf } from './recovery/recovery';
import { groupStops, stopReasonOf } from './stops';

async function read(...chats) {
  const folder = temporaryFolder();
  for (const [at, calls] of chats.entries())
    writeFileSync(join(folder, `${at}.jsonl`), chatLog(calls, { chat: `chat${at}` }));
  return readCalls([folder], 'summary');
}

const problemsIn = async (...chats) =>
  findProblems((await read(...chats)).calls).map((it) => problemViewOf(it, subjectTextOf));

const missing = (command, program = command.split(' ')[0]) =>
  bash(command, `bash: line 1: ${program}: command not found`, 127);
const noScript = (name) => bash(`npm run ${name}`, `npm error Missing script: "${name}"`, 1);
const noRepository = (command) =>
  bash(command, 'fatal: not a git repository (or any of the parent directories): .git', 128);
const noType = (command, type = 'tsx') => bash(command, `rg: unrecognized file type: ${type}`, 2);
const noFile = (path, error = 'File does not exist.') =>
  failing('Read', { file_path: path }, error);
const cat = (path) => bash(`cat ${path}`, `cat: ${path}: No such file or directory`, 1);
const note = (id, error) => failing('mcp__notes__get', { id }, error);
const typeError = (command, line = 3) =>
  bash(command, `src/a.ts(${line},7): error TS2304: Cannot find name 'a${line}'.`, 2);
const refusedAt = (port) =>
  bash(`node client.js ${port}`, `Error: connect ECONNREFUSED 127.0.0.1:${port}`, 1);
const edit = (old, path = '/p/a.ts') => ({
  file_path: path,
  old_string: old,
  new_string: `${old} // done`,
});
const NOT_FOUND = 'String to replace not found in file.';

describe('grouping', () => {
  test.each([
    [
      'a program, in any shell',
      missing('python a.py'),
      bash('cd x && python b.py', 'zsh: command not found: python', 127),
    ],
    ['any missing path', cat('src/a.ts'), cat('README')],
    [
      'a hint that comes and goes',
      noFile('/p/a.ts'),
      noFile('/p/b.ts', 'File does not exist. Did you mean b.tsx?'),
    ],
    ['any command outside a repository', noRepository('git status'), noRepository('git log -3')],
    ['any id', note('a1', 'No note with id a1'), note('draft', 'No note with id draft')],
    ['any number', note(7, 'No note with id 7'), note(1234, 'No note with id 1234')],
    ['any place and name of a type error', typeError('tsc'), typeError('npx tsc -p web', 81)],
  ])('one problem for %s', async (_, first, second) => {
    expect(await problemsIn([first], [second])).toMatchObject([{ count: 2, chats: 2 }]);
  });

  test.each([
    ['programs', missing('python a.py'), missing('pnpm test')],
    ['scripts', noScript('typecheck'), noScript('lint')],
    ['file types', noType('rg a --type tsx'), noType('rg a --type vue', 'vue')],
    ['ports', refusedAt(5432), refusedAt(6379)],
    ['statuses', note('a', 'HTTP 401 Unauthorized'), note('a', 'HTTP 429 Too Many Requests')],
    ['errors of one tool', note('a', 'No note with id a'), note('a', 'The notebook is locked')],
    [
      'tools',
      failing('a', {}, 'Error: No such tool available: a'),
      failing('b', {}, 'Error: No such tool available: b'),
    ],
    ['programs that say nothing', bash('deploy', '', 9), bash('migrate', '', 9)],
  ])('two problems for two %s', async (_, first, second) => {
    const [a, b] = await problemsIn([first], [second]);
    expect([a.count, b.count]).toEqual([1, 1]);
    expect(a.id).not.toBe(b.id);
  });

  test('counts no search that found nothing, and no denial', async () => {
    const denied = failing(
      'Bash',
      { command: 'rm a' },
      "The user doesn't want to proceed with this tool use.",
    );
    expect(await problemsIn([bash('grep -r x src', '', 1), denied])).toEqual([]);
  });
});

describe('what happened next', () => {
  test.each([
    [missing('python a.py'), 'python3 a.py'],
    [missing('pnpm test'), 'npm run test'],
    [missing('tsc --noEmit'), 'npx tsc --noEmit'],
    [missing('rg -n total src'), 'grep -rn total src'],
    [missing('docker-compose up -d'), 'docker compose up -d'],
    [noScript('typecheck'), 'npm run type-check'],
    [noScript('typecheck'), 'npx tsc --noEmit'],
    [noScript('test'), 'cd web && npm run test'],
    [noRepository('git status'), 'cd app && git status'],
    [noRepository('git log --oneline -5'), 'git -C app log --oneline -5'],
    [noType('rg "use State" --type tsx src'), `rg "use State" -g '*.tsx' src`],
    [cat('src/button.ts'), 'cat src/button.tsx'],
    [cat('button.ts'), 'cat src/ui/button.ts'],
    [cat('src/utils.ts'), 'cat src/lib/utils.ts'],
    [cat('src/shared/types.ts'), 'cat src/types.ts'],
    [bash('./run.sh', 'bash: ./run.sh: Permission denied', 126), 'bash run.sh'],
    [bash('cd web && npm test', 'bash: line 1: cd: web: No such file or directory', 1), 'npm test'],
  ])('a failure is cured by $1', async (failed, worked) => {
    expect(await problemsIn([failed, bash('ls', 'a'), bash(worked, 'ok')])).toMatchObject([
      {
        recovered: 1,
        recoveredAfter: 2,
        recoveryCalls: 1,
        fix: { failed: failed.input.command, worked },
      },
    ]);
  });

  test.each([
    [missing('python a.py'), 'ls'],
    [missing('python a.py'), 'cat a.py'],
    [missing('python a.py'), 'which python3'],
    [missing('python a.py'), 'python3 --version'],
    [missing('python a.py'), 'python3 b.py'],
    [missing('black a.py'), 'python3 a.py'],
    [noScript('typecheck'), 'npm run'],
    [noScript('typecheck'), 'npm run build'],
    [noScript('typecheck'), 'grep typecheck package.json'],
    [noRepository('git status'), 'git init'],
    [noRepository('git status'), 'git status 2>/dev/null || true'],
    [noType('rg total --type tsx src'), 'rg price src'],
    [cat('src/a/index.ts'), 'cat src/b/index.ts'],
    [cat('src/index.ts'), 'cat src/b/index.ts'],
    [cat('apps/web/config.ts'), 'cat apps/api/config.ts'],
    [cat('src/a.ts'), 'ls src'],
    [bash('ls docs', "ls: cannot access 'docs': No such file or directory", 2), 'ls'],
    [bash('pytest', 'FAILED tests/test_a.py::test_a - assert 1 == 2', 1), 'pytest tests/test_b.py'],
  ])('a failure is not cured by $1', async (failed, next) => {
    expect(await problemsIn([failed, bash(next, 'ok')])).toMatchObject([
      { recovered: 0, fix: undefined },
    ]);
  });

  test('a check that passes later has recovered, and no command is its fix', async () => {
    const calls = [typeError('npx tsc'), tool('Edit', edit('a3')), bash('npx tsc 2>&1 | head')];
    expect(await problemsIn(calls)).toMatchObject([{ kind: 'work', recovered: 1, fix: undefined }]);
  });

  test('a failure that only the output shows is no recovery', async () => {
    const hidden = {
      ...typeError('npx tsc | head'),
      isError: false,
      content: typeError('').content.slice(12),
    };
    expect(await problemsIn([typeError('npx tsc'), hidden])).toMatchObject([
      { count: 2, hidden: 1, recovered: 0 },
    ]);
  });

  test('a file is found under its real path, and another file is not it', async () => {
    const found = [
      noFile('/p/Button.ts'),
      tool('Read', { file_path: '/p/other.ts' }),
      tool('Read', { file_path: '/p/Button.tsx' }),
    ];
    expect(await problemsIn(found)).toMatchObject([
      { fix: { failed: '/p/Button.ts', worked: '/p/Button.tsx' } },
    ]);
  });

  test.each([
    ['const total = price * amount', 1],
    ['import zod from "zod"', 0],
  ])('a failed edit, and then one of %j', async (later, recovered) => {
    const calls = [
      failing('Edit', edit('const total = price * count'), NOT_FOUND),
      tool('Read', { file_path: '/p/a.ts' }),
      tool('Edit', edit(later)),
    ];
    expect(await problemsIn(calls)).toMatchObject([{ recovered, fix: undefined }]);
  });

  test('neither another chat nor the same reply has the recovery', async () => {
    const worked = bash('python3 a.py');
    expect(
      await problemsIn([missing('python a.py'), { ...worked, sameReply: true }], [worked]),
    ).toMatchObject([{ recovered: 0 }]);
  });
});

describe('cost', () => {
  const usage = (fresh, cached) => ({
    usage: { input_tokens: fresh, cache_read_input_tokens: cached },
  });

  test("keeps cached tokens apart, and shares a reply's among its calls", async () => {
    const cost = usage(1000, 9000);
    expect(
      await problemsIn([
        { ...missing('python a.py'), ...cost },
        bash('ls', '', 0, { ...cost, sameReply: true }),
      ]),
    ).toMatchObject([
      { tokens: 5000, cachedTokens: 4500, toolMilliseconds: 1000, dollars: undefined },
    ]);
  });

  test('ranks by fresh tokens and time, with ordinary work last', async () => {
    const timeout = bash('npm start', 'Command timed out after 10m 0s', 143, {
      seconds: 600,
      ...usage(10, 0),
    });
    const problems = await problemsIn(
      [{ ...typeError('tsc'), ...usage(900_000, 0) }],
      [{ ...noScript('a'), ...usage(10, 50_000) }],
      [{ ...noScript('b'), ...usage(20_000, 0) }],
      [timeout],
    );
    expect(problems.map(({ targets }) => targets[0].text)).toEqual([
      'npm start',
      'npm run b',
      'npm run a',
      'tsc',
    ]);
    expect(problems[0].toolMilliseconds).toBe(600_000);
  });

  test("takes a night's wait for the user for no time of the tool", async () => {
    expect(await problemsIn([{ ...noScript('a'), seconds: 30_000 }])).toMatchObject([
      { toolMilliseconds: undefined },
    ]);
  });
});

describe('why a chat stopped', () => {
  test.each([
    ['Prompt is too long', 'context-full'],
    ["API Error: 400 This model's maximum context length is 32768 tokens", 'context-full'],
    ['API Error: 429 {"error":{"code":"1302"}}', 'rate-limit'],
    ["You've hit your limit · resets 3pm", 'rate-limit'],
    ['API Error: 400 messages.1: unexpected field', 'request-rejected'],
    ['Invalid API key · Please run /login', 'login'],
    ['API Error: 529 Overloaded', 'server-error'],
    ['API Error: Connection error.', 'unreachable'],
    ['It ended after 400 steps', 'other'],
  ])('%s', (message, reason) => {
    expect(stopReasonOf({ message })).toBe(reason);
  });

  test('a stop has its chat and the model of the call before it', async () => {
    const full = [bash('ls'), bash('pwd'), { stop: 'Prompt is too long' }];
    const { stops } = await read(full, [bash('id'), ...full]);
    expect(groupStops(stops)).toMatchObject([
      {
        reason: 'context-full',
        count: 2,
        chats: 2,
        latest: { model: 'sonnet', agent: 'claude-code' },
      },
    ]);
  });
});

test('a problem has the times at which it was first and last seen', async () => {
  const calls = [missing('python a'), bash('ls'), missing('python b')];
  const [{ firstSeen, lastSeen }] = findProblems((await read(calls)).calls);
  expect([firstSeen, lastSeen].map((it) => it - Date.UTC(2026, 5, 1))).toEqual([2000, 8000]);
});

test('of two problems that cost the same, the one that took more calls to get past is first', async () => {
  const usage = { input_tokens: 1000 };
  const quick = [missing('pip list'), bash('pip3 list')];
  const slow = [missing('python a.py'), bash('ls'), bash('which python3'), bash('python3 a.py')];
  for (const chats of [
    [quick, slow],
    [slow, quick],
  ]) {
    const problems = await problemsIn(...chats.map((chat) => chat.map((it) => ({ ...it, usage }))));
    expect(problems.map(({ errorLine }) => errorLine.split(': ')[2])).toEqual(['python', 'pip']);
  }
});

test('a tool that does not exist gets no advice about its schema', async () => {
  const [{ advice }] = await problemsIn([
    failing('open', {}, '<tool_use_error>Error: No such tool available: open</tool_use_error>'),
  ]);
  expect(advice).toMatch(/tool/);
  expect(advice).not.toMatch(/schema/);
});

test("an old log's error that is only the user's words is not said to be a command that ran", async () => {
  const [call] = (await read([failing('Bash', { command: 'npm i' }, 'No, use pnpm.')])).calls;
  expect([call.cause, call.wasRun]).toEqual(['other', undefined]);
});

test('advice says "the model had just read the file" only of the failures for which it is true', async () => {
  const file = { file_path: '/p/a.js' };
  const edit = failing(
    'Edit',
    { ...file, old_string: 'totl', new_string: '' },
    'String to replace not found in file.',
  );
  const afterRead = [tool('Read', file, '1\ttotal'), edit];
  const adviceOn = async (...chats) => (await problemsIn(...chats))[0].advice;
  expect(await adviceOn(afterRead, afterRead)).toMatch(/^The model had just read/);
  expect(await adviceOn([edit], afterRead)).toMatch(/^In some of these cases the model had/);
});
