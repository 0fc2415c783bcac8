import { checkToolCall, strictProblems } from '../engine/check';
import { generalPath, valueAt } from '../engine/json-path';
import { sentFields } from '../engine/schema/sent-fields';
import type { Problem } from '../engine/types';
import { inputOf, type CheckedArguments, type RecordedCall } from '../model/call';
import type { Break } from '../tools/breaking-changes';
import { asText } from '../util/fields';
import { isObject } from '../util/json';
import { shorten } from '../util/text';
import { skippedPatternProblems } from './skipped-patterns';

/**
 * Finds how a new schema breaks a call that the engine still accepts: a strict server would reject
 * it or ignore one of its values. Faults that the call's own schema also had do not count.
 */
export function breaksOf(
  { record, schema: recorded }: RecordedCall,
  now: CheckedArguments,
  schema: object,
): Break[] {
  const { tool: name, raw, fate } = record;
  const input = inputOf(now);
  if (!isObject(input)) return [];
  // A secret that an export has overwritten keeps its length, but not its form.
  const isMasked = ({ path, message }: Problem): boolean =>
    record.masked === true &&
    /must (?:match|be a valid)/.test(message) &&
    /\*{4}/.test(asText(valueAt(input, path)));
  const problemsOf = (inputSchema: object, sent: object): Problem[] =>
    [
      ...strictProblems({ name, inputSchema }, sent),
      ...skippedPatternProblems(inputSchema, sent),
    ].filter((it) => !isMasked(it));
  const problems = problemsOf(schema, input);
  // Without a schema, only a call that ran is known to have been right. Servers let unknown keys
  // pass.
  if (!recorded)
    return fate === 'ran'
      ? problems.filter(({ kind }) => kind !== 'unknown-field').map(asBreak)
      : [];

  const was = checkToolCall({ name, inputSchema: recorded }, raw, now.options);
  if (was.outcome === 'refused' || was.outcome === 'unchecked') return [];
  const known = new Set(problemsOf(recorded, was.input).map(({ path }) => path));
  const declared = new Set(
    sentFields(recorded, was.input).flatMap((it) => (it.standing === 'unknown' ? [] : [it.path])),
  );
  const dropped = sentFields(schema, input)
    .filter(({ standing, path }) => standing === 'unknown' && declared.has(path))
    .map(({ path }) => ({
      path,
      message: `"${shorten(path, 200)}" is no longer in the schema, so its value is lost.`,
    }));
  const rejected = problems.filter(({ path }) => !known.has(path)).map(asBreak);
  // Repairs are compared by path, since the outcome is the same if the call needed another repair.
  const repairedBefore = new Set(was.repairs.map(({ path }) => path));
  const repaired = now.repairs
    .filter(({ path }) => path !== '' && !repairedBefore.has(path))
    .map(({ path }) => ({
      path: generalPath(path),
      message: `"${shorten(path, 200)}" no longer fits as it was sent.`,
    }));
  // A closed schema rejects a removed field too, which needs saying only once.
  return [...new Map([...repaired, ...rejected, ...dropped].map((it) => [it.path, it])).values()];
}

function asBreak({ path, message }: Problem): Break {
  return { path: generalPath(path), message };
}
