import { fitsType } from '../subschemas';
import { isList, jsonEqual } from '../../../util/json';
import type { LintRule } from '../rule';

/**
 * Flags a default that breaks its schema, since a model may copy it. A `null` default means "none".
 */
export const invalidDefault: LintRule = {
  id: 'invalid-default',
  *subschema({ schema }) {
    const { default: value = null, enum: choices } = schema;
    const isChoice = !isList(choices) || choices.some((it) => jsonEqual(it, value));
    if (value === null || (isChoice && fitsType(schema, value))) return;
    yield {
      keys: ['default'],
      message: `The default is not ${isChoice ? 'of the declared type' : 'one of the choices'}, and models copy it.`,
      fix: 'Correct it, or leave it out.',
    };
  },
};
