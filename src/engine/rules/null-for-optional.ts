import type { SchemaNode } from '../schema/shape';
import type { ObjectRule } from './rule';
import { spellsNull } from './scalar-from-string';

/**
 * Drops a `null` that stands for "not given". One that the schema allows or describes may mean
 * "clear this".
 */
export const nullForOptional: ObjectRule = {
  kind: 'null-for-optional',
  action: 'remove',
  repair({ object, shape, path }) {
    const dropped = Object.keys(object).filter((key) => {
      const value = object[key];
      if (value !== null && !spellsNull(value)) return false;
      if (!shape.fields.has(key) || shape.required.includes(key)) return false;
      const expected = shape.field(key);
      if (expected.shapes.some(({ parts }) => parts.some((it) => it.describesNull))) return false;
      return (
        !expected.accepts(null) && (typeof value !== 'string' || !couldBeText(value, expected))
      );
    });
    if (dropped.length === 0) return undefined;

    const result = { ...object };
    for (const key of dropped) delete result[key];
    const reason = 'Left out an optional field that was sent as null.';
    const repairs = dropped.map((key) => ({
      path: path.child(key).text,
      reason,
      before: object[key],
    }));
    return { object: result, repairs };
  },
};

/** Whether a word such as "None" could be a real value, as free text or as a listed choice. */
function couldBeText(word: string, { shapes }: SchemaNode): boolean {
  return shapes.some((shape) =>
    shape.choices
      ? shape.choicesSpelledLike(word).length > 0
      : shape.wants('string') ||
        shape.types === undefined ||
        (shape.wants('array') && shape.item(0).shapes.some((item) => item.choices)),
  );
}
