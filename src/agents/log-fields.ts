import { rawTextOf } from '../model/build-call';
import { knownTime } from '../model/call';
import type { ReplyCost } from '../model/result';
import { toolsIn } from '../tools/definitions';
import { asCount, asObjects, asText } from '../util/fields';
import { asIsoTime } from '../util/time';
import type { LoggedCall } from './log-format';

/**
 * Converts a log's time, given as ISO text, milliseconds or seconds, to ISO text. A number counts
 * as seconds if it would otherwise be before 1974.
 */
export function timeOf(value: unknown): string {
  if (typeof value !== 'number') return asIsoTime(asText(value));
  const time = value * (value < 1e11 ? 1000 : 1);
  const date = new Date(time);
  return (Number.isNaN(date.getTime()) ? new Date(0) : date).toISOString();
}

/** When a result came, if the log says. */
export function endTime(timestamp: unknown): { ended: string | undefined } {
  return { ended: knownTime(timeOf(timestamp)) };
}

export function argumentsOf(value: unknown): string | object {
  return typeof value === 'string' || (typeof value === 'object' && value !== null)
    ? value
    : (JSON.stringify(value) ?? '');
}

/** The text of a message or a result, which is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return asObjects(content)
    .flatMap(({ text }) => (typeof text === 'string' ? [text] : []))
    .join('\n');
}

/** Returns a reply's cost, or undefined if the log has no figures. Zero means not counted. */
export function costOf(figures: Partial<Record<keyof ReplyCost, unknown>>): ReplyCost | undefined {
  const { dollars } = figures;
  const cost = {
    inputTokens: asCount(figures.inputTokens),
    cachedTokens: asCount(figures.cachedTokens),
    outputTokens: asCount(figures.outputTokens),
    milliseconds: asCount(figures.milliseconds),
    dollars: typeof dollars === 'number' && dollars > 0 ? dollars : undefined,
  };
  return Object.values(cost).some(Boolean) ? cost : undefined;
}

export function sumOf(...counts: unknown[]): number {
  return counts.reduce((sum: number, count) => sum + (asCount(count) ?? 0), 0);
}

export function schemasByName(tools: unknown): Map<string | undefined, object | undefined> {
  return new Map(toolsIn(tools).map(({ name, inputSchema }) => [name, inputSchema]));
}

/**
 * Numbers the calls of one request that have the same id, tool and arguments, to keep them apart.
 */
export function withRepeats<T extends LoggedCall>(calls: readonly T[]): readonly T[] {
  if (calls.length < 2) return calls;
  const counts = new Map<string, number>();
  return calls.map((call) => {
    const key = JSON.stringify([call.callId, call.tool, call.args]);
    const repeat = counts.get(key) ?? 0;
    counts.set(key, repeat + 1);
    return repeat > 0 ? { ...call, repeat } : call;
  });
}

/**
 * Whether a call's arguments are more than `{}`, which some logs write for text that did not parse.
 */
export function hasArguments({ args }: LoggedCall): boolean {
  return rawTextOf(args) !== '{}';
}
