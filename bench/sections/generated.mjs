import { join } from 'node:path';
import { checkToolCall } from '../../dist/index.mjs';
import { root } from '../../scripts/run.mjs';
import { emptyTally, faultyCalls, judge, soundCalls } from '../../test/generated/measure.mjs';
import { FAULTS } from '../../test/generated/writers.mjs';
import { goal, printTable } from '../measure.mjs';
import { loadRelease } from '../source.mjs';

const FILES = 1500;
const seed = Number(process.env.BENCH_SEED ?? 100);
const folder = process.env.BENCH_FILES ?? join(root, 'node_modules');
const calls = soundCalls(folder, FILES, seed);
const engines = { now: checkToolCall, released: (await loadRelease('2c7edd1')).checkToolCall };

const WITHOUT_WORDS = 'all without words around';
const groups = [...Object.keys(FAULTS), 'combined', 'all', WITHOUT_WORDS];
const tallies = new Map(groups.map((it) => [it, { now: emptyTally(), released: emptyTally() }]));
for (const { tool, raw, value, group, faults } of faultyCalls(calls, seed)) {
  const keys = [group, 'all', ...(faults.includes('words around') ? [] : [WITHOUT_WORDS])];
  for (const [name, engine] of Object.entries(engines)) {
    const result = judge(engine(tool, raw), value);
    for (const key of keys) tallies.get(key)[name][result]++;
  }
}

const number = (count) => count.toLocaleString('en-US');
printTable(
  `Generated faults, in ${number(calls.length)} calls made of real files`,
  ['Fault', 'Still valid', 'Exact', 'Refused', 'Wrong', 'Released: exact', 'Released: wrong'],
  [...tallies].map(([group, { now, released }]) => [
    group,
    ...[now.untouched, now.exact, now.refused, now.wrong, released.exact, released.wrong].map(
      number,
    ),
  ]),
);

const { now, released } = tallies.get(WITHOUT_WORDS);
const [wrong, exact] = [now.wrong / released.wrong, now.exact / released.exact];
const sound = soundCalls(folder, 4 * FILES, seed);
const warned = sound.filter(
  ({ tool, value }) =>
    checkToolCall(tool, JSON.stringify(value), { warnings: true }).warnings.length > 0,
);
printTable(
  'Against the goals',
  ['Measure', 'Result', 'Goal'],
  [
    ["wrong repairs, to the release's", wrong.toFixed(3), goal('under 1', wrong < 1)],
    ["exact repairs, to the release's", exact.toFixed(3), goal('at least 0.95', exact >= 0.95)],
    [
      'sound calls with a warning',
      `${warned.length} of ${number(sound.length)}`,
      goal('under 1 in 2,000', warned.length < sound.length / 2000),
    ],
  ],
);
