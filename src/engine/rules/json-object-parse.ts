import { readEmbeddedJson } from './embedded-json';
import type { FieldRule } from './rule';

export const jsonObjectParse: FieldRule = {
  kind: 'json-object-parse',
  decodes: true,
  repair({ value, shape, path, call }) {
    // If a list is wanted, a later rule may turn the object into one.
    if (!shape.wants('object') && !shape.wants('array')) return undefined;
    const reason = 'Decoded an object that was sent as a string.';
    return readEmbeddedJson(value, '{', reason, { path, shapes: [shape], call });
  },
};
