import { createContext, Script, type Context } from 'node:vm';
import { sentFields } from '../engine/schema/sent-fields';
import type { Shape } from '../engine/schema/shape';
import type { Problem } from '../engine/types';
import { isList } from '../util/json';
import { shorten } from '../util/text';

const TIMEOUT_MS = 100;

let sandbox: { script: Script; context: Context } | undefined;

/** Finds values that fail a pattern with a lookaround or backreference, which the engine skips. */
export function skippedPatternProblems(schema: object, input: object): Problem[] {
  return sentFields(schema, input, true).flatMap(({ path, value, shapes }): Problem[] => {
    const missed = isList(value)
      ? value
          .map((item, at) =>
            missedBy(
              item,
              shapes.flatMap((it) => (it.wants('array') ? it.item(at).shapes : [])),
            ),
          )
          .find(Boolean)
      : missedBy(value, shapes);
    const place = isList(value) ? `${path}[]` : path;
    const message = `"${shorten(place, 200)}" must match ${shorten(missed ?? '', 200)}.`;
    return missed ? [{ kind: 'constraint', path: place, message }] : [];
  });
}

/** Returns the pattern that a value fails, or undefined if any alternative accepts it. */
function missedBy(value: unknown, shapes: readonly Shape[]): string | undefined {
  if (typeof value !== 'string') return undefined;
  const missed = shapes
    .filter((shape) => shape.admits(value))
    .map(({ parts }) =>
      parts
        .map(({ skippedPattern }) => skippedPattern)
        .find((it): it is string => typeof it === 'string' && !matches(it, value)),
    );
  return missed.includes(undefined) ? undefined : missed[0];
}

/**
 * Tests a pattern under a time limit, as it may backtrack forever. If in doubt, it returns true.
 */
function matches(pattern: string, text: string): boolean {
  sandbox ??= {
    script: new Script('new RegExp(pattern, flags).test(text)'),
    context: createContext(),
  };
  Object.assign(sandbox.context, { pattern, text, flags: /\\p\{/i.test(pattern) ? 'u' : '' });
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: TIMEOUT_MS }) === true;
  } catch {
    return true;
  }
}
