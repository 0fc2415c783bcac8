const HOUR = 3_600_000;
const DAY = 24 * HOUR;

export interface Periods {
  readonly unit: 'hour' | 'day' | 'week' | 'month';
  /** The start of each period, followed by the end of the last, in local time. */
  readonly edges: readonly number[];
  indexOf(time: number): number;
}

/** Divides a time range into hours, days, weeks or months, depending on its length. */
function periodsBetween(first: number, last: number): Periods {
  const span = last - first;
  const unit =
    span <= 2 * DAY ? 'hour' : span <= 62 * DAY ? 'day' : span <= 420 * DAY ? 'week' : 'month';
  const date = new Date(first);
  date.setMinutes(0, 0, 0);
  if (unit !== 'hour') date.setHours(0);
  if (unit === 'week') date.setDate(date.getDate() - ((date.getDay() + 6) % 7));
  if (unit === 'month') date.setDate(1);
  const edges = [date.getTime()];
  while ((edges.at(-1) ?? Infinity) <= last) {
    if (unit === 'hour') date.setTime(date.getTime() + HOUR);
    else if (unit === 'month') date.setMonth(date.getMonth() + 1);
    else date.setDate(date.getDate() + (unit === 'week' ? 7 : 1));
    edges.push(date.getTime());
  }
  return { unit, edges, indexOf: (time) => edges.findLastIndex((it) => it <= time) };
}

/** Returns the periods that cover these chats, or undefined if no call has a known time. */
export function periodsOf(
  chats: readonly { readonly base: readonly { readonly time: number }[] }[],
): Periods | undefined {
  let [first, last] = [Infinity, 0];
  for (const { base } of chats) {
    first = Math.min(first, base.find(({ time }) => time > 0)?.time ?? Infinity);
    last = Math.max(last, base.at(-1)?.time ?? 0);
  }
  return first <= last ? periodsBetween(first, last) : undefined;
}
