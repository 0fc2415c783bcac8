import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkToolCall } from '../../src';
import { emptyTally, faultyCalls, judge, soundCalls } from './measure.mjs';

const SEED = 1;
const calls = soundCalls(join(import.meta.dirname, '../../node_modules'), 120, SEED);

function tally(engine, hasWords = false) {
  const counts = emptyTally();
  for (const { tool, raw, value, faults } of faultyCalls(calls, SEED))
    if (faults.includes('words around') === hasWords) counts[judge(engine(tool, raw), value)]++;
  return counts;
}

// The limits leave room for other files, since node_modules differs by platform.
const isGoodEnough = ({ exact, refused, wrong }) => wrong < exact / 150 && exact > 2.5 * refused;

test('faulty writings of real files are mostly repaired exactly, and hardly ever wrongly', () => {
  expect(tally(checkToolCall)).toSatisfy(isGoodEnough);
});

test('none is repaired that has words around it', () => {
  expect(tally(checkToolCall, true)).toMatchObject({ exact: 0, wrong: 0, untouched: 0 });
});

test('an engine that completes cut text does not pass', () => {
  const completing = (tool, raw) => checkToolCall(tool, raw, { truncation: 'complete' });
  expect(tally(completing)).not.toSatisfy(isGoodEnough);
});

test('the same calls, written soundly, keep their bytes and get no warning', () => {
  expect(calls.length).toBeGreaterThan(300);
  for (const { tool, value } of calls) {
    const json = JSON.stringify(value, undefined, 1);
    const verdict = checkToolCall(tool, json, { warnings: true });
    expect(verdict).toEqual({ outcome: 'valid', input: value, json, repairs: [], warnings: [] });
  }
});
