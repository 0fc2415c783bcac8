import { valueAt } from '../engine/json-path';
import type { Warning } from '../engine/types';
import { hashOf } from '../util/hash';
import type { JsonObject } from '../util/json';
import type { RoundCall } from './round-call';

/**
 * Asks about a call that looks damaged once in a round, and then trusts the model. A false alarm so
 * costs one request, and never blocks.
 */
export class SuspectCalls {
  private readonly asked = new Set<string>();

  /** The calls, with those held back that the model has yet to be asked about. */
  question(calls: readonly RoundCall[]): RoundCall[] {
    const fresh: string[] = [];
    const questioned = calls.map((call): RoundCall => {
      const { tool, verdict } = call;
      if (verdict.outcome === 'refused') return call;
      const { warnings = [], input } = verdict;
      const keys = warnings.map((it) => keyOf(tool.name, it, input));
      if (keys.every((key) => this.asked.has(key))) return call;
      fresh.push(...keys);
      const message = [
        `The call to ${tool.name} was not run yet: it fits the tool's schema, but looks damaged.`,
        ...warnings.map(({ message }) => `- ${message}`),
        `Call ${tool.name} again with this corrected. If it is what you meant, send the same call again unchanged, and it will run.`,
      ].join('\n');
      return { ...call, held: { cause: 'suspect', message } };
    });
    for (const key of fresh) this.asked.add(key);
    return questioned;
  }
}

/** By the value in question: a model that changes it and damages it again is asked again. */
function keyOf(tool: string, { kind, path }: Warning, input: JsonObject): string {
  const value = valueAt(input, path);
  return hashOf(JSON.stringify([tool, kind, path, value]));
}
