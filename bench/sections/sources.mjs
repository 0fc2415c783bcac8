import { spawnSync } from 'node:child_process';
import { appendFileSync, createReadStream, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../scripts/run.mjs';
import {
  elapsed,
  elapsedAsync,
  goal,
  median,
  printTable,
  scratchFolder,
  time,
} from '../measure.mjs';

const folder = scratchFolder();
const env = { HOME: folder, TOOLMEND_HOME: join(folder, 'toolmend') };
spawnSync(process.execPath, [join(root, 'dist/cli.cjs'), 'hook', 'install'], { env });
const [{ bash }] = JSON.parse(readFileSync(join(folder, '.copilot/hooks/toolmend.json'), 'utf8'))
  .hooks.preToolUse;
const input = JSON.stringify({
  toolName: 'view',
  toolArgs: { path: 'a.txt', view_range: '[1, 2]' },
});
const shell = (command) =>
  spawnSync('/bin/bash', ['-c', command], { env, input, encoding: 'utf8' }).stdout;
if (!shell(bash).includes('modifiedArgs')) throw new Error('The hook did not repair the call.');
const pairs = Array.from({ length: 21 }, () =>
  [bash, `'${process.execPath}' -e 0`].map((command) => elapsed(() => shell(command))),
);
const [hook, bare] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));

// A session whose tools return 8 KB each, repeated under new ids.
const log = join(folder, 'events.jsonl');
const session = readFileSync(join(root, 'test/logs/copilot-cli-events.jsonl'), 'utf8').replace(
  '"content":"alpha',
  `"content":"${'a line of text '.repeat(550)}`,
);
for (let copy = 0; copy === 0 || statSync(log).size < 5e8; copy++)
  appendFileSync(log, session.replaceAll('call_', `call_${copy}_`));
const reading = await elapsedAsync(async () => {
  for await (const line of createInterface({ input: createReadStream(log) })) JSON.parse(line);
});
let result;
const importing = elapsed(() => {
  result = spawnSync(
    process.execPath,
    ['--max-old-space-size=200', join(root, 'bench/import-log.mjs'), log],
    { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] },
  );
});

printTable(
  'Hook and import',
  ['Work', 'Toolmend', 'Peer', 'Ratio', 'Goal'],
  [
    [
      'the hook repairs and records a call',
      time(hook),
      `starting Node, ${time(bare)}`,
      (hook / bare).toFixed(1),
      goal('under 150 ms', hook < 150),
    ],
    [
      `importing 500 MB, ${result.stdout.trim()}`,
      time(importing),
      `parsing its lines, ${time(reading)}`,
      (importing / reading).toFixed(1),
      goal('within a 200 MB heap', result.status === 0),
    ],
  ],
);
