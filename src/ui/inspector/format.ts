import { formatDuration } from '../../util/quantities';

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});
const DATE = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

export const timeText = (time: number | undefined): string =>
  time === undefined ? 'No date' : DATE_AND_TIME.format(time);
export const dateText = (time: number): string => DATE.format(time);
export const compactCount = (count: number): string => COMPACT.format(count);

/** Formats a duration, or returns an empty string if it is unknown. */
export const durationText = (milliseconds: number | undefined): string =>
  milliseconds ? formatDuration(milliseconds) : '';
