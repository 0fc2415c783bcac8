import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../../scripts/run.mjs';
import { writeSession } from '../claude-code-log.mjs';
import { elapsed, goal, median, printTable, scratchFolder, time } from '../measure.mjs';

const node = (...args) =>
  spawnSync(process.execPath, ['--max-old-space-size=200', ...args], { encoding: 'utf8' });

const rows = [
  [550, 3],
  [1, 4],
].map(([count, ratio]) => {
  const folder = scratchFolder();
  const sessions = Array.from({ length: count }, (_, at) =>
    writeSession(join(folder, `${at}.jsonl`), `session-${at}`, 1.35e8 / count),
  );
  const [calls, failed, bytes] = ['calls', 'failed', 'size'].map((key) =>
    sessions.reduce((sum, it) => sum + it[key], 0),
  );
  function runWhy() {
    const { status, stdout, stderr } = node(join(root, 'dist/cli.cjs'), 'why', folder, '--json');
    const report = status === 1 && JSON.parse(stdout);
    if (report.calls !== calls || report.failed !== failed)
      throw new Error(`why ran out of memory, or miscounted. ${stderr}`);
  }
  // They take turns, so a busy machine slows both alike.
  const pairs = Array.from({ length: 5 }, () =>
    [runWhy, () => node(join(root, 'bench/parse-lines.mjs'), folder)].map(elapsed),
  );
  const [why, parsing] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  return [
    `${Math.round(bytes / 1e6)} MB in ${count === 1 ? 'one log' : `${count} logs`}, ${calls.toLocaleString('en-US')} calls`,
    time(why),
    time(parsing),
    (why / parsing).toFixed(1),
    goal(`at most ${ratio} times, within a 200 MB heap`, why <= ratio * parsing),
  ];
});

printTable('toolmend why', ['Logs', 'Toolmend', 'Parsing their lines', 'Ratio', 'Goal'], rows);
