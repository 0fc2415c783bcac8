import type { ReplyCost } from '../model/call';
import { toolsIn } from '../tools/definitions';
import { asCount, asObjects, asText } from '../util/fields';
import type { LoggedCall } from './log-format';

/** Logs give times as ISO text, milliseconds or seconds. A number is seconds if it would be before 1974. */
export function timeOf(value: unknown): string {
  const time = typeof value === 'number' ? value * (value < 1e11 ? 1000 : 1) : asText(value);
  const date = new Date(time);
  return (Number.isNaN(date.getTime()) ? new Date(0) : date).toISOString();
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

/** Nothing if the log gives no figure. A server that does not count tokens reports zero. */
export function costOf(input: unknown, output: unknown, time: unknown): ReplyCost | undefined {
  const [inputTokens, outputTokens, milliseconds] = [input, output, time].map(asCount);
  return inputTokens || outputTokens || milliseconds
    ? { inputTokens, outputTokens, milliseconds }
    : undefined;
}

export function schemasByName(tools: unknown): Map<string | undefined, object | undefined> {
  return new Map(toolsIn(tools).map(({ name, inputSchema }) => [name, inputSchema]));
}

/** Numbers the calls of one request that have the same id, tool and arguments, to keep them apart. */
export function withRepeats<T extends LoggedCall>(calls: readonly T[]): readonly T[] {
  if (calls.length < 2) return calls;
  const counts = new Map<string, number>();
  return calls.map((call) => {
    const key = JSON.stringify([call.callId, call.tool, call.args]);
    const repeat = counts.get(key) ?? 0;
    counts.set(key, repeat + 1);
    return { ...call, repeat };
  });
}
