import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from '../../scripts/run.mjs';
import { elapsed, goal, median, printTable, scratchFolder, time } from '../measure.mjs';
import { fillHistory, openHistory } from '../stored-calls.mjs';

const home = realpathSync(scratchFolder());
const [project, history] = [join(home, 'project'), join(home, 'toolmend/history')];
const env = { HOME: home, TOOLMEND_HOME: join(home, 'toolmend'), PATH: dirname(process.execPath) };

// 50,000 files in 2,500 folders.
for (let at = 0; at < 50_000; at++) {
  const folder = join(project, `packages/p${at % 50}/src/m${Math.floor(at / 50) % 50}`);
  if (at < 2500) mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${['item', 'order', 'cart', 'user'][at % 4]}${at}.ts`), '');
}
const code = Array.from({ length: 1000 }, (_, at) => `const item${at} = await load(${at});`);
writeFileSync(join(project, 'items.ts'), code.join('\n'));
writeFileSync(join(project, 'package.json'), '{"scripts":{"type-check":"tsc"}}');

await fillHistory(history, { count: 100_000, workspace: project });
const stored = openHistory(history);
const missing = 'bash: nodejs: command not found';
for (const [at, [command, result]] of [
  ['nodejs a.js', { fate: 'failed', result: missing }],
  ['node a.js', { fate: 'ran' }],
].entries()) {
  const facts = {
    id: `${at}`,
    request: `${at}`,
    time: new Date(Date.now() + at).toISOString(),
    chat: 'c',
    workspace: project,
    source: 'gateway',
  };
  stored.add({
    record: {
      ...facts,
      tool: 'Bash',
      raw: JSON.stringify({ command }),
      outcome: 'valid',
      repairs: [],
      ...result,
    },
  });
}
await stored.flush();

spawnSync(process.execPath, [join(root, 'dist/cli.cjs'), 'hook', 'install', '--agent', 'claude'], {
  env,
});
const [{ hooks }] = JSON.parse(readFileSync(join(home, '.claude/settings.json'), 'utf8')).hooks
  .PostToolBatch;
const shell = (command, event) =>
  spawnSync('/bin/sh', ['-c', command], {
    env,
    input: JSON.stringify({ cwd: project, session_id: 's', ...event }),
    encoding: 'utf8',
  }).stdout;

// A chat's start has the history read in the background.
shell(hooks[0].command, { hook_event_name: 'SessionStart' });
while (readdirSync(join(home, 'toolmend/hook/fixes')).some((it) => it.endsWith('.reading')))
  await setTimeout(100);

const file_path = join(project, 'items.ts');
const CALLS = [
  ['a read that worked', 'Read', { file_path }, code.join('\n'), ''],
  ['a command that worked', 'Bash', { command: 'npm test | tail' }, '12 passed', ''],
  [
    'an edit that failed',
    'Edit',
    { file_path, old_string: 'let item900 = await load(900);', new_string: '' },
    '<tool_use_error>String to replace not found in file.</tool_use_error>',
    '901|',
  ],
  [
    'a path in another folder',
    'Read',
    { file_path: join(project, 'src/user49999.ts') },
    'File does not exist.',
    'm49/user49999.ts',
  ],
  [
    'a missing script',
    'Bash',
    { command: 'npm run typecheck' },
    'Exit code 1\nnpm error Missing script: "typecheck"',
    'type-check',
  ],
  [
    'a problem that was cured before',
    'Bash',
    { command: 'nodejs b.js' },
    `Exit code 127\n${missing}`,
    '`node` worked',
  ],
];

const rows = CALLS.map(([name, tool_name, tool_input, tool_response, hint]) => {
  const event = {
    hook_event_name: 'PostToolBatch',
    tool_calls: [{ tool_name, tool_input, tool_response }],
  };
  const answer = shell(hooks[0].command, event);
  if (hint ? !answer.includes(hint) : answer)
    throw new Error(`The hook gave "${answer}" for ${JSON.stringify(tool_input)}.`);
  const pairs = Array.from({ length: 21 }, () =>
    [hooks[0].command, `'${process.execPath}' -e 0`].map((it) => elapsed(() => shell(it, event))),
  );
  const [hook, bare] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const most = hint ? 5 : 2;
  return [
    name,
    time(hook),
    time(bare),
    (hook / bare).toFixed(1),
    goal(`at most ${most} times`, hook <= most * bare),
  ];
});

printTable(
  'Hints, with 100,000 calls stored and 50,000 files',
  ['After', 'The hook', 'Starting Node', 'Ratio', 'Goal'],
  rows,
);
