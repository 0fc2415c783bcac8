import { readEmbeddedJson } from './embedded-json';
import type { FieldRule } from './rule';

export const jsonObjectParse: FieldRule = {
  kind: 'json-object-parse',
  decodes: true,
  repair({ value, shape, path, call }) {
    // Where a list is wanted, a later rule may make one of the object.
    if (!shape.wants('object') && !shape.wants('array')) return undefined;
    const reason = 'Decoded an object that was sent as a string.';
    return readEmbeddedJson(value, '{', reason, { path, shapes: [shape], call });
  },
};
