import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { contenders } from '../contenders.mjs';
import { printTable } from '../measure.mjs';

const cases = readFileSync(new URL('../../test/cases/reported.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const count = (label) => cases.filter(({ expect }) => expect === label).length;

const rows = Object.entries(contenders).map(([name, prepare]) => {
  const results = cases.map(({ tool, raw, options, expect, value }) => {
    const result = prepare(tool)(raw, options);
    const isRight =
      result.ok &&
      expect !== 'refused' &&
      isDeepStrictEqual(JSON.parse(JSON.stringify(result.value) ?? 'null'), value);
    return { expect, isRight, isWrong: result.ok && !isRight };
  });
  const right = (label) =>
    results.filter(({ expect, isRight }) => expect === label && isRight).length;
  return [name, right('repaired'), results.filter(({ isWrong }) => isWrong).length, right('valid')];
});
printTable(
  `Correctness on ${cases.length} re-created faults`,
  [
    '',
    `Recovered, of ${count('repaired')}`,
    'Run with the wrong input',
    `Valid calls kept, of ${count('valid')}`,
  ],
  rows,
);
