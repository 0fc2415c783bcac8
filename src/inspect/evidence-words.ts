import type { Evidence, Rise } from '../learn/evidence';
import type { Lesson } from '../learn/lessons';
import type { Rate } from '../learn/rates';
import { formatCount, plural } from '../util/text';

// These texts say what happened since a change, and never claim that the change caused it.

const VERDICTS: Record<Evidence['verdict'], string> = {
  fell: 'It fell since.',
  rose: 'It rose since.',
  unchanged: 'It has not fallen since.',
  'too-early': 'It is too early to tell.',
};

function rateText({ affected, chats, low, high }: Rate): string {
  if (chats === 0) return 'no chat';
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  return `${formatCount(affected)} of ${plural(chats, 'chat')} (${percent(affected / chats)}, likely ${percent(low)} to ${percent(high)})`;
}

export function evidenceText({ verdict, before, since }: Evidence): string {
  if (since.chats === 0)
    return `${VERDICTS[verdict]} No chat since has used the same program or tool. Before, the problem came in ${rateText(before)}.`;
  return `${VERDICTS[verdict]} Of the chats that used the same program or tool, the problem came in ${rateText(before)} before, and in ${rateText(since)} since.`;
}

export function hintsText(count: number, { verdict, before, since }: Evidence): string {
  return `The model got ${plural(count, 'hint')}. It repeated a failure within the same chat in ${rateText(before)} before, and in ${rateText(since)} with a hint. ${VERDICTS[verdict]}`;
}

export function riseText({ change, name, before, since }: Rise): string {
  return `It rose since the change to ${change === 'model' ? 'the model ' : ''}${name}: from ${rateText(before)} to ${rateText(since)}.`;
}

export const MISSES_AN_AGENT = 'One of your agents does not load it from there.';

/** Why a lesson may not be needed. Empty if nothing speaks against it. */
export function doubtText({
  quietChats,
  isOutdated,
}: Pick<Lesson, 'quietChats' | 'isOutdated'>): string {
  if (isOutdated) return 'No longer true: the files or programs that it names have changed.';
  return quietChats
    ? `Not seen lately: the last ${quietChats} chats could have repeated it, and did not.`
    : '';
}

/** Says why a lesson cannot be written, or returns undefined if it can. */
export function whyNotWritten(
  { scope, files, applied, isOutdated }: Pick<Lesson, 'scope' | 'files' | 'applied' | 'isOutdated'>,
  isHere: boolean,
): string | undefined {
  if (applied !== undefined) return undefined;
  if (isOutdated) return 'Toolmend does not add a lesson that is no longer true.';
  if (files.length > 0) return undefined;
  if (!isHere)
    return 'Its project is not on this machine, so Toolmend cannot write it. Copy the line yourself.';
  return `Toolmend does not know where this agent keeps ${scope === 'machine' ? 'your personal' : 'its'} instructions. Copy the line yourself.`;
}
