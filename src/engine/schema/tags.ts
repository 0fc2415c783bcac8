import { getOwn, type JsonObject } from '../../util/json';
import { foldName } from '../../util/text';
import { spend } from '../work';
import type { Shape } from './shape';

/**
 * Returns the alternatives that the object's tags allow, or all of them if that would leave none.
 */
export function narrowByTags(object: JsonObject, shapes: readonly Shape[]): readonly Shape[] {
  if (shapes.length < 2) return shapes;
  spend(shapes.length / 10);
  const agreeing = (fits: (tag: Shape, sent: unknown) => boolean): Shape[] =>
    shapes.filter((shape) =>
      shape.tags.every(([key, tag]) => {
        const sent = getOwn(object, key);
        return sent === undefined || sent === null || fits(tag, sent);
      }),
    );
  const exact = agreeing((tag, sent) => tag.admits(sent));
  if (exact.some(({ tags }) => tags.some(([key]) => getOwn(object, key) !== undefined)))
    return exact;
  // A tag may still be repaired, unless it is a word that resembles none of its choices.
  const near = agreeing(
    (tag, sent) =>
      typeof sent !== 'string' ||
      !/^[a-z][\w -]*$/i.test(sent) ||
      !tag.wants('string') ||
      tag.choicesSpelledLike(sent).length > 0,
  );
  return near.length > 0 ? near : shapes;
}

/**
 * Returns the alternatives whose required fields are all present, in any spelling. If none of those
 * requires a field, it returns every alternative.
 */
export function narrowByRequired(object: JsonObject, shapes: readonly Shape[]): readonly Shape[] {
  if (shapes.length < 2) return shapes;
  // A flattened key counts as supplying the field that it starts with.
  const given = new Set(
    Object.keys(object)
      .flatMap((key) => [key, key.split(/[.[]/)[0] ?? ''])
      .map(foldName),
  );
  const complete = shapes.filter(({ required }) =>
    required.every((key) => given.has(foldName(key))),
  );
  return complete.some((it) => it.required.length > 0) ? complete : shapes;
}
