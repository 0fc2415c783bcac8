import { expect, test } from 'vitest';
import { callOf } from '../../test/support/records';
import { logLine } from './log-line';
import { statisticsOf } from './statistics';
import { summaryOf } from '../model/summary';

const refused = callOf('{"limit":"x"}');
const repaired = callOf('{"path":"a","tags":[1,2],}', {
  retryOf: refused.record.id,
  model: 'kimi',
});
const others = [callOf('{"path":"a"}', { fate: 'failed' }), callOf('{}', { source: 'demo' })];
const calls = [refused, repaired, ...others].map(({ record }) => summaryOf(record));
const statistics = statisticsOf(calls, false);
const counts = (figures) => Object.fromEntries(figures.map(({ name, count }) => [name, count]));

test('counts a repaired call once for each kind, a refused one once, and the demo apart', () => {
  expect(statistics.total.counts).toEqual({
    valid: 1,
    repaired: 1,
    suspect: 0,
    refused: 1,
    unchecked: 0,
    rejected: 0,
    failed: 1,
    declined: 0,
    ran: 0,
    withheld: 1,
    unknown: 1,
  });
  expect(counts(statistics.models)).toEqual({ qwen: 2, kimi: 1 });
  expect(counts(statistics.repairs)).toEqual({ 'relaxed-syntax': 1, 'number-to-string': 1 });
  expect(counts(statistics.refusals)).toEqual({ missing: 1 });
  expect(counts(statistics.fields)).toEqual({
    'write_note: path': 1,
    'write_note: limit': 1,
    'write_note: tags[]': 1,
  });
  expect(statistics.retries).toMatchObject({ count: 1, succeeded: 1 });
  expect(statisticsOf(calls, true).total.count).toBe(1);
});

test('a call is saved only if Toolmend changed its course and it is known to have run', () => {
  const { saved } = statisticsOf(
    [
      callOf('{"path":"a",}', { fate: 'ran' }),
      refused,
      callOf('{"path":"a"}', { fate: 'ran', retryOf: refused.record.id }),
      callOf('{"path":"a"}', { fate: 'ran' }),
      callOf('{"path":"a",}', { fate: 'ran', watched: true }),
      callOf('{"path":"a",}', { fate: 'failed' }),
      callOf('{"path":"a",}'),
    ].map(({ record }) => summaryOf(record)),
    false,
  );
  expect(saved.count).toBe(2);
});

test('a log line names kinds and fields, never values, and cannot be forged', () => {
  expect(logLine(repaired.record)).toBe(
    'tool_input_repaired:write_note model=kimi repairs=relaxed-syntax@$,number-to-string@tags[0],number-to-string@tags[1]',
  );
  expect(logLine(refused.record)).toBe(
    'tool_input_invalid:write_note model=qwen reason=missing fields=path,limit',
  );
  expect(
    logLine(callOf('{"path":"a"}', { tool: 'a\n[error] <b>', model: 'http://x y' }).record),
  ).toBe('tool_input_valid:a_[error]__b_ model=http:_/x_y');
});

test('a field is not blamed for the syntax around it', () => {
  const { record } = callOf("{'path':'a'}");
  expect(record.outcome).toBe('repaired');
  expect(statisticsOf([summaryOf(record)], false).fields).toEqual([]);
});
