import { InvalidArgumentError, Option } from 'commander';

const MINUTES = new Map([
  ['m', 1],
  ['h', 60],
  ['d', 24 * 60],
  ['w', 7 * 24 * 60],
]);
const SPAN = /^(\d{1,5}(?:\.\d+)?)([a-z])$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?$/;

/** The time that `--since` means. A date without a zone is in local time. */
export function parseSince(text: string, now = Date.now()): number {
  const [, count, unit = ''] = SPAN.exec(text) ?? [];
  const minutes = MINUTES.get(unit);
  if (minutes) return now - Number(count) * minutes * 60_000;
  const [, day, time = '00:00'] = DATE.exec(text) ?? [];
  const since = Date.parse(`${day}T${time}`);
  // `Date` takes 30 February for a day in March.
  if (day && !Number.isNaN(since) && new Date(day).toISOString().startsWith(day)) return since;
  throw new InvalidArgumentError(
    'Give a date such as 2026-03-31 or 2026-03-31T14:00, or a span such as 30m, 2h, 7d or 2w.',
  );
}

export function sinceOption(): Option {
  return new Option(
    '--since <when>',
    'only calls since a date, or in a span such as 2h or 7d',
  ).argParser((text) => parseSince(text));
}
