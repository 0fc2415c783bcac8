import type { Expectation } from '../schema/shape';
import type { ObjectRule } from './rule';
import { spellsNull } from './scalar-from-string';

/** Drops a `null` that stands for "not given". One that the schema allows may mean "clear this". */
export const nullForOptional: ObjectRule = {
  kind: 'null-for-optional',
  repair({ object, shape, place }) {
    const dropped = Object.keys(object).filter((key) => {
      const value = object[key];
      if (value !== null && !spellsNull(value)) return false;
      if (!shape.fields.has(key) || shape.required.includes(key)) return false;
      const expected = shape.field(key);
      return !expected.accepts(null) && (value === null || !couldBeText(expected));
    });
    if (dropped.length === 0) return undefined;

    const result = { ...object };
    for (const key of dropped) delete result[key];
    const reason = 'Left out an optional field that was sent as null.';
    const repairs = dropped.map((key) => ({
      path: place.child(key).path,
      reason,
      before: object[key],
    }));
    return { object: result, repairs };
  },
};

/** "None" could be a value where the field takes text, or a list that has it as a choice. */
function couldBeText({ shapes }: Expectation): boolean {
  return shapes.some(
    (shape) =>
      shape.wants('string') ||
      shape.types === undefined ||
      (shape.wants('array') && shape.item(0).shapes.some((item) => item.choices)),
  );
}
