// Packages once, and runs the suites that need that: `node scripts/test.mjs [SUITE] [Vitest's arguments]`.
import { spawnSync } from 'node:child_process';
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

function passes(name, args) {
  const vitest = [
    process.execPath,
    nodeBin('vitest', 'vitest'),
    'run',
    `--project=${name}`,
    ...args,
  ];
  const [command, ...rest] = SUITES[name].isOffline ? offline(vitest) : vitest;
  return spawnSync(command, rest, { stdio: 'inherit' }).status === 0;
}

await main(() => {
  const [suite, ...args] = process.argv.slice(2);
  if (suite && !SUITES[suite]) throw new Error(`The suites are ${Object.keys(SUITES).join(', ')}.`);
  run('npm', ['run', '--silent', 'package'], { cwd: root });
  const names = suite ? [suite] : Object.keys(SUITES);
  for (const provide of new Set(names.flatMap((name) => SUITES[name].needs))) provide();
  // One after another, since the editor takes all of a small machine, and its tests wait on it.
  const failed = names.filter((name) => !passes(name, args));
  if (failed.length > 0) throw new Error(`These suites failed: ${failed.join(', ')}.`);
});
