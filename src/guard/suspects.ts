import { valueAt } from '../engine/json-path';
import type { Warning } from '../engine/types';
import { addIfNew } from '../util/groups';
import { hashOf } from '../util/hash';
import { canonicalJson, type JsonObject } from '../util/json';
import { execAt } from '../util/match';
import { MarkdownPosition } from './markdown-position';
import type { RoundCall } from './round-call';
import { answerIn } from './text-calls/thoughts';

const ONLY_BLANK_LINES = /\w{0,20}\r?\n\s{0,20}\n *```/y;
const REPEATED =
  'The same call, with the same arguments, stands earlier in this reply. Is it to run more than once?';
const LIFTED = 'It stood inside a code block of your reply, so it may be only an example.';

/**
 * Asks the model once per round about a call that looks damaged, and then trusts it. A false alarm
 * therefore costs one request and never blocks the call.
 */
export class SuspectCalls {
  private readonly asked = new Set<string>();

  /**
   * Returns the calls, holding back the suspect ones that the model has not been asked about yet.
   * `text` is the text of their reply.
   */
  question(calls: readonly RoundCall[], text: string): RoundCall[] {
    const fresh: string[] = [];
    const seen = new Set<string>();
    const isLifted = calls.length > 0 && hasLostItsCode(text);
    const questioned = calls.map((call): RoundCall => {
      const { sent, tool, verdict } = call;
      if (verdict.outcome === 'refused') return call;
      const { warnings = [], input } = verdict;
      const doubts = new Map(warnings.map((it) => [keyOf(tool.name, it, input), it.message]));
      const whole = calls.length > 1 ? canonicalJson([tool.name, input]) : '';
      if (!addIfNew(seen, whole)) doubts.set(hashOf(whole), REPEATED);
      if (isLifted && !sent.leak) doubts.set('lifted', LIFTED);
      if ([...doubts.keys()].every((key) => this.asked.has(key))) return call;
      fresh.push(...doubts.keys());
      const message = [
        `The call to ${tool.name} was not run yet: it fits the tool's schema, but ${warnings.length > 0 ? 'looks damaged' : 'may not be meant'}.`,
        ...[...doubts.values()].map((it) => `- ${it}`),
        warnings.length > 0
          ? `Call ${tool.name} again with this corrected. If it is what you meant, send the same call again unchanged, and it will run.`
          : 'Send the calls that you do mean again, and they will run.',
      ].join('\n');
      return { ...call, held: { cause: 'suspect', message } };
    });
    for (const key of fresh) this.asked.add(key);
    return questioned;
  }
}

/** Whether a code block is open or empty, as happens when a server extracts a call from it. */
function hasLostItsCode(text: string): boolean {
  const answer = answerIn(text);
  const fences = [...answer.matchAll(/```+/g)];
  const isEmptied = ({ 0: fence, index }: RegExpExecArray, at: number): boolean =>
    at % 2 === 0 && execAt(ONLY_BLANK_LINES, answer, index + fence.length) !== undefined;
  if (fences.some(isEmptied)) return true;
  if (fences.length % 2 === 0) return false;
  const position = new MarkdownPosition();
  position.advance(`${answer}\n`);
  return position.closingFence !== undefined;
}

/**
 * Builds a key from the suspect value, so that a changed but still damaged value is queried again.
 */
function keyOf(tool: string, { kind, path }: Warning, input: JsonObject): string {
  const value = valueAt(input, path);
  return hashOf(JSON.stringify([tool, kind, path, value]));
}
