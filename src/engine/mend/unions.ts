import { getOwn, isObject } from '../json';
import type { Shape } from '../schema/shape';
import type { JsonObject } from '../types';

/** The index of the one alternative that the model was plainly aiming at, or -1. */
export function closestShape(value: unknown, shapes: readonly Shape[]): number {
  const sieves: ((shape: Shape) => boolean)[] = [
    (shape) => !shape.admits(null) || shape.admits(value),
    (shape) => shape.admits(value),
    (shape) => isObject(value) && carriesTagOf(value, shape),
    (shape) => isObject(value) && shape.required.some((key) => getOwn(value, key) !== undefined),
  ];
  let candidates = shapes;
  for (const sieve of sieves) {
    const left = candidates.filter(sieve);
    if (left.length > 0) candidates = left;
  }
  return candidates.length === 1 ? shapes.findIndex((shape) => shape === candidates[0]) : -1;
}

function carriesTagOf(object: JsonObject, shape: Shape): boolean {
  return [...shape.fields].some((key) =>
    shape.field(key).shapes.some((it) => it.choices && it.admits(getOwn(object, key))),
  );
}
