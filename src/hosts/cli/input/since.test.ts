import { expect, test } from 'vitest';
import { parseSince } from './since';

const now = Date.UTC(2026, 2, 31, 12);

test.each([
  ['30m', Date.UTC(2026, 2, 31, 11, 30)],
  ['1.5h', Date.UTC(2026, 2, 31, 10, 30)],
  ['7d', Date.UTC(2026, 2, 24, 12)],
  ['2w', Date.UTC(2026, 2, 17, 12)],
  ['2026-03-01', new Date(2026, 2, 1).getTime()],
  ['2026-03-01 14:05', new Date(2026, 2, 1, 14, 5).getTime()],
  ['2026-03-01T14:05:00.000Z', Date.UTC(2026, 2, 1, 14, 5)],
  ['2026-03-01T14:05+02:00', Date.UTC(2026, 2, 1, 12, 5)],
])('reads %s', (text, time) => {
  expect(parseSince(text, now)).toBe(time);
});

test.each(['', '7', '-2h', '2y', '2M', 'yesterday', '01/02/2026', '2026-02-30', '2026-13-01'])(
  'refuses %j, and says what it takes',
  (text) => {
    expect(() => parseSince(text, now)).toThrow(/a date such as .* or a span such as/);
  },
);
