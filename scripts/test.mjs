// Packages once, and runs the suites that need that: `node scripts/test.mjs [SUITE] [Vitest's arguments]`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setPriority } from 'node:os';
import { text } from 'node:stream/consumers';
import { offline } from './editor/offline.mjs';
import { provideAgents, provideChromium, provideEditor } from './editor/provision.mjs';
import { main, nodeBin, root, run } from './run.mjs';

const pack = () => run('npm', ['pack', '--silent', '--ignore-scripts'], { cwd: root });

/** What each suite needs, and whether it runs with loopback only. Installing needs the registry. */
const SUITES = {
  packaged: { needs: [], isOffline: false },
  install: { needs: [pack], isOffline: false },
  pages: { needs: [provideEditor, provideChromium], isOffline: true },
  agents: { needs: [provideAgents], isOffline: true },
  editor: { needs: [provideEditor, provideChromium, provideAgents], isOffline: true },
};
/** These have no short time limit, so they can take what the editor leaves of the processor. */
const BESIDE_EDITOR = ['install', 'agents', 'pages'];
const LOW_PRIORITY = 10;

/** In the background, its output comes in one piece at its end. */
async function passes(name, args, isInBackground = false) {
  const vitest = [
    process.execPath,
    nodeBin('vitest', 'vitest'),
    'run',
    `--project=${name}`,
    ...args,
  ];
  const [command, ...rest] = SUITES[name].isOffline ? offline(vitest) : vitest;
  const child = spawn(command, rest, { stdio: isInBackground ? 'pipe' : 'inherit' });
  if (isInBackground) setPriority(child.pid, LOW_PRIORITY);
  const streams = isInBackground ? [child.stdout, child.stderr] : [];
  const [[status], ...output] = await Promise.all([once(child, 'exit'), ...streams.map(text)]);
  process.stdout.write(output.join(''));
  return status === 0;
}

await main(async () => {
  const [suite, ...args] = process.argv.slice(2);
  if (suite && !SUITES[suite]) throw new Error(`The suites are ${Object.keys(SUITES).join(', ')}.`);
  run('npm', ['run', '--silent', 'package'], { cwd: root });
  const names = suite ? [suite] : Object.keys(SUITES);
  for (const provide of new Set(names.flatMap((name) => SUITES[name].needs))) provide();
  const failed = [];
  const runEach = async (some, ...options) => {
    for (const name of some) if (!(await passes(name, ...options))) failed.push(name);
  };
  await runEach([suite ?? 'packaged'], args);
  if (!suite && failed.length === 0)
    await Promise.all([runEach(['editor'], []), runEach(BESIDE_EDITOR, ['--maxWorkers=1'], true)]);
  if (failed.length > 0) throw new Error(`These suites failed: ${failed.join(', ')}.`);
});
