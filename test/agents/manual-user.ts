import { execFile } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { bash, failing, tool } from '../support/chat-log';
import { startCollector, AS_JSON } from '../support/collector';
import { startModel, withCommas } from '../support/doctor-model';
import { environmentFor, programs } from '../support/real-agents';
import { startUpstream } from '../support/upstream.mjs';
import { newUser } from '../support/user';

const usage = { input_tokens: 1000, cache_read_input_tokens: 9000, output_tokens: 50 };
const NOTES = 'mcp__notes__search_notes';

function chatOf(number) {
  const calls = [
    tool('Read', { file_path: 'src/cart.ts' }),
    bash('npm run typecheck', 'npm error Missing script: "typecheck"', 1),
    bash('npm run type-check'),
    tool(NOTES, { tags: ['cart'] }),
    ...(number === 2
      ? [
          failing(
            NOTES,
            { tags: 'cart' },
            'MCP error -32602: Input validation error: expected array',
          ),
        ]
      : []),
    ...(number > 0
      ? [bash('python seed.py', 'bash: python: command not found', 127), bash('python3 seed.py')]
      : []),
  ];
  return calls.map((it) => ({ ...it, usage }));
}

/** The user whom the manual shows: a project with three chats, an MCP server, a model and a collector. */
export async function manualUser() {
  const user = newUser();
  const { home, project, write } = user;
  user.chat(3, chatOf, { start: Date.UTC(2026, 5, 1) });
  write('package.json', JSON.stringify({ scripts: { 'type-check': 'tsc' } }));
  write('server.js', `import(${JSON.stringify(resolve('test/support/notes-server.mjs'))});`);
  copyFileSync('examples/find-notes.json', join(project, 'find-notes.json'));
  write(
    '../bin/toolmend',
    `#!/bin/sh\nexec '${process.execPath}' '${resolve('dist/cli.cjs')}' "$@"\n`,
  );
  chmodSync(join(home, 'bin/toolmend'), 0o755);
  symlinkSync(programs.claude, join(home, 'bin/claude'));
  mkdirSync(join(project, '.git'));

  const agentsModel = await startUpstream(
    { calls: [['Read', '{"file_path":"package.json",}']] },
    { text: 'It has one script, type-check.' },
  );
  const doctorsModel = await startModel(
    (it) => (it.task === 'typed' ? withCommas(it) : undefined),
    [{ id: 'qwen3-coder' }],
  );
  const collector = await startCollector();
  for (const { close } of [agentsModel, doctorsModel]) onTestFinished(close);
  const base = environmentFor(home);
  const env = { ...base, ...AS_JSON, PATH: `${home}/bin:${base.PATH}`, TZ: 'UTC' };

  // A lesson's id depends on its project's path.
  const [lesson] = JSON.parse(user.toolmend('learn', '--json').stdout).lessons;

  /** Gives what a command prints, with the manual's addresses and paths in place of the test's. */
  return async (command) => {
    const model = command.includes('doctor') ? doctorsModel : agentsModel;
    const places = [
      ['http://localhost:11434', model.origin],
      ['http://localhost:4318', collector.url],
      ['/home/dev', home],
      ['08d252f886', lesson.id],
    ];
    const typed = places.reduce((text, [shown, real]) => text.replaceAll(shown, real), command);
    const running = promisify(execFile)('bash', ['-c', `{ ${typed}\n} 2>&1`], {
      cwd: project,
      env,
    });
    running.child.stdin.end();
    const { stdout } = await running.catch((error) => error);
    return places.reduce((text, [shown, real]) => text.replaceAll(real, shown), stdout);
  };
}
