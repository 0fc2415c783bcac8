import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readClaudeResult } from '../src/agents/claude-code/results';
import { diagnose } from '../src/diagnose/diagnose';

const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((it) => JSON.parse(it));

function diagnosed({ tool, input, result, isError }) {
  const call = { tool, agent: 'claude-code', raw: JSON.stringify(input) };
  return diagnose(call, readClaudeResult({ tool, text: result, isError }));
}

const ofCommand = (command, output, exitCode = 0) =>
  diagnosed({
    tool: 'Bash',
    input: { command },
    result: exitCode ? `Exit code ${exitCode}\n${output}` : output,
    isError: exitCode !== 0,
  });

test.each(linesOf('test/failures/labelled.jsonl'))('$id', (it) => {
  const { cause, errorLine, hidden } = diagnosed(it);
  expect({ cause, errorLine, hidden }).toEqual({
    cause: it.cause ?? undefined,
    errorLine: it.cause === 'declined' ? undefined : (it.line ?? undefined),
    hidden: it.cause && !it.isError ? true : undefined,
  });
});

const FAMILIES = readdirSync('test/failures').filter(
  (it) => it.endsWith('.jsonl') && it !== 'labelled.jsonl',
);

describe.each(FAMILIES)('real output in %s', (file) => {
  const cases = linesOf(`test/failures/${file}`);

  test.each(cases)('$command: $cause', ({ command, output, exitCode, cause, says }) => {
    expect(ofCommand(command, output, exitCode)).toMatchObject({
      cause: cause ?? undefined,
      ...(says !== null && { errorLine: expect.stringContaining(says) }),
    });
  });

  // `git status` says "nothing to commit" too, and PowerShell answers a `cd` under another name.
  const UNSURE = ['git commit -m again', 'pwsh -c "cd web"'];
  // A command that does not parse has no pipe.
  const canHide = ({ command, cause, says }) =>
    says && !['shell-syntax', 'command-failed'].includes(cause) && !UNSURE.includes(command);

  test.each(cases.filter(canHide))(
    '$command is found behind a pipe',
    ({ command, output, cause }) => {
      expect(ofCommand(`(${command}\n) 2>&1 | cat`, output)).toMatchObject(
        cause === 'no-match' ? { cause: undefined } : { fate: 'ran', hidden: true, cause },
      );
    },
  );

  test.each([
    'cat old.log | tail -50',
    'cd logs; tail -n 80 old.log',
    'ssh box "cat old.log" | head',
  ])('none is a failure of %s', (command) => {
    const alarms = cases.filter(({ output }) => ofCommand(command, output).cause);
    expect(alarms.map(({ output }) => output)).toEqual([]);
  });
});

test('a command that is too deep to parse still gets a cause', () => {
  expect(ofCommand('$('.repeat(2000), 'bash: x: command not found', 127).cause).toBe(
    'program-missing',
  );
});

test('a log that is shown after tests that passed is no failure of theirs', () => {
  expect(
    ofCommand(
      'npm test | tail; cat old.log',
      '      Tests  4 passed (4)\n FAIL  src/a.test.ts > adds',
    ).cause,
  ).toBeUndefined();
});
