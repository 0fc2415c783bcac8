import type { ToolCall } from '../model/conversation';
import { asObject } from '../util/fields';
import { jsonEqual } from '../util/json';
import { listOf, plural, shorten } from '../util/text';
import type { ExpectedCall, Step } from './tasks';

const quote = (value: unknown): string => shorten(JSON.stringify(value) ?? 'nothing', 200);

/**
 * Says in a sentence how an answer differs from the right one, or returns undefined if it is right.
 */
export function differenceFrom(
  { calls: expected, says }: Step,
  calls: readonly ToolCall[],
  text: string,
): string | undefined {
  const names = listOf([...new Set(calls.map(({ name }) => shorten(name, 60)))], 'and');
  if (says !== undefined) {
    if (calls.length > 0) return `It called ${names}, where no tool was needed.`;
    return text.toLowerCase().includes(says) ? undefined : `It answered ${quote(text.trim())}.`;
  }
  if (calls.length === 0) return `It made no call, and answered ${quote(text.trim())}.`;
  if (calls.length !== expected.length)
    return `It made ${plural(calls.length, 'call')}, not ${expected.length}.`;
  const missed = expected.find(
    (wanted) => !calls.some((call) => wrongFieldOf(wanted, call) === undefined),
  );
  if (!missed) return undefined;
  const sent = calls.find((call) => expected.every((it) => wrongFieldOf(it, call) !== undefined));
  if (sent?.name !== missed.name) return `It called ${names}, not ${missed.name} as asked.`;
  const key = wrongFieldOf(missed, sent) ?? '';
  return `It sent "${key}" as ${quote(asObject(sent.input)[key])}, not ${quote(missed.input[key])}.`;
}

/** Returns the first wrong field, or '' for a call to another tool. Extra fields are ignored. */
function wrongFieldOf({ name, input }: ExpectedCall, call: ToolCall): string | undefined {
  if (call.name !== name) return '';
  return Object.keys(input).find(
    (key) => !jsonEqual(plain(key, asObject(call.input)[key]), input[key]),
  );
}

/** Strips what the task leaves open: a file's last line break, and `./` before a path. */
function plain(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return key === 'content' ? value.replace(/\n$/, '') : value.replace(/^\.\//, '');
}
