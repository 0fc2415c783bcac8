import { getOwn, isObject, parseJson, type JsonObject } from '../../util/json';
import type { JsonPath } from '../json-path';
import type { Shape } from '../schema/shape';
import { narrowByRequired, narrowByTags } from '../schema/tags';
import type { Fault } from './fault';

/**
 * Returns the alternatives worth trying, judged by the object's tags even if it was sent as a
 * string.
 */
export function candidatesFor(value: unknown, shapes: readonly Shape[]): readonly Shape[] {
  if (shapes.length < 2) return shapes;
  const object = typeof value === 'string' && value.startsWith('{') ? parseJson(value) : value;
  return isObject(object) ? narrowByRequired(object, narrowByTags(object, shapes)) : shapes;
}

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

/** Returns a fault if a tag that every alternative needs resembles none of their choices. */
export function unknownTagFault(
  value: unknown,
  shapes: readonly Shape[],
  path: JsonPath,
): Fault | undefined {
  const objects = shapes.filter((it) => it.admits(value) || it.wants('array'));
  if (!isObject(value) || objects.length < 2) return undefined;
  for (const [key] of objects[0]?.tags ?? []) {
    const sent = getOwn(value, key);
    if (typeof sent !== 'string' || !/^[a-z]/i.test(sent)) continue;
    const tags = objects.flatMap(
      (it) => (it.required.includes(key) && it.tags.find(([name]) => name === key)?.[1]) || [],
    );
    const isUnknown = (tag: Shape): boolean =>
      tag.wants('string') && tag.choicesSpelledLike(sent).length === 0;
    if (tags.length === objects.length && tags.every(isUnknown))
      return { kind: 'mismatch', path: path.child(key), value: sent, shapes: tags };
  }
  return undefined;
}
