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

/** Nothing is shown for a time that no source gave. */
export const durationText = (milliseconds: number | undefined): string =>
  milliseconds ? formatDuration(milliseconds) : '';

/** What it worked on, or else the end of its id, which unlike the start differs between chats of one day. */
export function chatName({
  id,
  topic,
}: {
  readonly id: string;
  readonly topic: string | undefined;
}): string {
  return id === '' ? 'No known chat' : (topic ?? `Chat ${id.slice(-6)}`);
}
