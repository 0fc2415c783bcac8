/**
 * Thrown when a schema, or checking a call against it, exceeds a limit. The call is then unchecked.
 */
export class SchemaLimit extends Error {}

const BASE_STEPS = 500_000;
const STEPS_PER_CHARACTER = 20;

// A check is synchronous, and Ajv's validators take no context, so its state can live here.
let stepsLeft = BASE_STEPS;
let results: Map<object, WeakMap<object, unknown>> | undefined;

/** Resets the work budget for one check or compilation of a text of this length. */
export function startWork(length: number): void {
  stepsLeft = BASE_STEPS + STEPS_PER_CHARACTER * length;
  results = undefined;
}

export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft < 0) throw new SchemaLimit('it takes more work than the limit allows');
}

/**
 * Returns `owner`'s cache of results. It lasts one check, since the caller may then change objects.
 */
export function resultsOf<T>(owner: object): WeakMap<object, T> {
  let known = (results ??= new Map()).get(owner) as WeakMap<object, T> | undefined;
  if (!known) results.set(owner, (known = new WeakMap()));
  return known;
}
